package schema

import (
	"errors"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/hindsight/hindsight/internal/netsync/bitio"
)

// MaxComponents bounds the replicated component types of a game, the engine's own among them.
const MaxComponents = 64

var errNoSuchComponent = errors.New("an entry names a component that does not exist")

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
	r.Mask, r.Words, r.Bulk = other.Mask, append(r.Words[:0], other.Words...), append(r.Bulk[:0], other.Bulk...)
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

// Schema is the list of replicated component types.
type Schema struct {
	Types   []*Type
	visible [ClassCount]uint64

	bulky, extrapolated uint64
	// shapes lets a component that has not changed be passed over at once.
	shapes []shape
}

type shape struct {
	words        int
	fields       [ClassCount]int // that each class is sent
	extrapolated bool
}

// Add appends a type and returns its index.
func (s *Schema) Add(t *Type) int {
	for class := range Class(ClassCount) {
		if t.Audience.Has(class) {
			s.visible[class] |= 1 << len(s.Types)
		}
	}
	if len(t.Words) >= bulkyWords {
		s.bulky |= 1 << len(s.Types)
	}
	added := shape{words: len(t.Words)}
	for _, f := range t.Fields {
		added.extrapolated = added.extrapolated || f.Extrapolated
		for class := range Class(ClassCount) {
			if f.Audience.Has(class) {
				added.fields[class]++
			}
		}
	}
	if added.extrapolated {
		s.extrapolated |= 1 << len(s.Types)
	}
	s.Types, s.shapes = append(s.Types, t), append(s.shapes, added)
	return len(s.Types) - 1
}

// Visible returns the components that a class is sent.
func (s *Schema) Visible(class Class) uint64 { return s.visible[class] }

// Bulky returns the components whose words lie in a record's Bulk.
func (s *Schema) Bulky() uint64 { return s.bulky }

func (s *Schema) size(mask uint64) (words int) {
	for ; mask != 0; mask &= mask - 1 {
		words += s.shapes[bits.TrailingZeros64(mask)].words
	}
	return words
}

// Resize gives a record room for the components of a mask. Its words are then undefined.
func (s *Schema) Resize(r *Record, mask uint64) {
	if r.Mask != mask || r.Words == nil {
		words, bulk := s.size(mask&^s.bulky), s.size(mask&s.bulky)
		r.Mask, r.Words, r.Bulk = mask, slices.Grow(r.Words[:0], words+1)[:words], slices.Grow(r.Bulk[:0], bulk)[:bulk]
	}
}

// Part returns one component's words, or nil if the record lacks it.
func (s *Schema) Part(r *Record, component int) []int32 {
	if !r.Has(component) {
		return nil
	}
	words, neighbours := r.Words, r.Mask&^s.bulky
	if s.bulky>>component&1 != 0 {
		words, neighbours = r.Bulk, r.Mask&s.bulky
	}
	start := s.size(neighbours & (1<<component - 1))
	return words[start : start+s.shapes[component].words]
}

// Cursor walks the components of a record in order.
type Cursor struct {
	schema     *Schema
	record     *Record
	word, bulk int
}

// Walk starts at a record's first component.
func (s *Schema) Walk(r *Record) Cursor { return Cursor{schema: s, record: r} }

// Take returns the words of the next component, whose index the caller gives.
func (c *Cursor) Take(component int) []int32 {
	size := c.schema.shapes[component].words
	if size >= bulkyWords {
		c.bulk += size
		return c.record.Bulk[c.bulk-size : c.bulk]
	}
	c.word += size
	return c.record.Words[c.word-size : c.word]
}

// pair walks the components of two records side by side.
type pair struct {
	left, aMask, bMask uint64
	aCursor, bCursor   Cursor

	index int
	a, b  []int32 // nil where the record lacks the component
}

