// Package bitio reads and writes streams of bits, least significant first.
package bitio

import (
	"encoding/binary"
	"math/bits"
)

// Writer collects bits. Its zero value is ready, and it keeps its storage across Truncate.
type Writer struct {
	words []uint64
	count int
}

// NewWriter returns a writer that starts in the given storage.
func NewWriter(storage []uint64) Writer { return Writer{words: storage[:0]} }

// Len returns the number of bits written.
func (w *Writer) Len() int { return w.count }

// Truncate forgets all but the first count bits.
func (w *Writer) Truncate(count int) {
	w.count = count
	w.words = w.words[:(count+63)>>6]
	if used := count & 63; used != 0 {
		w.words[len(w.words)-1] &= 1<<used - 1
	}
}

// Bits writes the low n bits of v, for n up to 64.
func (w *Writer) Bits(v uint64, n int) {
	if n == 0 {
		return
	}

	v &= ^uint64(0) >> (uint(64-n) & 63)
	used := uint(w.count) & 63
	w.count += n
	if used == 0 {
		w.words = append(w.words, v)
		return
	}
	w.words[len(w.words)-1] |= v << used
	if int(used)+n > 64 {
		w.words = append(w.words, v>>(64-used))
	}
}

// Bool writes one bit and returns it, so that a flag and its branch read as one line.
func (w *Writer) Bool(set bool) bool {
	var bit uint64
	if set {
		bit = 1
	}
	w.Bits(bit, 1)
	return set
}

// Uint writes v, below 2^62, as an exponential Golomb code: values under 2^order take order+1 bits.
func (w *Writer) Uint(v uint64, order int) { w.Prefixed(0, 0, v, order) }

// Prefixed writes a prefix that fits in n bits, at most two, and then a Uint.
func (w *Writer) Prefixed(prefix uint64, n int, v uint64, order int) {
	v += 1 << (order & 63)
	width := bits.Len64(v) - 1
	lead := width - order + n // the prefix, and a zero for each doubling
	if total := lead + 1 + width; total <= 64 {
		w.Bits((v<<1|1)<<(lead&63)|prefix, total)
		return
	}

	w.Bits(prefix, n)
	w.Bits(1<<(lead-n), lead-n+1)
	w.Bits(v, width)
}

// Int writes a signed value; small magnitudes are short.
func (w *Writer) Int(v int64, order int) { w.Uint(uint64(v<<1^v>>63), order) }

// Span is a run of bits inside a Writer.
type Span struct{ Start, Len int32 }

// Since returns the bits written after the writer had the given length.
func (w *Writer) Since(start int) Span { return Span{int32(start), int32(w.count - start)} }

// Copy appends a run of another writer's bits.
func (w *Writer) Copy(from *Writer, span Span) {
	for at, left := int(span.Start), int(span.Len); left > 0; at, left = at+64, left-64 {
		index := at >> 6
		shift := uint(at) & 63
		v := from.words[index] >> shift
		if shift != 0 && index+1 < len(from.words) {
			v |= from.words[index+1] << (64 - shift)
		}
		w.Bits(v, min(left, 64))
	}
}

// AppendTo appends the bits to out, padded with zeros to a whole byte.
func (w *Writer) AppendTo(out []byte) []byte {
	end := len(out) + (w.count+7)>>3
	for _, word := range w.words {
		out = binary.LittleEndian.AppendUint64(out, word)
	}
	return out[:end]
}
