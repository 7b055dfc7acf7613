package snapshot

import "github.com/hindsight/hindsight/internal/netsync/schema"

// A run holds at most so many samples, at most so many ticks or datagrams apart.
const (
	maxRunSamples = 64
	maxRunStep    = 8
)

// run stands for samples of one slot at even steps of tick and datagram. An entity that moves all the time extends
// one run, and so costs a sender no memory; the states themselves are in the store.
type run struct {
	seq, tick int64 // of the last sample
	// pinned is the last sample's state, once the run has ended: a client may draw it after the store has let it go.
	pinned  *Version
	earlier *run
	id      uint32 // zero: the samples say that the entity left view or was removed
	restAge int32  // of the first sample

	count, seqStep, tickStep uint8
	acked                    uint8 // one more than the index of the newest sample known to have arrived
	rested                   uint8 // how many samples, from the first on, name the same tick of rest
	class                    schema.Class
}

func (r *run) seqOf(index int) int64  { return r.seq - int64(int(r.count)-1-index)*int64(r.seqStep) }
func (r *run) tickOf(index int) int64 { return r.tick - int64(int(r.count)-1-index)*int64(r.tickStep) }

func (r *run) restTick() int64 { return r.tickOf(0) - int64(r.restAge) }

// upTo returns how many samples are at or before a value, given the last one's and their step.
func (r *run) upTo(value, last int64, step uint8) int {
	if value >= last {
		return int(r.count)
	}
	if step > 1 {
		return int(max(int64(r.count)-(last-value+int64(step)-1)/int64(step), 0))
	}
	return int(max(int64(r.count)-(last-value), 0))
}

// extend adds a sample if that continues the run.
func (r *run) extend(next *run) bool {
	seqStep, tickStep := next.seq-r.seq, next.tick-r.tick
	if r.count == 0 || r.count == maxRunSamples || r.pinned != nil || next.id != r.id || next.class != r.class {
		return false
	}
	if next.rested != 0 && (r.rested != r.count || next.restTick() != r.restTick()) {
		return false
	}
	if r.count == 1 && seqStep <= maxRunStep && tickStep <= maxRunStep {
		r.seqStep, r.tickStep = uint8(seqStep), uint8(tickStep)
	}
	if seqStep != int64(r.seqStep) || tickStep != int64(r.tickStep) {
		return false
	}
	r.seq, r.tick, r.count, r.rested = next.seq, next.tick, r.count+1, r.rested+next.rested
	return true
}

// baseline is the newest acknowledged sample that showed an entity.
type baseline struct {
	seq, tick int64
	id        uint32
	class     schema.Class
}

// track is what one client has been sent of one slot. Its runs are linked from the newest back.
type track struct {
	last          run
	base          baseline
	waiting       float32
	intervalTicks int32

	ackedTick   int64 // of the newest acknowledged sample, or zero
	flipTick    int64 // when its entity or class changed, or it was shown or hidden
	restTick    int64 // the last snapshot that had nothing to say
	laggingTick int64 // the last tick at which the acknowledged state was over LagTicks out of date
	prunedTick  int64
	_           int64 // fills two cache lines
}

// settle moves a track's baseline up to its newest acknowledged sample.
func (s *Sender) settle(t *track) {
	for r := &t.last; r != nil && r.seq > s.settledSeq; r = r.earlier {
		for i := r.upTo(s.acks.newest, r.seq, r.seqStep) - 1; i >= 0 && r.seqOf(i) > s.settledSeq; i-- {
			if !s.acks.has(r.seqOf(i)) {
				continue
			}
			if r.acked, t.ackedTick = uint8(i+1), max(t.ackedTick, r.tickOf(i)); r.id != 0 {
				t.base = baseline{r.seqOf(i), r.tickOf(i), r.id, r.class}
				return
			}
			break
		}
		if r.seqOf(0) <= s.settledSeq {
			return
		}
	}
}

// record remembers that the datagram being written holds an entry.
func (s *Sender) record(v *viewed, restAge int32) {
	t, next := &s.tracks[v.track], run{seq: s.nextSeq, tick: s.store.tick, count: 1}
	if v.shown {
		next.id, next.class, next.restAge, next.rested = v.id, v.class, restAge, uint8(min(restAge, 1))
	}
	if t.waiting = 0; t.last.extend(&next) {
		return
	}
	if t.last.count > 0 {
		s.pin(&t.last)
		if s.store.tick-t.prunedTick > s.store.KeepTicks/2 {
			s.prune(t)
		}
		next.earlier = s.encoder.newRun(t.last)
	}
	if t.last = next; s.sparse {
		s.pin(&t.last)
	}
}

