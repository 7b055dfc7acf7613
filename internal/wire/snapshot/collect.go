package snapshot

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/internal/wire/schema"
)

// Essential entries other than the client's own take at most this; the rest lead the following datagrams.
const maxUrgentBits = 400 * 8

// lostPriorityFactor hurries the repeat of a lost entry. Until that arrives, the client's claim to lack it grows
// older, and one that is too old is not believed.
const lostPriorityFactor = 16

// settle moves the tracks' baselines up to the newest acknowledged datagrams.
func (s *Sender) settle() {
	tracks := s.tracks
	for seq := max(s.settledSeq+1, s.log.firstSeq); seq <= s.acks.newest; seq++ {
		if !s.acks.has(seq) {
			continue
		}
		tick := s.log.tickOf(seq)
		for _, entry := range s.log.entriesOf(seq) {
			t := &tracks[entry.track]
			switch {
			case entry.gone():
				if !t.goneSinceBase {
					t.goneSinceBase = true
					s.histories[entry.track].baseTick = t.ackedTick
				}
			case tick > t.flipTick || seq >= s.histories[entry.track].tenantSeq:
				t.baseSeq = seq
				t.goneSinceBase = false
			}
			t.ackedTick = tick
		}
	}
	s.settledSeq = s.acks.newest
}

// collect returns a coded entry for each track that has something to say, by slot.
func (s *Sender) collect() []dueEntry {
	s.settle()
	s.Lagging = s.Lagging[:0]
	due := slices.Grow(s.encoder.due[:0], len(s.watched))
	heads := s.store.heads
	tracks := s.tracks
	ended := false
	for i := range s.watched {
		w := &s.watched[i]
		h := &heads[w.slot]
		changedTick := h.changed[w.class%schema.ClassCount]
		if w.idle && changedTick <= s.sentTick {
			continue
		}
		t := &tracks[w.track]
		s.wake(w, t)
		if t.shown && h.id != t.id {
			s.hide(w.track)
		}
		if !t.shown {
			changedTick = 0
		}
		// Most entities have moved since a sample that has just been acknowledged.
		steady := changedTick > t.ackedTick && changedTick > t.restTick && s.store.tick-t.ackedTick <= s.LagTicks
		if steady && !t.lagging && t.intervalTicks <= 1 || s.review(w, t, max(changedTick, t.flipTick)) {
			due = due[:len(due)+1]
			s.prepare(&due[len(due)-1], w, t)
		} else if !t.watched {
			ended = true
		}
	}
	if ended {
		s.watched = slices.DeleteFunc(s.watched, func(w watched) bool { return w.idle && !tracks[w.track].watched })
	}
	s.sentTick = s.store.tick
	s.encoder.due = due
	s.codeUnshared(due)
	return due
}

// review reports whether a track has something to say, given when it last changed.
func (s *Sender) review(w *watched, t *track, changedTick int64) (due bool) {
	tick := s.store.tick
	knownTick := max(t.restTick, t.ackedTick)
	neverHeardOf := !t.shown && t.lastSeq == 0
	upToDate := neverHeardOf || t.ackedTick != 0 && knownTick >= changedTick
	if !upToDate && t.ackedTick != 0 && tick-knownTick > s.LagTicks {
		s.histories[w.track].laggingTick = tick
		t.lagging = true
	}
	if t.lagging {
		t.lagging = tick-s.histories[w.track].laggingTick <= s.store.KeepTicks
		s.Lagging = append(s.Lagging, t.id)
	}
	if !upToDate || t.shown && t.class == schema.Owner {
		return t.intervalTicks <= 1 || tick-s.histories[w.track].sentTick >= int64(t.intervalTicks)
	}
	t.restTick = tick
	w.idle = !t.lagging
	t.watched = t.shown || t.lagging
	return false
}

// prepare makes a track's entry. If no other sender has had its delta coded, it is left for codeUnshared.
func (s *Sender) prepare(entry *dueEntry, w *watched, t *track) {
	tick := s.store.tick
	t.waiting += t.priority
	if lastWasLost := t.lastSeq <= s.acks.newest && t.lastSeq != 0 && !s.acks.has(t.lastSeq); lastWasLost {
		t.waiting += float32(lostPriorityFactor * t.priority)
	}
	*entry = dueEntry{sentEntry: sentEntry{w.track, uint16(t.class)}, slot: w.slot, priority: t.waiting, datagram: deferred}
	if t.essential {
		entry.datagram = essential
	}
	if !t.shown {
		entry.detail = goneBit
		return
	}

	fromTick := t.ackedTick
	if t.goneSinceBase {
		fromTick = s.histories[w.track].baseTick
	}
	// One that comes back into view soon still has its baseline, so that its return costs a delta.
	if !t.goneSinceBase || tick-fromTick < hiddenBaselineSeconds*int64(s.store.TickRate) {
		entry.baseSeq = t.baseSeq
	}
	if t.restTick > t.ackedTick && t.ackedTick != 0 && t.restTick >= t.flipTick && tick-t.restTick <= maxRestAge {
		entry.detail |= uint16(tick-t.restTick) << restAgeShift
		fromTick = t.restTick // its state then was the baseline's, as far as this class can tell
	}
	if entry.baseSeq != 0 {
		entry.ageTicks = int32(min(tick-fromTick, math.MaxInt32))
	}
	if shared := s.encoder.shared(w.slot, t.class, entry.ageTicks); shared != nil {
		entry.bits = *shared
	}
}

// codeUnshared codes the entries that have no bits yet, and bounds the essential ones.
func (s *Sender) codeUnshared(due []dueEntry) {
	c := s.encoder
	uncoded := c.uncoded[:0]
	for i := range due {
		if entry := &due[i]; entry.bits.span.Len == 0 && !entry.gone() {
			uncoded = append(uncoded, entry)
		}
	}
	c.uncoded = uncoded
	s.store.prefetchStates(uncoded)
	for _, entry := range uncoded {
		c.code(entry, &s.histories[entry.track].anchor)
	}

	c.dueBits = 0
	c.largestDueBits = 0
	urgentBits := 0
	for i := range due {
		entry := &due[i]
		size := int(entry.bits.span.Len)
		c.dueBits += size
		c.largestDueBits = max(c.largestDueBits, size)
		if entry.datagram == essential && entry.class() != schema.Owner {
			urgentBits += size
			if urgentBits > maxUrgentBits {
				entry.datagram = deferred
				entry.priority = math.MaxFloat32
			}
		}
	}
}
