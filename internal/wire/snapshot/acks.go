package snapshot

import "math/bits"

const ackLogBits = 4096

// ackLog remembers which of the recent datagrams have been acknowledged.
type ackLog struct {
	newest int64
	ring   [ackLogBits / 64]uint64
}

func (a *ackLog) has(seq int64) bool {
	return seq <= a.newest && seq > a.newest-ackLogBits && a.ring[uint64(seq)%ackLogBits/64]>>(uint64(seq)%64)&1 != 0
}

func (a *ackLog) add(held Held) {
	if held.Newest <= a.newest-ackLogBits+HeldWindow {
		return
	}
	for seq := max(a.newest+1, held.Newest-ackLogBits); seq <= held.Newest; seq++ {
		a.ring[uint64(seq)%ackLogBits/64] &^= 1 << (uint64(seq) % 64)
	}
	a.newest = max(a.newest, held.Newest)
	a.ring[uint64(held.Newest)%ackLogBits/64] |= 1 << (uint64(held.Newest) % 64)
	// Reversed, the mask runs from the oldest datagram to the newest, as the ring does.
	arrived := bits.Reverse64(^held.Missed)
	oldest := uint64(held.Newest - HeldWindow)
	a.ring[oldest%ackLogBits/64] |= arrived << (oldest % 64)
	a.ring[(oldest+64)%ackLogBits/64] |= arrived >> (64 - oldest%64)
}