// pair stops after the last of the wanted components.
func (s *Schema) pair(a, b *Record, wanted uint64) pair {
	left := (a.Mask | b.Mask) & (1<<bits.Len64(wanted) - 1)
	return pair{left: left, aMask: a.Mask, bMask: b.Mask, aCursor: s.Walk(a), bCursor: s.Walk(b)}
}

func (p *pair) next() bool {
	if p.left == 0 {
		return false
	}
	p.index = bits.TrailingZeros64(p.left)
	p.left &= p.left - 1
	p.a, p.b = nil, nil
	if p.aMask>>p.index&1 != 0 {
		p.a = p.aCursor.Take(p.index)
	}
	if p.bMask>>p.index&1 != 0 {
		p.b = p.bCursor.Take(p.index)
	}
	return true
}

// Every is the mask of all components.
const Every = ^uint64(0)

// Changes returns the classes that can tell two records apart, and the components that differ. Of those that both
// hold, it compares only the suspects.
func (s *Schema) Changes(a, b *Record, suspects uint64) (changed Audience, components uint64) {
	for p := s.pair(a, b, suspects|(a.Mask^b.Mask)); p.next(); {
		if a.Has(p.index) != b.Has(p.index) {
			changed, components = changed|s.Types[p.index].Audience, components|1<<p.index
		} else if suspects>>p.index&1 != 0 && !Equal(p.a, p.b) {
			components |= 1 << p.index
			for i, t := 0, s.Types[p.index]; i < len(t.Fields) && t.Audience&^changed != 0; i++ {
				if f := &t.Fields[i]; f.Audience&^changed != 0 && f.differs(p.a, p.b) {
					changed |= f.Audience
				}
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
	for p := s.pair(kept, sent, Every); p.next(); {
		t := s.Types[p.index]
		if (mask&s.visible[Owner])>>p.index&1 == 0 {
			continue
		}
		if kept.Has(p.index) != sent.Has(p.index) {
			return t.Name, "", true
		}
		if Equal(p.a, p.b) {
			continue
		}
		for i := range t.Fields {
			if f := &t.Fields[i]; !f.Copied && f.Audience.Has(Owner) && f.differs(p.a, p.b) {
				return t.Name, f.Name, true
			}
		}
	}
	return "", "", false
}

// Write codes what a class may see of a record against a baseline, which may be empty, that is seconds older.
// The components in same are known to be equal in both.
func (s *Schema) Write(w *bitio.Writer, base, record *Record, class Class, seconds float64, same uint64) {
	visible := s.visible[class]
	if w.Bool((base.Mask^record.Mask)&visible != 0) {
		w.Bits(record.Mask&visible, len(s.Types))
	}
	skipped := 0
	for p := s.pair(base, record, record.Mask&visible&(^same|s.extrapolated)); p.next(); {
		switch shape := &s.shapes[p.index]; {
		case (record.Mask&visible)>>p.index&1 == 0:
		case !shape.extrapolated && same>>p.index&1 != 0:
			skipped += shape.fields[class]
		default:
			skipped = s.Types[p.index].writeFields(w, p.a, p.b, class, seconds, skipped)
		}
	}
	WriteEnd(w)
}

// Read decodes what Write wrote into record.
func (s *Schema) Read(r *bitio.Reader, base, record *Record, class Class, seconds float64) {
	mask := base.Mask
	if r.Bool() {
		if mask = r.Bits(len(s.Types)); mask&^s.visible[class] != 0 {
			r.Fail(errNoSuchComponent)
		}
	}
	s.Resize(record, mask)
	var cursor fieldCursor
	cursor.advance(r)
	for p := s.pair(base, record, Every); p.next(); {
		switch shape := &s.shapes[p.index]; {
		case !record.Has(p.index):
		case !shape.extrapolated && p.a != nil && (!cursor.more || cursor.skip >= shape.fields[class]):
			copy(p.b, p.a)
			cursor.skip -= shape.fields[class]
		default:
			s.Types[p.index].readFields(r, p.a, p.b, class, seconds, &cursor)
		}
	}
	if cursor.more {
		r.Fail(errNoSuchField)
	}
}
