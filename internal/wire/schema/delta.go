package schema

import (
	"errors"
	"math"
	"slices"

	"github.com/hindsight/hindsight/internal/wire/bitio"
)

// A delta lists the fields that differ from what the baseline predicts, each after its distance from the last.
// The commonest cases, the very next field and the end, have the shortest codes.
const (
	nextField = 0
	lastField = 1
	// These are the two as bitio.Writer.Uint codes them.
	nextFieldCode = 0b1
	lastFieldCode = 0b010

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
	if skipped == nextField {
		w.Exact(nextFieldCode, 1)
	} else {
		w.Uint(uint64(skipped+1), 0)
	}
}

// WriteEnd closes a list of gaps.
func WriteEnd(w *bitio.Writer) { w.Exact(lastFieldCode, 3) }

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
	class %= ClassCount
	nextRank := -skipped // of the field after the last that was listed
	for at := 0; at < len(t.Words); {
		at = t.index.nextSuspect(at, base, words)
		if at == len(t.Words) {
			break
		}
		field := t.index.fieldOf[at]
		f := &t.Fields[field]
		at = f.First + f.Count
		if !f.Classes.Has(class) {
			continue
		}

		expected := base[f.First:at]
		values := words[f.First:at]
		var extrapolated [fieldWords]int32
		if f.Extrapolated {
			expected = extrapolated[:f.Count]
			for n := range expected {
				expected[n] = t.expected(f.First+n, base, words, seconds)
			}
			if slices.Equal(expected, values) {
				continue
			}
		}
		rank := int(t.index.ranks[field][class])
		WriteGap(w, rank-nextRank)
		nextRank = rank + 1
		writeWords(w, t.Words[f.First:at], expected, values, whole)
	}
	return int(t.index.ranks[len(t.Fields)][class]) - nextRank
}

func (word *Word) order(whole bool) int {
	if whole {
		return word.WholeOrder
	}
	return word.Order
}

// writeWords codes a field that has changed. If it has several words, each starts with a flag that says whether it has.
func writeWords(w *bitio.Writer, words []Word, expected, values []int32, whole bool) {
	flagBits := min(len(words)-1, 1) & 1
	expected = expected[:len(words)]
	values = values[:len(words)]
	for n := range words {
		word := &words[n]
		switch {
		case values[n] == expected[n]:
			w.Exact(0, 1)
		case word.RawBits != 0:
			w.Bits((uint64(uint32(values[n]-word.Low))<<1|1)>>(1-flagBits), word.RawBits+flagBits)
		default:
			change := word.wrap(values[n] - expected[n])
			flagAndSign := uint64(uint32(change)>>31)<<flagBits | uint64(flagBits)
			w.Prefixed(flagAndSign, 1+flagBits, uint64(max(int64(change), -int64(change))-1), word.order(whole))
		}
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
			if f.Extrapolated {
				words[at] = t.expected(at, base, words, seconds)
			}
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
