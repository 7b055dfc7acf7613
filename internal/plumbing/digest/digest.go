// Package digest tells whether a few bytes of memory have changed. A tick asks that some forty times for each player,
// mostly of under 64 bytes, where hash/maphash spends more on getting started than this does in all.
package digest

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"unsafe"
)

// The keys are secret, so that no one can choose two values with one digest.
var keys = [2]uint64{rand.Uint64() | 1, rand.Uint64() | 1}

func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high ^ low
}

func wordAt(p unsafe.Pointer, offset uintptr) uint64 {
	return binary.NativeEndian.Uint64((*[8]byte)(unsafe.Add(p, offset))[:])
}

// Of returns a digest of so many bytes at p. It means something only beside others of that length, in this process,
// and is never zero.
func Of(p unsafe.Pointer, bytes uintptr) uint64 {
	const nonZero = 1 << 63
	if bytes < 8 {
		var value uint64
		for i := range bytes {
			value = value<<8 | uint64(*(*byte)(unsafe.Add(p, i)))
		}
		return value | nonZero
	}
	key, state := keys[0], keys[1]
	var at uintptr
	for ; at+16 < bytes; at += 16 {
		state = mix(wordAt(p, at)^key, wordAt(p, at+8)^state)
	}
	// The last two words may overlap those before them, and each other.
	return mix(wordAt(p, min(at, bytes-8))^key, wordAt(p, bytes-8)^state) | nonZero
}
