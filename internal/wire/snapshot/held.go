package snapshot

import (
	"errors"
	"math/bits"

	"github.com/hindsight/hindsight/internal/wire/bitio"
)

// HeldWindow is how many datagrams before its newest a client names, and so how late one may arrive.
const HeldWindow = 64

var errBadHeld = errors.New("a list of datagrams runs past its window")

// Held names the datagrams that a client has applied.
type Held struct {
	Newest int64
	Missed uint64 // bit n: datagram Newest-1-n is missing
}

// Covers reports whether Held can speak for a datagram: older ones are settled by acknowledgements.
func (h Held) Covers(seq int64) bool { return seq >= h.Newest-HeldWindow }

// Has reports whether a covered datagram is held.
func (h Held) Has(seq int64) bool {
	return seq == h.Newest || seq < h.Newest && h.Missed>>uint64(h.Newest-1-seq)&1 == 0
}

func (h *Held) add(seq int64) {
	if seq < h.Newest {
		h.Missed &^= 1 << uint64(h.Newest-1-seq)
		return
	}
	ahead := uint64(seq - h.Newest)
	h.Missed = h.Missed<<ahead | (1<<(ahead-1) - 1)
	h.Newest = seq
}

// Write codes h alone.
func (h Held) Write(w *bitio.Writer) {
	w.Bits(uint64(h.Newest), bitio.CounterBits)
	writeBitset(w, h.Missed)
}

// ReadHeld decodes what Write wrote, given a datagram near the newest.
func ReadHeld(r *bitio.Reader, nearSeq int64) Held {
	return Held{Newest: r.Counter(nearSeq), Missed: readBitset(r)}
}

// WriteBefore codes h against a later state of the same client: two bits on a clean link.
func (h Held) WriteBefore(w *bitio.Writer, later Held) {
	behind := later.Newest - h.Newest
	w.Int(behind, 1)
	writeBitset(w, h.Missed^later.Missed>>uint64(behind))
}

// ReadHeldBefore decodes what WriteBefore wrote.
func ReadHeldBefore(r *bitio.Reader, later Held) Held {
	behind := int64(int32(r.Int(1)))
	return Held{Newest: later.Newest - behind, Missed: readBitset(r) ^ later.Missed>>uint64(behind)}
}

func writeBitset(w *bitio.Writer, set uint64) {
	for w.Bool(set != 0) {
		gap := bits.TrailingZeros64(set)
		w.Uint(uint64(gap), 2)
		set = set >> gap >> 1
	}
}

func readBitset(r *bitio.Reader) (set uint64) {
	for at := int64(0); r.Bool(); at++ {
		at += r.Bounded(2, HeldWindow)
		if at >= HeldWindow {
			r.Fail(errBadHeld)
			return 0
		}
		set |= 1 << at
	}
	return set
}
