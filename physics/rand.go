package physics

import "math/bits"

// Rand is a small random generator (SplitMix64) whose sequence is the same on
// every CPU and in every version. A copy continues the same sequence. It is
// not fit for secrets.
type Rand struct{ state uint64 }

// NewRand returns a generator. Each pair of seed and stream gives an unrelated
// sequence, so a command number and a player can seed a predicted spread.
func NewRand(seed, stream uint64) Rand {
	return Rand{scramble(scramble(seed+randIncrement) + stream)}
}

// randIncrement is 2⁶⁴ divided by the golden ratio.
const randIncrement = 0x9e3779b97f4a7c15

func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Uint64 returns 64 random bits.
func (r *Rand) Uint64() uint64 {
	r.state += randIncrement
	return scramble(r.state)
}

// Float64 returns a number in [0, 1).
func (r *Rand) Float64() float64 { return float64(float64(r.Uint64()>>11) / (1 << 53)) }

// Range returns a number between lo and hi.
func (r *Rand) Range(lo, hi float64) float64 { return Lerp(lo, hi, r.Float64()) }

// IntN returns a number in [0, n). It panics unless n is positive.
func (r *Rand) IntN(n int) int {
	if n <= 0 {
		panic("physics: Rand.IntN needs n > 0; check for an empty list before picking from it")
	}
	high, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(high)
}
