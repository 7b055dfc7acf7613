package schema

import (
	"errors"
	"math/bits"
	"unsafe"

	"github.com/hindsight/hindsight/internal/plumbing/digest"
	"github.com/hindsight/hindsight/internal/wire/bitio"
)

var errNoSuchComponent = errors.New("an entry names a component that does not exist")

// UnchangedCode, of UnchangedBits, is what a Coder writes of a record that is as its baseline predicts.
const (
	UnchangedCode = lastFieldCode << 1
	UnchangedBits = 4
)

// Coder writes records. One goroutine uses it at a time.
type Coder struct {
	*Schema
	// An entity that comes into view is sent whole for several ticks, and many of its components are like those of
	// others. So the components that were last coded whole are kept, each in the place that its digest names.
	wholes *[wholeCacheSize]cachedWhole
}

const (
	wholeCacheSize = 512
	// A component that is larger than these, before or after coding, makes its place in the cache grow.
	cachedWords, cachedCodeWords = 64, 16
)

type cachedWhole struct {
	key      wholeKey
	trailing int
	words    []int32
	bits     bitio.Writer

	wordStorage [cachedWords]int32
	bitStorage  [cachedCodeWords]uint64
}

// wholeKey is all that decides a component's code, beside its words.
type wholeKey struct {
	t       *Type
	skipped int32
	class   Class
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
		case len(words) == 0:
		case c.extrapolated>>index&1 != 0: // what moves is never the same twice
			skipped = t.writeFields(w, nil, words, class, 0, skipped)
		default:
			skipped = c.writeWhole(w, wholeKey{t, int32(skipped), class}, words)
		}
	}
	WriteEnd(w)
}

func (c *Coder) writeWhole(w *bitio.Writer, key wholeKey, words []int32) (trailing int) {
	if c.wholes == nil {
		c.wholes = new([wholeCacheSize]cachedWhole)
		for i := range c.wholes {
			c.wholes[i].words = c.wholes[i].wordStorage[:0]
			c.wholes[i].bits = bitio.NewWriter(c.wholes[i].bitStorage[:])
		}
	}
	sum := digest.Of(unsafe.Pointer(&words[0]), uintptr(4*len(words)))
	known := &c.wholes[(sum+uint64(uintptr(unsafe.Pointer(key.t))>>4)+uint64(key.skipped))%wholeCacheSize]
	if known.key != key || !Equal(known.words, words) {
		known.key = key
		known.words = append(known.words[:0], words...)
		known.bits.Truncate(0)
		known.trailing = key.t.writeFields(&known.bits, nil, words, key.class, 0, int(key.skipped))
	}
	w.Copy(&known.bits, known.bits.Since(0))
	return known.trailing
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
