package snapshot

import (
	"math/bits"

	"github.com/hindsight/hindsight/internal/wire/schema"
)

// maxRunStep is how many ticks may lie between two samples of a run.
const maxRunStep = 16

// run stands for samples of one slot within 64 ticks and datagrams. An entity that keeps moving extends one run,
// however unevenly it is sent, and so costs a sender no memory; the states themselves are in the store.
type run struct {
	seq, tick   int64 // of the last sample
	seqs, ticks trail
	// pinned is the last sample's state, once the run has ended: a client may draw it after the store has let it go.
	pinned  *Version
	earlier *run
	id      uint32 // zero: the samples say that the entity left view or was removed
	restAge int32  // of the first sample

	count  uint8
	acked  uint8 // one more than the index of the newest sample known to have arrived
	rested uint8 // how many samples, from the first on, name the same tick of rest
	class  schema.Class
}

// trail has bit n set if a sample lies n ticks, or datagrams, before the last.
type trail uint64

// back returns how far before the last sample another lies, given how many follow it.
func (t trail) back(later int) int64 {
	if t&(t+1) == 0 {
		return int64(later)
	}
	for range later {
		t &= t - 1
	}
	return int64(bits.TrailingZeros64(uint64(t)))
}

// length returns how far before the last sample the first lies.
func (t trail) length() int64 { return int64(bits.Len64(uint64(t)) - 1) }

// atLeast counts the samples that lie so far before the last, or further.
func (t trail) atLeast(back int64) int { return bits.OnesCount64(uint64(t) >> max(back, 0)) }

func (r *run) seqOf(index int) int64  { return r.seq - r.seqs.back(int(r.count)-1-index) }
func (r *run) tickOf(index int) int64 { return r.tick - r.ticks.back(int(r.count)-1-index) }
func (r *run) firstSeq() int64        { return r.seq - r.seqs.length() }
func (r *run) firstTick() int64       { return r.tick - r.ticks.length() }
func (r *run) restTick() int64        { return r.firstTick() - int64(r.restAge) }

// upToTick returns how many samples are at or before a tick.
func (r *run) upToTick(tick int64) int { return r.ticks.atLeast(r.tick - tick) }

// extend adds a sample if that continues the run.
func (r *run) extend(seq, tick int64, id uint32, class schema.Class, restAge int32) bool {
	seqStep := seq - r.seq
	tickStep := tick - r.tick
	if r.count == 0 || r.pinned != nil || id != r.id || class != r.class || tickStep > maxRunStep {
		return false
	}
	if seqStep >= 64 || r.seqs>>((64-seqStep)&63)|r.ticks>>((64-tickStep)&63) != 0 {
		return false
	}
	if restAge != 0 {
		if r.rested != r.count || tick-int64(restAge) != r.restTick() {
			return false
		}
		r.rested++
	}
	r.seqs = r.seqs<<(seqStep&63) | 1
	r.ticks = r.ticks<<(tickStep&63) | 1
	r.seq = seq
	r.tick = tick
	r.count = r.count + 1
	return true
}
