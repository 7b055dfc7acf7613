package bitio

import (
	"encoding/binary"
	"errors"
	"math/bits"
)

var (
	errShort    = errors.New("the data ends too soon")
	errOverlong = errors.New("a number is too long")
)

const (
	// maxPeekBits is the widest read that one peek covers.
	maxPeekBits = 56
	// maxUintBits is the widest number that Uint accepts, so that it fits an int64.
	maxUintBits = 62
)

// Reader takes bits from bytes. After its first error it returns zeros, so a decoder may check once at the end,
// provided that its loops are bounded.
type Reader struct {
	data []byte
	at   int
	// tail holds the last eight bytes, or all if there are fewer, which start at the bit tailAt.
	tail   uint64
	tailAt int
	err    error
}

// NewReader reads from data, which it does not copy.
func NewReader(data []byte) Reader {
	var tail [8]byte
	start := max(len(data)-len(tail), 0)
	copy(tail[:], data[start:])
	return Reader{data: data, tail: binary.LittleEndian.Uint64(tail[:]), tailAt: start * 8}
}

// Err returns the first error.
func (r *Reader) Err() error { return r.err }

// Position returns the number of bits read.
func (r *Reader) Position() int { return r.at }

// Fail records an error that a decoder found in what it read.
func (r *Reader) Fail(err error) {
	if r.err == nil {
		r.err = err
	}
	r.at = len(r.data) * 8
}

// peek returns at least the next 57 bits, padded with zeros.
func (r *Reader) peek() uint64 {
	if r.at >= r.tailAt {
		return r.tail >> uint(r.at-r.tailAt)
	}
	return binary.LittleEndian.Uint64(r.data[r.at>>3:]) >> (r.at & 7)
}

// Bits reads n bits, for n up to 64.
func (r *Reader) Bits(n int) uint64 {
	if n > maxPeekBits {
		low := r.Bits(32)
		return low | r.Bits(n-32)<<32
	}
	if r.at+n > len(r.data)*8 {
		r.Fail(errShort)
		return 0
	}
	v := r.peek() & (1<<(n&63) - 1)
	r.at += n
	return v
}

// Bool reads one bit.
func (r *Reader) Bool() bool {
	at := uint(r.at)
	if at>>3 >= uint(len(r.data)) {
		r.Fail(errShort)
		return false
	}
	r.at++
	return r.data[at>>3]>>(at&7)&1 != 0
}

// Uint reads what Writer.Uint wrote.
func (r *Reader) Uint(order int) uint64 {
	next := r.peek()
	zeros := bits.TrailingZeros64(next)
	width := zeros + order
	total := zeros + 1 + width
	if total > maxPeekBits || r.at+total > len(r.data)*8 {
		return r.longUint(order)
	}
	r.at += total
	top := uint64(1) << (width & 63)
	return (top | next>>((zeros+1)&63)&(top-1)) - 1<<(order&63)
}

// longUint reads a number that one peek does not cover, or finds what is wrong with it.
func (r *Reader) longUint(order int) uint64 {
	zeros := 0
	for r.err == nil {
		run := min(bits.TrailingZeros64(r.peek()), 32)
		zeros += run
		r.Bits(run)
		if zeros+order > maxUintBits {
			r.Fail(errOverlong)
		} else if run < 32 {
			break
		}
	}
	r.Bits(1)
	if r.err != nil {
		return 0
	}
	width := zeros + order
	return (1<<width | r.Bits(width)) - 1<<order
}

// Int reads what Writer.Int wrote.
func (r *Reader) Int(order int) int64 {
	v := r.Uint(order)
	return int64(v>>1) ^ -int64(v&1)
}

// Bounded reads a Uint and fails if it exceeds limit.
func (r *Reader) Bounded(order int, limit int64) int64 {
	v := int64(r.Uint(order))
	if v > limit {
		r.Fail(errOverlong)
		return 0
	}
	return v
}

// CounterBits is the width on the wire of ticks and sequence numbers, which are 64 bits wide in memory.
const CounterBits = 16

// Counter reads the low bits of a counter and returns the value with those bits that is nearest to near.
func (r *Reader) Counter(near int64) int64 {
	return near + int64(int16(uint16(r.Bits(CounterBits))-uint16(near)))
}
