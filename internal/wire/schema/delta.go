package schema

import (
	"errors"
	"math"

	"github.com/hindsight/hindsight/internal/wire/bitio"
)

// A delta lists the fields that differ from what the baseline predicts, each after its distance from the last.
// The commonest cases, the very next field and the end, have the shortest codes.
const (
	nextField = 0
	lastField = 1

	maxGap = 1 << 20
	// maxTravelSteps bounds an extrapolation, so that it fits a word.
	maxTravelSteps = 1 << 30
)

var (
	errNoSuchField = errors.New("a delta names a field that does not exist")
	errOutOfRange  = errors.New("a value is outside its range")
	zeros          [MaxWords]int32
)

// WriteGap writes how many items to skip before the next of a sorted list; WriteEnd closes the list.
func WriteGap(w *bitio.Writer, skipped int) {
	if skipped != nextField {
		skipped++
	}
	w.Uint(uint64(skipped), 0)
}

// WriteEnd closes a list of gaps.
func WriteEnd(w *bitio.Writer) { w.Uint(lastField, 0) }

// ReadGap returns how many items to skip, or false at the end of the list or after an error.
func ReadGap(r *bitio.Reader) (skipped int, more bool) {
	skipped = int(r.Bounded(0, maxGap))
	if skipped == lastField || r.Err() != nil {
		return 0, false
	}
	return max(skipped-1, 0), true
}

// expected is a word's value if nothing surprising happened in the seconds since the baseline.
func (t *Type) expected(word int, base, words []int32, seconds float64) int32 {
	w := &t.Words[word]
	if w.RateWord == 0 || seconds == 0 {
		return base[word]
	}

	by := w.RateWord - 1
	meanRate := (float64(base[by]) + float64(words[by])) / (2 * t.Words[by].PerUnit)
	travel := math.RoundToEven(meanRate * seconds * w.PerUnit)
	return w.wrap(base[word] + int32(min(max(travel, -maxTravelSteps), maxTravelSteps)))
}

// writeFields appends this type's changed fields to a list. It takes the number of unchanged fields since the list's
// last entry, and returns that number for the next type. A nil base means that there is no baseline.
func (t *Type) writeFields(w *bitio.Writer, base, words []int32, class Class, seconds float64, skipped int) int {
	whole := base == nil
	if whole {
		base = zeros[:]
		seconds = 0
	}

	for i := range t.Fields {
		f := &t.Fields[i]
		if !f.Classes.Has(class) {
			continue
		}
		if !f.Extrapolated && !f.differs(base, words) {
			skipped++
			continue
		}

		var changes [fieldWords]int32
		var anyChange int32
		for n := range f.Count {
			at := f.First + n
			expected := base[f.First+n]
			if f.Extrapolated {
				expected = t.expected(at, base, words, seconds)
			}
			changes[n] = t.Words[at].wrap(words[at] - expected)
			anyChange |= changes[n]
		}
		if anyChange == 0 {
			skipped++
			continue
		}

		WriteGap(w, skipped)
		skipped = 0
		for n := range f.Count {
			t.Words[f.First+n].write(w, words[f.First+n], changes[n], whole, min(f.Count-1, 1))
		}
	}
	return skipped
}

func (word *Word) order(whole bool) int {
	if whole {
		return word.WholeOrder
	}
	return word.Order
}

// write codes a word, after flagBits that say whether it has changed: one, or none if it is alone in its field.
func (word *Word) write(w *bitio.Writer, value, change int32, whole bool, flagBits int) {
	switch {
	case change == 0:
		w.Bits(0, 1)
	case word.RawBits != 0:
		w.Bits((uint64(uint32(value-word.Low))<<1|1)>>(1-flagBits), word.RawBits+flagBits)
	default:
		flagAndSign := (uint64(uint32(change)>>31)<<1 | 1) >> (1 - flagBits)
		w.Prefixed(flagAndSign, 1+flagBits, uint64(max(int64(change), -int64(change))-1), word.order(whole))
	}
}

func (word *Word) read(r *bitio.Reader, expected int32, whole bool) int32 {
	if word.RawBits != 0 {
		return int32(r.Bits(word.RawBits)) + word.Low
	}
	negative := r.Bool()
	change := int32(r.Bounded(word.order(whole), math.MaxInt32) + 1)
	if negative {
		change = -change
	}
	return word.wrap(expected + change)
}

// fieldCursor is a reader's place in a list of changed fields.
type fieldCursor struct {
	skip int
	more bool
}

func (c *fieldCursor) advance(r *bitio.Reader) { c.skip, c.more = ReadGap(r) }

func (t *Type) readFields(r *bitio.Reader, base, words []int32, class Class, seconds float64, cursor *fieldCursor) {
	whole := base == nil
	if whole {
		base = zeros[:]
		seconds = 0
	}

	copy(words[:len(t.Words)], base)
	for i := range t.Fields {
		f := &t.Fields[i]
		if !f.Classes.Has(class) {
			continue
		}
		changed := cursor.more && cursor.skip == 0
		cursor.skip--
		if !changed && !f.Extrapolated {
			continue
		}

		start := r.Position()
		for at := f.First; at < f.First+f.Count; at++ {
			word := &t.Words[at]
			words[at] = t.expected(at, base, words, seconds)
			if changed && (f.Count == 1 || r.Bool()) {
				words[at] = word.read(r, words[at], whole)
			}
			if words[at] < word.Low || words[at] > word.High {
				r.Fail(errOutOfRange)
			}
		}
		if changed {
			cursor.advance(r)
		}
		if t.FieldBits != nil {
			t.FieldBits[i] += int64(r.Position() - start)
		}
	}
}

// Write codes a lone value, such as an input or an event, against a baseline, which may be nil.
func (t *Type) Write(w *bitio.Writer, base, words []int32) {
	t.writeFields(w, base, words, Recorder, 0, 0)
	WriteEnd(w)
}

// Read decodes what Write wrote into words. Unless the reader fails, every word is within its range.
func (t *Type) Read(r *bitio.Reader, base, words []int32) {
	var cursor fieldCursor
	cursor.advance(r)
	t.readFields(r, base, words, Recorder, 0, &cursor)
	if cursor.more {
		r.Fail(errNoSuchField)
	}
}
