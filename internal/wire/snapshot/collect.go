package snapshot

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/internal/wire/schema"
)

// Essential entries other than the client's own take at most this; the rest lead the following datagrams.
const maxUrgentBits = 400 * 8

// collect settles every track that is not idle, and codes an entry for each that is due.
func (s *Sender) collect() []dueEntry {
	tick := s.store.tick
	due := s.encoder.due[:0]
	urgentBits := 0
	if tick-s.sweptTick >= sweepTicks {
		s.sweep()
	}
	s.Lagging = s.Lagging[:0]
	for _, place := range s.busy() {
		v := &s.view[place]
		if !s.review(v, &s.store.heads[Slot(v.id)]) {
			continue
		}
		due = append(due, dueEntry{})
		entry := &due[len(due)-1]
		entry.place = place
		s.code(v, entry)
		if entry.datagram == essential && v.class != schema.Owner {
			urgentBits += int(entry.bits.Len)
			if urgentBits > maxUrgentBits {
				entry.datagram = deferred
				entry.priority = math.MaxFloat32
			}
		}
	}
	s.settledSeq, s.sentTick, s.sparse, s.encoder.due = s.acks.newest, tick, tick-s.sentTick > maxRunStep, due
	return due
}

// busy returns the places of the tracks to review.
func (s *Sender) busy() []int32 {
	places := s.encoder.order[:0]
	for i := range s.view {
		v := &s.view[i]
		if v.idle {
			if !v.shown {
				continue
			}
			if h := &s.store.heads[Slot(v.id)]; h.id == v.id && h.changed[v.class] <= s.sentTick {
				continue
			}
		}
		places = append(places, int32(i))
	}
	s.prefetchTracks(places)
	s.encoder.order = places
	return places
}

// sweepTicks is how often a sender looks for tracks to forget.
const sweepTicks = 32

// sweep forgets the hidden entities that can no longer be drawn, nor come back as a delta.
func (s *Sender) sweep() {
	tick := s.store.tick
	s.view = slices.DeleteFunc(s.view, func(v viewed) bool {
		if v.shown || !v.idle {
			return false
		}
		t := &s.tracks[v.track]
		age := tick - t.last.tick
		if age <= s.store.KeepTicks || s.store.Holds(v.id) && age <= hiddenBaselineSeconds*int64(s.store.TickRate) {
			return false
		}
		s.encoder.release(t.last.pinned)
		for r := t.last.earlier; r != nil; {
			r = s.encoder.dropRun(r)
		}
		*t, s.spare = track{}, append(s.spare, v.track)
		s.slots[Slot(v.id)/64].tracked &^= slotBit(v.id)
		return true
	})
	s.sweptTick = tick - (tick+s.firstSeq)%sweepTicks // senders take turns
	s.countTracks()
}

// review brings a track up to date with the acknowledgements, and reports whether it has something to say.
func (s *Sender) review(v *viewed, h *head) (due bool) {
	t := &s.tracks[v.track]
	tick := s.store.tick
	s.wake(v)
	if v.shown && h.id != v.id {
		s.hide(v)
	}
	if !v.shown && t.last.count == 0 { // the client never heard of it
		v.idle = true
		return false
	}
	s.settle(t)
	v.baseSeq = uint32(t.base.seq)
	changedTick := t.flipTick
	knownTick := max(t.restTick, t.ackedTick)
	if v.shown {
		changedTick = max(changedTick, h.changed[v.class])
	}
	upToDate := t.ackedTick != 0 && knownTick >= changedTick
	if !upToDate && t.ackedTick != 0 && tick-knownTick > s.LagTicks {
		t.laggingTick = tick
	}
	lagging := tick-t.laggingTick <= s.store.KeepTicks
	if lagging {
		s.Lagging = append(s.Lagging, v.id)
	}
	if tick-t.last.tick > maxRunStep {
		s.pin(&t.last)
	}
	// A rest must end on a sample that arrived, as only a run's last is pinned.
	if !upToDate || v.shown && (s.lastLost(t) || v.class == schema.Owner) {
		return !v.limited || tick-t.last.tick >= int64(t.intervalTicks)
	}
	t.restTick = tick
	if !lagging && t.last.seq <= s.acks.newest {
		s.pin(&t.last)
		v.idle = true
	}
	return false
}

func (s *Sender) lastLost(t *track) bool {
	return t.last.seq <= s.acks.newest && t.ackedTick < t.last.tick
}

// lostPriorityFactor hurries the repeat of a lost entry. Until that arrives, the client's claim to lack it grows
// older, and one that is too old is not believed.
const lostPriorityFactor = 16

// code writes an entity's change since its baseline. One that comes back into view soon still has that, so that
// its return costs a delta rather than the whole entity.
func (s *Sender) code(v *viewed, entry *dueEntry) {
	t := &s.tracks[v.track]
	tick := s.store.tick
	t.waiting += v.priority
	if s.lastLost(t) {
		t.waiting += float32(lostPriorityFactor * v.priority)
	}
	entry.priority = t.waiting
	entry.datagram = deferred
	if v.essential {
		entry.datagram = essential
	}
	if !v.shown {
		return
	}
	if t.ackedTick != 0 && t.restTick > t.ackedTick && t.restTick >= t.flipTick {
		entry.restAge = int32(tick - t.restTick)
	}
	wasHidden := t.base.tick != t.ackedTick
	if t.base.id == v.id && t.base.class == v.class && (!wasHidden || tick-t.base.tick < hiddenBaselineSeconds*int64(s.store.TickRate)) {
		fromTick := t.base.tick
		if entry.restAge != 0 {
			fromTick = t.restTick
		}
		var coded bool
		entry.bits, coded = s.encoder.delta(v, t, t.base.tick, tick-fromTick)
		if coded {
			entry.baseSeq = t.base.seq
			return
		}
	}
	entry.bits, _ = s.encoder.delta(v, t, 0, 0)
}
