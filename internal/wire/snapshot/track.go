package snapshot

import "github.com/hindsight/hindsight/internal/wire/schema"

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
}

// settle moves a track's baseline up to its newest acknowledged sample.
func (s *Sender) settle(t *track) {
	for r := &t.last; r != nil && r.seq > s.settledSeq; r = r.earlier {
		for i := r.seqs.atLeast(r.seq-s.acks.newest) - 1; i >= 0; i-- {
			seq := r.seqOf(i)
			if seq <= s.settledSeq {
				return
			} else if !s.acks.has(seq) {
				continue
			}
			tick := r.tickOf(i)
			r.acked = uint8(i + 1)
			t.ackedTick = max(t.ackedTick, tick)
			if r.id != 0 {
				t.base = baseline{seq, tick, r.id, r.class}
				return
			}
			break
		}
		if r.firstSeq() <= s.settledSeq {
			return
		}
	}
}

// record remembers that the datagram being written holds an entry.
func (s *Sender) record(v *viewed, restAge int32) {
	t := &s.tracks[v.track]
	id := v.id
	class := v.class
	if !v.shown {
		id = 0
		class = 0
		restAge = 0
	}
	t.waiting = 0
	if t.last.extend(s.nextSeq, s.store.tick, id, class, restAge) {
		return
	}
	next := run{seq: s.nextSeq, tick: s.store.tick, seqs: 1, ticks: 1, count: 1, id: id, class: class, restAge: restAge, rested: uint8(min(restAge, 1))}
	if t.last.count > 0 {
		s.pin(&t.last)
		if turn, period := int64(v.track), s.store.KeepTicks; (s.store.tick+turn)/period != (t.last.firstTick()+turn)/period {
			s.encoder.unpruned = append(s.encoder.unpruned, t)
		}
		next.earlier = s.encoder.newRun(t.last)
	}
	t.last = next
	if s.sparse {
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
	oldest := s.store.tick - s.store.KeepTicks
	anchored := false
	r := &t.last
	for r != nil && r.tick >= oldest {
		r = r.earlier
	}
	for r != nil && r.earlier != nil {
		anchored = anchored || s.arrived(r)
		if old := r.earlier; !anchored && s.arrived(old) || old.seq >= t.base.seq && old.firstSeq() <= t.base.seq {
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
	sample.Version = s.stateOf(r, sample.Tick)
	if index < int(r.rested) {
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
	last := &s.tracks[s.view[at].track].last
	missed := false
	for r := last; r != nil; r = r.earlier {
		before := r.upToTick(tick)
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
			s.fill(&b.Older, r, i)
			if b.Older.Version == nil && r.id != 0 {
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
		for i := r.upToTick(after.Tick); i < r.upToTick(tick); i++ {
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
