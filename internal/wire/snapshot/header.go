package snapshot

import (
	"github.com/hindsight/hindsight/internal/wire/bitio"
	"github.com/hindsight/hindsight/netsync"
)

// A datagram is: sequence number, tick, a Receipt if it is the first of its tick, the essential entries (the
// receiver's own state), events, the roll call, and the other entries.

// MaxDatagramsPerTick bounds a burst to one client.
const MaxDatagramsPerTick = 8

// The forms of an entry, after the commonest: a delta like the entry before, which takes one bit.
const (
	formGone = iota
	formWhole
	formDelta
	formBits = 2
)

// Receipt tells a client how far the server has got with what it sent.
type Receipt struct {
	Command  int64 // the receiver's own state is the result of this command
	Requests uint8 // how many requests have run, modulo 256
	// A packet whose newest command was Echoed arrived EchoAge before this tick. Zero: none since the last receipt.
	Echoed  int64
	EchoAge netsync.Time
	// SlowdownPercent, below 100, is by how much an overloaded server runs slower than real time.
	SlowdownPercent int
}

const (
	echoPrecision                     = netsync.OneTick / 16
	slowdownOrder, maxSlowdownPercent = 5, 99
)

func (r Receipt) write(w *bitio.Writer, tick int64) {
	w.Uint(uint64(tick-r.Command), 0)
	if w.Bool(r.Requests != 0) {
		w.Bits(uint64(r.Requests), 8)
	}
	if w.Bool(r.Echoed != 0) {
		w.Int(r.Echoed-tick, 1)
		w.Uint(uint64(r.EchoAge/echoPrecision), 4)
	}
	if w.Bool(r.SlowdownPercent != 0) {
		w.Uint(uint64(r.SlowdownPercent), slowdownOrder)
	}
}

func readReceipt(r *bitio.Reader, tick int64) (receipt Receipt) {
	receipt.Command = tick - r.Bounded(0, 1<<30)
	if r.Bool() {
		receipt.Requests = uint8(r.Bits(8))
	}
	if r.Bool() {
		receipt.Echoed = tick + int64(int32(r.Int(1)))
		receipt.EchoAge = netsync.Time(r.Bounded(4, 1<<30)) * echoPrecision
	}
	if r.Bool() {
		receipt.SlowdownPercent = int(r.Bounded(slowdownOrder, maxSlowdownPercent))
	}
	return receipt
}