// pin ends a run.
func (s *Sender) pin(r *run) {
	if r.id != 0 && r.pinned == nil {
		r.pinned = s.encoder.retain(s.store.at(Slot(r.id), r.tick))
	}
}

// prune drops the runs that no view can reach. Of those, it keeps the newest that was acknowledged, which the client
// may still be drawing; the newest of all, so that a client cannot claim an old picture unnoticed; and the baseline.
func (s *Sender) prune(t *track) {
	oldest, anchored := s.store.tick-s.store.KeepTicks, false
	r := &t.last
	t.prunedTick = s.store.tick
	for r != nil && r.tick >= oldest {
		r = r.earlier
	}
	for r != nil && r.earlier != nil {
		anchored = anchored || s.arrived(r)
		if old := r.earlier; !anchored && s.arrived(old) || old.seq >= t.base.seq && old.seqOf(0) <= t.base.seq {
			r = old
		} else {
			r.earlier = s.encoder.dropRun(old)
		}
	}
}

func (s *Sender) arrived(r *run) bool {
	for i := int(r.count); i > int(r.acked); i-- {
		if s.acks.has(r.seqOf(i - 1)) {
			r.acked = uint8(i)
		}
	}
	return r.acked > 0
}

// stateOf returns the state that a run's sample showed, or nil if that is no longer kept.
func (s *Sender) stateOf(r *run, tick int64) *Version {
	switch {
	case r.id == 0:
		return nil
	case r.pinned != nil && (tick == r.tick || r.pinned.tick <= tick):
		return r.pinned
	}
	return s.store.at(Slot(r.id), tick)
}

func (s *Sender) fill(sample *Sample, r *run, index int) {
	sample.Seq, sample.Tick, sample.Class, sample.restAge = r.seqOf(index), r.tickOf(index), r.class, 0
	if sample.Version = s.stateOf(r, sample.Tick); index < int(r.rested) {
		sample.restAge = int32(sample.Tick - r.restTick())
	}
}

func (s *Sender) holds(held Held, r *run, index int) bool {
	seq := r.seqOf(index)
	if held.Covers(seq) {
		return held.Has(seq)
	}
	return index+1 == int(r.acked) || s.acks.has(seq)
}

// Around returns the samples of an entity's slot that a client holding the given datagrams draws a tick from.
func (s *Sender) Around(id uint32, tick int64, held Held) (b Bracket) {
	at, found := s.find(id)
	if !found {
		return b
	}
	last, missed := &s.tracks[s.view[at].track].last, false
	for r := last; r != nil; r = r.earlier {
		before := r.upTo(tick, r.tick, r.tickStep)
		for i := before; i < int(r.count) && r.seqOf(i) <= held.Newest; i++ {
			if s.holds(held, r, i) {
				s.fill(&b.Newer, r, i)
				break
			}
		}
		for i := before - 1; i >= 0; i-- {
			if !s.holds(held, r, i) {
				missed = true
				continue
			}
			if s.fill(&b.Older, r, i); b.Older.Version == nil && r.id != 0 {
				b.SkippedTick = b.Older.Tick // the store has dropped it, so a later one was missed long ago
			} else if missed {
				b.SkippedTick = s.firstChange(last, &b.Older, tick)
			}
			return b
		}
	}
	return b
}

// firstChange returns the tick of the first sample after another, and up to a tick, that shows something else.
func (s *Sender) firstChange(last *run, after *Sample, tick int64) (changeTick int64) {
	for r := last; r != nil && r.tick > after.Tick; r = r.earlier {
		for i := r.upTo(after.Tick, r.tick, r.tickStep); i < r.upTo(tick, r.tick, r.tickStep); i++ {
			if s.stateOf(r, r.tickOf(i)) != after.Version {
				changeTick = r.tickOf(i)
				break
			}
		}
	}
	return changeTick
}

// pinnedAt returns the state at a sample's tick if one of the track's runs has kept it.
func (t *track) pinnedAt(tick int64) *Version {
	for r := &t.last; r != nil && r.tick >= tick; r = r.earlier {
		if r.pinned != nil && r.pinned.tick <= tick {
			return r.pinned
		}
	}
	return nil
}
