package snapshot

import "math/bits"

// The lists of samples in tracks come in a few sizes, each twice the last, and pass from one track to another, so
// that entities entering and leaving view allocate nothing.
const (
	smallestRing = 16
	ringSizes    = 12
)

func ringSize(capacity int) int { return bits.Len(uint(capacity/smallestRing)) - 1 }

// widen moves samples into a list of the next size.
func (c *Encoder) widen(samples []Sample) []Sample {
	capacity := max(2*cap(samples), smallestRing)
	var wider []Sample
	if spare := &c.rings[min(ringSize(capacity), ringSizes-1)]; len(*spare) > 0 {
		wider, *spare = (*spare)[len(*spare)-1], (*spare)[:len(*spare)-1]
	} else {
		wider = make([]Sample, 0, capacity)
	}
	wider = append(wider, samples...)
	c.recycle(samples[:0])
	return wider
}

// recycle releases samples and keeps their list for another track.
func (c *Encoder) recycle(samples []Sample) {
	if cap(samples) >= smallestRing {
		spare := &c.rings[min(ringSize(cap(samples)), ringSizes-1)]
		*spare = append(*spare, c.dropFirst(samples, len(samples)))
	}
}
