package schema

import (
	"errors"
	"math/bits"

	"github.com/hindsight/hindsight/internal/wire/bitio"
)

var errNoSuchComponent = errors.New("an entry names a component that does not exist")

// Coder writes records. One goroutine uses it at a time.
type Coder struct {
	*Schema
	// Bulky components are mostly alike from entity to entity, so the last few that were coded whole are kept.
	wholeCache [4]cachedWhole
	nextCached int
}

type cachedWhole struct {
	t                 *Type
	class             Class
	words             []int32
	skipped, trailing int
	bits              bitio.Writer
}

// Write codes what a class may see of a record against a baseline, which may be empty, that is seconds older.
// The components in same are known to be equal in both, and the values of those in apart are left to the caller.
// Demos are stored in this code, so with nothing apart it must never change.
func (c *Coder) Write(w *bitio.Writer, base, record *Record, class Class, seconds float64, same, apart uint64) {
	sent := record.Mask & c.visible[class]
	if w.Bool(base.Mask&c.visible[class] != sent) {
		w.Bits(sent, len(c.Types))
	}

	sent &^= apart
	skipped := 0
	// Unchanged components are not visited: only their fields are counted.
	passed := sent & same & base.Mask &^ c.extrapolated
	for left := sent &^ passed; left != 0; left &= left - 1 {
		index := bits.TrailingZeros64(left)
		below := left&-left - 1
		if passed&below != 0 {
			skipped += c.fields[class].over(passed & below)
			passed &^= below
		}

		t := c.Types[index]
		words := c.Part(record, index)
		switch {
		case base.Has(index):
			skipped = t.writeFields(w, c.Part(base, index), words, class, seconds, skipped)
		case len(words) >= bulkyWords:
			skipped = c.writeWhole(w, t, words, class, skipped)
		default:
			skipped = t.writeFields(w, nil, words, class, 0, skipped)
		}
	}
	WriteEnd(w)
}

func (c *Coder) writeWhole(w *bitio.Writer, t *Type, words []int32, class Class, skipped int) int {
	for i := range c.wholeCache {
		known := &c.wholeCache[i]
		if known.t == t && known.class == class && known.skipped == skipped && Equal(known.words, words) {
			w.Copy(&known.bits, known.bits.Since(0))
			return known.trailing
		}
	}

	c.nextCached = (c.nextCached + 1) % len(c.wholeCache)
	coded := &c.wholeCache[c.nextCached]
	if coded.words == nil { // room for any component, so that this allocates once
		coded.words = make([]int32, 0, MaxWords)
		coded.bits = bitio.NewWriter(make([]uint64, MaxWords))
	}
	coded.t = t
	coded.class = class
	coded.skipped = skipped
	coded.words = append(coded.words[:0], words...)
	coded.bits.Truncate(0)
	coded.trailing = t.writeFields(&coded.bits, nil, words, class, 0, skipped)
	w.Copy(&coded.bits, coded.bits.Since(0))
	return coded.trailing
}

// Read decodes what a Coder wrote into record.
func (s *Schema) Read(r *bitio.Reader, base, record *Record, class Class, seconds float64, apart uint64) {
	mask := base.Mask
	if r.Bool() {
		mask = r.Bits(len(s.Types))
		if mask&^s.visible[class] != 0 {
			r.Fail(errNoSuchComponent)
		}
	}

	s.Resize(record, mask)
	var cursor fieldCursor
	cursor.advance(r)

	for left := mask &^ apart; left != 0; left &= left - 1 {
		index := bits.TrailingZeros64(left)
		bit := left & -left
		was := s.Part(base, index)
		words := s.Part(record, index)
		fields := s.fields[class].over(bit)
		unlisted := !cursor.more || cursor.skip >= fields
		if unlisted && was != nil && s.extrapolated&bit == 0 {
			copy(words, was)
			cursor.skip -= fields
		} else {
			s.Types[index].readFields(r, was, words, class, seconds, &cursor)
		}
	}
	if cursor.more {
		r.Fail(errNoSuchField)
	}
}
