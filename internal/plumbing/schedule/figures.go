package schedule

import (
	"math"
	"math/bits"
	"time"
)

// Each doubling of time has 2^stepBits buckets, so the middle of one is within 2% of all that it holds.
const (
	stepBits = 5
	longest  = 1<<36 - 1 // nanoseconds: about a minute
)

// figures sums up any number of calls in constant space.
type figures struct {
	calls      int64
	total, max time.Duration
	allocs     uint64
	buckets    [(36 - stepBits + 1) << stepBits]int64
}

func (f *figures) add(took time.Duration, allocs uint64) {
	f.calls = f.calls + 1
	f.total = f.total + took
	f.max = max(f.max, took)
	f.allocs = f.allocs + allocs
	nanos := uint64(min(max(took, 0), longest))
	shift := max(bits.Len64(nanos)-stepBits-1, 0)
	f.buckets[shift<<stepBits+int(nanos>>shift)]++
}

func (f *figures) quantile(q float64) time.Duration {
	left := int64(math.Ceil(q * float64(f.calls)))
	for i, count := range &f.buckets {
		left -= count
		if left <= 0 {
			shift := max(i>>stepBits-1, 0)
			return min(time.Duration(i-shift<<stepBits)<<shift+time.Duration(1)<<shift/2, f.max)
		}
	}
	return f.max
}
