package schedule

import (
	"math"
	"math/bits"
	"time"
)

// Each doubling of time has 2^stepBits buckets, so a bucket's middle is within 2% of every time in it.
const (
	stepBits     = 5
	nanosBits    = 36 // about a minute
	longestNanos = 1<<nanosBits - 1
)

// figures sums up any number of calls in constant space.
type figures struct {
	calls      int64
	total, max time.Duration
	allocs     uint64
	buckets    [(nanosBits - stepBits + 1) << stepBits]int64
}

func (f *figures) add(took time.Duration, allocs uint64) {
	f.calls++
	f.total += took
	f.max = max(f.max, took)
	f.allocs += allocs

	nanos := uint64(min(max(took, 0), longestNanos))

	shift := max(bits.Len64(nanos)-stepBits-1, 0)
	f.buckets[shift<<stepBits+int(nanos>>shift)]++
}

func (f *figures) quantile(q float64) time.Duration {
	left := int64(math.Ceil(q * float64(f.calls)))
	for i, count := range &f.buckets {
		left -= count
		if left <= 0 {
			shift := max(i>>stepBits-1, 0)
			start := time.Duration(i-shift<<stepBits) << shift
			width := time.Duration(1) << shift
			return min(start+width/2, f.max)
		}
	}
	return f.max
}
