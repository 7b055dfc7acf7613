// Package bitio reads and writes streams of bits, least significant first.
package bitio

import (
	"encoding/binary"
	"math/bits"
)

// Writer collects bits. Its zero value is ready, and it keeps its storage across Truncate.
type Writer struct {
	full []uint64
	// last holds the bits that do not yet fill a word, and used says how many those are.
	last uint64
	used uint
}

// NewWriter returns a writer that starts in the given storage.
func NewWriter(storage []uint64) Writer { return Writer{full: storage[:0]} }

// Len returns the number of bits written.
func (w *Writer) Len() int { return len(w.full)*64 + int(w.used) }

// Truncate forgets all but the first count bits.
func (w *Writer) Truncate(count int) {
	w.used = uint(count) & 63
	w.last = w.word(count>>6) & (1<<w.used - 1)
	w.full = w.full[:count>>6]
}

func (w *Writer) word(index int) uint64 {
	if uint(index) < uint(len(w.full)) {
		return w.full[index]
	}
	return w.last
}

// Bits writes the low n bits of v, for n up to 64.
func (w *Writer) Bits(v uint64, n int) { w.Exact(v&(1<<uint(n)-1), uint(n)) }

// Exact is Bits for a value that has no bit set beyond those n.
func (w *Writer) Exact(v uint64, n uint) {
	w.last |= v << (w.used & 63)
	w.used += n
	if w.used >= 64 {
		w.full = append(w.full, w.last)
		w.used -= 64
		w.last = v >> (n - w.used)
	}
}

// Bool writes one bit and returns it, so that a flag and its branch read as one line.
func (w *Writer) Bool(set bool) bool {
	var bit uint64
	if set {
		bit = 1
	}
	w.Exact(bit, 1)
	return set
}

// Uint writes v, below 2^62, as an exponential Golomb code: values under 2^order take order+1 bits.
func (w *Writer) Uint(v uint64, order int) { w.Prefixed(0, 0, v, order) }

// Prefixed writes a prefix that fits in n bits, at most two, and then a Uint.
func (w *Writer) Prefixed(prefix uint64, n int, v uint64, order int) {
	v += 1 << (order & 63)
	width := bits.Len64(v|1) - 1
	lead := width - order + n // the prefix, and a zero for each doubling
	v &^= 1 << (width & 63)
	if total := lead + 1 + width; total <= 64 {
		w.Exact((v<<1|1)<<(lead&63)|prefix, uint(total))
		return
	}
	w.prefixedLong(prefix, n, v, lead-n, width)
}

func (w *Writer) prefixedLong(prefix uint64, n int, v uint64, zeros, width int) {
	w.Bits(prefix, n)
	w.Bits(1<<zeros, zeros+1)
	w.Bits(v, width)
}

// Int writes a signed value; small magnitudes are short.
func (w *Writer) Int(v int64, order int) { w.Uint(uint64(v<<1^v>>63), order) }

// Span is a run of bits inside a Writer.
type Span struct{ Start, Len int32 }

// Since returns the bits written after the writer had the given length.
func (w *Writer) Since(start int) Span { return Span{int32(start), int32(w.Len() - start)} }

// Head returns the first 64 bits of a span, or all of a shorter one.
func (w *Writer) Head(span Span) uint64 {
	index := int(span.Start >> 6)
	shift := uint(span.Start) & 63
	v := w.word(index)>>shift | w.word(index+1)<<1<<(63-shift)
	return v & (1<<uint(span.Len) - 1)
}

// Align pads with zeros up to a whole word. A span that starts there is quicker to copy.
func (w *Writer) Align() {
	if w.used > 0 {
		w.Exact(0, 64-w.used)
	}
}

// Copy appends a run of another writer's bits.
func (w *Writer) Copy(from *Writer, span Span) {
	if span.Start&63 == 0 {
		words := from.full[span.Start>>6:][:span.Len>>6]
		for _, word := range words {
			w.full = append(w.full, w.last|word<<(w.used&63))
			w.last = word >> 1 >> ((63 - w.used) & 63)
		}
		w.Bits(from.word(int(span.Start+span.Len)>>6), int(span.Len&63))
		return
	}
	for ; span.Len > 64; span.Len -= 64 {
		w.Exact(from.Head(Span{span.Start, 64}), 64)
		span.Start += 64
	}
	w.Exact(from.Head(span), uint(span.Len))
}

// AppendTo appends the bits to out, padded with zeros to a whole byte.
func (w *Writer) AppendTo(out []byte) []byte {
	end := len(out) + (w.Len()+7)>>3
	for _, word := range w.full {
		out = binary.LittleEndian.AppendUint64(out, word)
	}
	if w.used > 0 {
		out = binary.LittleEndian.AppendUint64(out, w.last)
	}
	return out[:end]
}
