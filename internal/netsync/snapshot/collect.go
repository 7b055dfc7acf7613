package snapshot

import (
	"math"

	"github.com/hindsight/hindsight/internal/netsync/schema"
)

// Essential entries other than the client's own take at most this; the rest lead the following datagrams.
const maxUrgentBits = 400 * 8

// collect settles every track, forgets the finished ones, and codes an entry for each that is due.
func (s *Sender) collect() []dueEntry {
	store, kept, urgentBits := s.store, 0, 0
	due := s.encoder.due[:0]
	s.Lagging = s.Lagging[:0]
	s.prefetch()
	for i := range s.view {
		v := &s.view[i]
		h := &store.heads[Slot(v.id)]
		if v.shown && h.id != v.id {
			s.hide(v)
		}
		if v.idleTick != 0 && !v.shown && s.forgettable(v, h) || v.idleTick == 0 && !v.shown && v.track.last.count == 0 {
			s.forget(v.track)
			continue
		}
		if kept != i {
			s.view[kept], s.slots[kept] = *v, s.slots[i]
			v = &s.view[kept]
		}
		if (v.idleTick == 0 || v.shown && h.changed[v.Class] > v.idleTick) && s.review(v, h) {
			due = append(due, dueEntry{place: int32(kept)})
			entry := &due[len(due)-1]
			if s.code(v, entry); entry.datagram == essential && v.Class != schema.Owner {
				if urgentBits += int(entry.bits.Len); urgentBits > maxUrgentBits {
					entry.datagram, entry.priority = deferred, math.MaxFloat32
				}
			}
		}
		kept++
	}
	s.view, s.slots, s.encoder.due = s.view[:kept], s.slots[:kept], due
	s.settledSeq, s.sentTick, s.sparse = s.acks.newest, store.tick, store.tick-s.sentTick > maxRunStep
	return due
}

// prefetch touches the tracks that collect is about to read. In a loop of their own these loads do not wait for each
// other, and with many clients they all miss the cache.
func (s *Sender) prefetch() {
	var sum int64
	for i := range s.view {
		if v := &s.view[i]; v.idleTick == 0 {
			sum += v.track.last.seq + v.track.laggingTick
		}
	}
	s.encoder.warmth = sum
}

// review brings a track up to date with the acknowledgements, and reports whether it has something to say.
func (s *Sender) review(v *viewed, h *head) (due bool) {
	t, tick := v.track, s.store.tick
	s.wake(v)
	s.settle(t)
	changedTick, knownTick := t.flipTick, max(t.restTick, t.ackedTick)
	if v.shown {
		changedTick = max(changedTick, h.changed[v.Class])
	}
	upToDate := t.ackedTick != 0 && knownTick >= changedTick
	if !upToDate && t.ackedTick != 0 && tick-knownTick > s.LagTicks {
		t.laggingTick = tick
	}
	lagging := tick-t.laggingTick <= s.store.KeepTicks
	if lagging {
		s.Lagging = append(s.Lagging, v.id)
	}
	if t.last.tick != s.sentTick {
		s.pin(&t.last)
	}
	if !upToDate || v.shown && v.Class == schema.Owner {
		return tick-t.last.tick >= int64(v.IntervalTicks)
	}
	if t.restTick = tick; !lagging && t.last.seq <= s.acks.newest {
		s.pin(&t.last)
		v.idleTick = tick
	}
	return false
}

// forgettable reports whether a hidden entity can no longer be drawn, nor come back as a delta.
func (s *Sender) forgettable(v *viewed, h *head) bool {
	age := s.store.tick - v.idleTick
	return age > s.store.KeepTicks && (h.id != v.id || age > hiddenBaselineSeconds*int64(s.store.TickRate))
}

func (s *Sender) forget(t *track) {
	s.encoder.release(t.last.pinned)
	for r := t.last.earlier; r != nil; {
		r = s.encoder.dropRun(r)
	}
	*t = track{}
	s.spare = append(s.spare, t)
}

// code writes an entity's change since its baseline. One that comes back into view soon still has that, so that
// its return costs a delta rather than the whole entity.
func (s *Sender) code(v *viewed, entry *dueEntry) {
	t, tick := v.track, s.store.tick
	t.waiting += v.Priority
	if entry.priority, entry.datagram = t.waiting, deferred; v.Essential {
		entry.datagram = essential
	}
	if !v.shown {
		return
	}
	fromTick := t.ackedTick
	if t.restTick > fromTick && t.restTick >= t.flipTick {
		entry.restAge = int32(tick - t.restTick)
	}
	wasHidden := t.base.tick != t.ackedTick
	if t.base.id == v.id && t.base.class == v.Class && (!wasHidden || tick-t.base.tick < hiddenBaselineSeconds*int64(s.store.TickRate)) {
		if fromTick = t.base.tick; entry.restAge != 0 {
			fromTick = t.restTick
		}
		var coded bool
		if entry.bits, coded = s.encoder.delta(v, t.base.tick, tick-fromTick); coded {
			entry.baseSeq = t.base.seq
			return
		}
	}
	entry.bits, _ = s.encoder.delta(v, 0, 0)
}
