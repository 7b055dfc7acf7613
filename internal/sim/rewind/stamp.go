package rewind

import (
	"math"

	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
)

// EyeWithinLimit returns the nearest eye time that a command may name.
func EyeWithinLimit(w *world.World, eye netsync.Time, number int64) netsync.Time {
	now := netsync.AtTick(number)
	return min(max(eye, now-max(w.Span(world.MaxEyeAge), 3*netsync.OneTick)), now-netsync.OneTick)
}

// SeqTicks remembers the ticks of recent datagrams.
type SeqTicks [512]struct{ seq, tick int64 }

// Note records a datagram's tick.
func (t *SeqTicks) Note(seq, tick int64) {
	entry := &t[uint64(seq)%uint64(len(t))]
	entry.seq = seq
	entry.tick = tick
}

// RoundTripTicks returns how far a command is ahead of the newest snapshot that its stamp holds, within the rewind
// limit. Both sides find the same, so prediction can use it.
func (t *SeqTicks) RoundTripTicks(w *world.World, number, newestSeq int64) int64 {
	entry := t[uint64(newestSeq)%uint64(len(t))]
	if entry.seq != newestSeq || w.Off.Has(netsync.MissileLead) {
		return 0
	}
	return min(max(number-entry.tick, 0), w.Ticks(w.MaxRewind))
}

// Of returns a datagram's tick. One that is forgotten is taken to be of the far future.
func (t *SeqTicks) Of(seq int64) int64 {
	if entry := t[uint64(seq)%uint64(len(t))]; entry.seq == seq {
		return entry.tick
	}
	return math.MaxInt64
}
