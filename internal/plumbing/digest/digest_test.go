package digest

import (
	"testing"
	"unsafe"
)

// Negating a vector flips the top bits of neighbouring words, which a plain multiplicative hash cannot see.
func TestEveryChangeOfOneOrTwoBitsShows(t *testing.T) {
	for size := 1; size <= 49; size++ {
		memory := make([]byte, size)
		sum := func() uint64 { return Of(unsafe.Pointer(&memory[0]), uintptr(size)) }
		flip := func(bit int) { memory[bit/8] ^= 1 << (bit % 8) }
		before := sum()
		for first := range 8 * size {
			flip(first)
			if sum() == before {
				t.Fatalf("bit %d of %d bytes does not show", first, size)
			}
			for second := range first {
				flip(second)
				if sum() == before {
					t.Fatalf("bits %d and %d of %d bytes cancel out", first, second, size)
				}
				flip(second)
			}
			flip(first)
		}
	}
}
