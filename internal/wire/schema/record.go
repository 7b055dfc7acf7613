package schema

import (
	"math/bits"
	"slices"
	"unsafe"
)

// MaxComponents bounds the replicated component types of a game, the engine's own among them.
const MaxComponents = 64

// A component of this many words is bulky. Such seldom change, so an entity's states can share them.
const bulkyWords = 32

// Record is the replicated state of one entity: the words of each component in Mask, lowest first, with those of
// bulky components apart.
type Record struct {
	Mask        uint64
	Words, Bulk []int32
}

// Has reports whether the record holds a component.
func (r *Record) Has(component int) bool { return r.Mask>>component&1 != 0 }

// CopyFrom makes r equal to another record, reusing r's storage.
func (r *Record) CopyFrom(other *Record) {
	r.Mask = other.Mask
	r.Words = append(r.Words[:0], other.Words...)
	r.Bulk = append(r.Bulk[:0], other.Bulk...)
}

// Equal reports whether two records hold the same.
func (r *Record) Equal(other *Record) bool {
	return r.Mask == other.Mask && Equal(r.Words, other.Words) && Equal(r.Bulk, other.Bulk)
}

// Equal compares words as bytes, which the runtime does many at a time.
func Equal(a, b []int32) bool {
	bytesOf := func(words []int32) string {
		return unsafe.String((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 4*len(words))
	}
	return bytesOf(a) == bytesOf(b)
}

// Every is the mask of all components.
const Every = ^uint64(0)

// maskSums sums a number over any set of components, a byte of the mask at a time.
type maskSums [MaxComponents / 8][256]uint16

func (t *maskSums) add(component, count int) {
	for set := range t[component/8] {
		t[component/8][set] += uint16(count * (set >> (component % 8) & 1))
	}
}

func (t *maskSums) over(mask uint64) int {
	// No sum is beyond a uint16, as a type has at most MaxWords.
	sum := t[0][uint8(mask)] + t[1][uint8(mask>>8)] + t[2][uint8(mask>>16)] + t[3][uint8(mask>>24)]
	for i := 4; mask>>32 != 0; i, mask = i+1, mask>>8 {
		sum += t[i&7][uint8(mask>>32)]
	}
	return int(sum)
}

// Schema is the list of replicated component types.
type Schema struct {
	// Pose and Course, if they differ, are the components that snapshots code with package pose.
	Pose, Course                   int
	Types                          []*Type
	visible                        [ClassCount]uint64
	bulky, extrapolated, predicted uint64
	words                          maskSums
	fields                         [ClassCount]maskSums // that each class is sent
}

// Add appends a type and returns its index.
func (s *Schema) Add(t *Type) int {
	index := len(s.Types)
	s.words.add(index, len(t.Words))
	if len(t.Words) >= bulkyWords {
		s.bulky |= 1 << index
	}
	if slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Extrapolated }) {
		s.extrapolated |= 1 << index
	}
	if slices.ContainsFunc(t.Fields, func(f Field) bool { return !f.Copied && f.Classes.Has(Owner) }) {
		s.predicted |= 1 << index
	}

	for class := range Class(ClassCount) {
		if t.Classes.Has(class) {
			s.visible[class] |= 1 << index
		}
		count := 0
		for _, f := range t.Fields {
			if f.Classes.Has(class) {
				count++
			}
		}
		s.fields[class].add(index, count)
	}
	s.Types = append(s.Types, t)
	return index
}

// Visible returns the components that a class is sent.
func (s *Schema) Visible(class Class) uint64 { return s.visible[class] }

// Predicted returns the components that have a field which their owner predicts.
func (s *Schema) Predicted() uint64 { return s.predicted }

// Extrapolated returns the components that have a field with a rate.
func (s *Schema) Extrapolated() uint64 { return s.extrapolated }

// Bulky returns the components whose words lie in a record's Bulk.
func (s *Schema) Bulky() uint64 { return s.bulky }

// Resize gives a record room for the components of a mask. Its words are then undefined.
func (s *Schema) Resize(r *Record, mask uint64) {
	if r.Mask != mask || r.Words == nil {
		words, bulk := s.words.over(mask&^s.bulky), s.words.over(mask&s.bulky)
		r.Mask = mask
		r.Words = slices.Grow(r.Words[:0], words+1)[:words]
		r.Bulk = slices.Grow(r.Bulk[:0], bulk)[:bulk]
	}
}

// Part returns one component's words, or nil if the record lacks it.
func (s *Schema) Part(r *Record, component int) []int32 {
	bit := uint64(1) << (component & (MaxComponents - 1))
	if r.Mask&bit == 0 {
		return nil
	}

	words := r.Words
	neighbours := r.Mask &^ s.bulky
	if s.bulky&bit != 0 {
		words = r.Bulk
		neighbours = r.Mask & s.bulky
	}
	return words[s.words.over(neighbours&(bit-1)):][:len(s.Types[component].Words)]
}

// Changes returns the classes that can tell two records apart, and the components that differ. Of those that both
// hold, it compares only the suspects.
func (s *Schema) Changes(a, b *Record, suspects uint64) (changed Classes, components uint64) {
	components = a.Mask ^ b.Mask
	for left := components; left != 0; left &= left - 1 {
		changed |= s.Types[bits.TrailingZeros64(left)].Classes
	}

	for left := a.Mask & b.Mask & suspects; left != 0; left &= left - 1 {
		index := bits.TrailingZeros64(left)
		t := s.Types[index]
		aWords := s.Part(a, index)
		bWords := s.Part(b, index)
		if Equal(aWords, bWords) {
			continue
		}
		components |= 1 << index
		for i := 0; i < len(t.Fields) && t.Classes&^changed != 0; i++ {
			if f := &t.Fields[i]; f.Classes&^changed != 0 && f.differs(aWords, bWords) {
				changed |= f.Classes
			}
		}
	}
	return changed, components
}

func (f *Field) differs(a, b []int32) bool {
	var difference int32
	for at := f.First; at < f.First+f.Count; at++ {
		difference |= a[at] ^ b[at]
	}
	return difference != 0
}

// Mispredicted returns the first predicted field that differs between what an owner kept and what it was sent,
// among the components of a mask. The field is empty when one of them lacks the component.
func (s *Schema) Mispredicted(kept, sent *Record, mask uint64) (component, field string, found bool) {
	for left := (kept.Mask | sent.Mask) & mask & s.visible[Owner]; left != 0; left &= left - 1 {
		index := bits.TrailingZeros64(left)
		t := s.Types[index]
		keptWords := s.Part(kept, index)
		sentWords := s.Part(sent, index)
		if kept.Has(index) != sent.Has(index) {
			return t.Name, "", true
		}
		if Equal(keptWords, sentWords) {
			continue
		}
		for i := range t.Fields {
			if f := &t.Fields[i]; !f.Copied && f.Classes.Has(Owner) && f.differs(keptWords, sentWords) {
				return t.Name, f.Name, true
			}
		}
	}
	return "", "", false
}
