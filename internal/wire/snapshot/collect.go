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
	c := s.encoder
	s.settle()
	s.Lagging = s.Lagging[:0]
	c.uncoded = c.uncoded[:0]
	c.essentials = c.essentials[:0]
	busy := s.busy()
	due := slices.Grow(c.due[:0], len(busy))[:len(busy)]
	count := 0
	ended := false
	run := steadyRun{tracks: s.tracks, heads: s.store.heads, newestAck: s.acks.newest, baseSeq: noRollSeq}
	for len(busy) > 0 {
		taken := s.takeSteady(busy, due[count:], &run)
		count += taken
		busy = busy[taken:]
		if len(busy) == 0 {
			break
		}
		w := busy[0]
		busy = busy[1:]
		if t := &s.tracks[w.track]; s.review(w, t) {
			s.prepare(&due[count], w, t)
			count++
		} else if !t.watched {
			w.ended = true
			ended = true
		}
	}
	if ended {
		s.watched = slices.DeleteFunc(s.watched, func(w watched) bool { return w.ended })
	}
	s.sentTick = s.store.tick
	c.due = due[:count]
	s.codeUnshared()
	return c.due
}

// busy returns the tracks that may have something to say.
func (s *Sender) busy() []*watched {
	busy := slices.Grow(s.encoder.busy[:0], len(s.watched))[:len(s.watched)]
	s.encoder.busy = busy
	heads := s.store.heads
	sentTick := s.sentTick
	count := 0
	all := s.watched
	for i := range all {
		if w := &all[i]; !w.idle || heads[w.slot].changed[w.class%schema.ClassCount] > sentTick {
			busy[count] = w
			count++
		}
	}
	return busy[:count]
}

// takeSteady makes entries for as many of some tracks as are steady, from the first on, and returns that number. Most
// are: their entities keep moving, nothing of theirs is lost, and another sender has had their deltas coded. It does
// just what review and prepare would.
func (s *Sender) takeSteady(busy []*watched, due []dueEntry, run *steadyRun) int {
	due = due[:len(busy)]
	for i, w := range busy {
		t := &run.tracks[w.track]
		steady := t.trackFlags == trackFlags{shown: true} && t.lastSeq > run.newestAck && t.intervalTicks <= 1 && !w.idle
		if !steady {
			return i
		}
		if t.baseSeq != run.baseSeq || w.class != run.class {
			if !s.startRun(run, t) {
				return i
			}
		}
		h := &run.heads[w.slot]
		bits := &run.table[w.slot]
		if t.restTick > run.baseTick || h.id != t.id || h.changed[w.class%schema.ClassCount] <= run.baseTick || bits.span.Len == 0 {
			return i
		}
		t.waiting += t.priority
		entry := &due[i]
		entry.sentEntry = sentEntry{w.track, uint16(w.class)}
		entry.slot = w.slot
		entry.datagram = deferred
		entry.priority = t.waiting
		entry.baseSeq = t.baseSeq
		entry.bits = *bits
	}
	return len(busy)
}

// steadyRun is what neighbouring steady tracks mostly have in common.
type steadyRun struct {
	tracks    []track
	heads     []head
	newestAck int64

	baseSeq, baseTick int64
	class             schema.Class
	table             []codedBits // by slot, of that class and that age
}

// startRun makes a run that of a track, if the track's baseline is recent.
func (s *Sender) startRun(run *steadyRun, t *track) bool {
	ageTicks := s.store.tick - t.ackedTick
	table := s.encoder.tables[t.class%schema.ClassCount]
	if t.baseSeq == 0 || ageTicks > s.LagTicks || ageTicks >= int64(s.encoder.ages) || table == nil {
		return false
	}
	run.baseSeq = t.baseSeq
	run.baseTick = t.ackedTick
	run.class = t.class
	run.table = table[int(ageTicks)*s.encoder.slots:]
	return true
}

// review reports whether a track has something to say.
func (s *Sender) review(w *watched, t *track) (due bool) {
	tick := s.store.tick
	h := &s.store.heads[w.slot]
	s.wake(w, t)
	if t.shown && h.id != t.id {
		s.hide(w.track)
	}
	changedTick := t.flipTick
	if t.shown {
		changedTick = max(changedTick, h.changed[t.class%schema.ClassCount])
	}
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
		s.encoder.essentials = append(s.encoder.essentials, entry)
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
	if t.class == schema.Owner && entry.baseSeq != 0 && s.store.isStill(w.slot, t.class, fromTick) {
		entry.bits = unchangedBits
	} else if shared := s.encoder.shared(w.slot, t.class, entry.ageTicks); shared != nil && shared.span.Len != 0 {
		entry.bits = *shared
	} else {
		s.encoder.uncoded = append(s.encoder.uncoded, entry)
	}
}

// codeUnshared codes the entries that have no bits yet, and bounds the essential ones.
func (s *Sender) codeUnshared() {
	c := s.encoder
	s.store.prefetchStates(c.uncoded)
	for _, entry := range c.uncoded {
		c.code(entry, &s.histories[entry.track].anchor)
	}

	urgentBits := 0
	for _, entry := range c.essentials {
		if entry.class() == schema.Owner {
			continue
		}
		urgentBits += int(entry.bits.span.Len)
		if urgentBits > maxUrgentBits {
			entry.datagram = deferred
			entry.priority = math.MaxFloat32
		}
	}

	dueBits := 0
	for i := range c.due {
		dueBits += int(c.due[i].bits.span.Len)
	}
	c.mostBits = dueBits + len(c.due)*entryOverheadBits
}
