package snapshot

import "github.com/hindsight/hindsight/internal/wire/schema"

// Around returns the samples of an entity's slot that a client holding the given datagrams draws a tick from.
func (s *Sender) Around(id uint32, tick int64, held Held) (b Bracket) {
	number := s.numberOf(id)
	if number == 0 {
		return b
	}
	lastSeq := s.tracks[number].lastSeq
	after := s.log.firstAfter(tick)
	for seq := after; seq <= min(lastSeq, held.Newest); seq++ {
		if !s.holds(held, seq) {
			continue
		}
		if entry, found := s.entryIn(seq, number); found {
			b.Newer = s.sampleOf(seq, entry)
			break
		}
	}

	var missedSeq int64 // the oldest sample so far that is not held
	for seq := min(after-1, lastSeq); seq >= s.log.firstSeq; seq-- {
		entry, found := s.entryIn(seq, number)
		if !found {
			continue
		}
		if !s.holds(held, seq) {
			missedSeq = seq
			continue
		}
		b.Older = s.sampleOf(seq, entry)
		if b.Older.Version == nil && !entry.gone() {
			b.SkippedTick = b.Older.Tick // the store has dropped it, so a later one was missed long ago
		} else if missedSeq != 0 {
			b.SkippedTick = s.firstChange(b.Older, number, missedSeq, after)
		}
		return b
	}

	switch a := &s.histories[number].anchor; {
	case a.seq == 0:
		if missedSeq != 0 && s.acks.has(missedSeq) { // the client has said both
			b.SkippedTick = s.log.tickOf(missedSeq)
		}
	case a.tick > tick || held.Covers(a.seq) && !held.Has(a.seq) || a.pinned == nil && !a.entry.gone():
		b.SkippedTick = min(a.tick, tick) // the picture is older than anything that is kept
	default:
		b.Older = a.sample()
		b.SkippedTick = a.missedTick
		if b.SkippedTick == 0 && missedSeq != 0 {
			b.SkippedTick = s.firstChange(b.Older, number, missedSeq, after)
		}
	}
	return b
}

func (s *Sender) holds(held Held, seq int64) bool {
	if held.Covers(seq) {
		return held.Has(seq)
	}
	return s.acks.has(seq)
}

// entryIn looks for a track's entry in a datagram of the log.
func (s *Sender) entryIn(seq int64, number trackNumber) (entry sentEntry, found bool) {
	entries := s.log.entriesOf(seq)
	const fewEntries = 32 // which are quicker to go through than to halve
	slot := Slot(s.tracks[number].id)
	for len(entries) > fewEntries {
		if middle := len(entries) / 2; Slot(s.tracks[entries[middle].track].id) > slot {
			entries = entries[:middle]
		} else {
			entries = entries[middle:]
		}
	}
	for _, entry := range entries {
		if entry.track == number {
			return entry, true
		}
	}
	return entry, false
}

// sampleOf returns an entry of the log. Its Version is also nil if the store has dropped that.
func (s *Sender) sampleOf(seq int64, entry sentEntry) Sample {
	sample := Sample{Seq: seq, Tick: s.log.tickOf(seq), Class: entry.class(), restAge: entry.restAge()}
	if !entry.gone() {
		sample.Version = s.store.seenAt(Slot(s.tracks[entry.track].id), sample.Tick, sample.Class)
	}
	return sample
}

func (a *anchor) sample() Sample {
	sample := Sample{Seq: a.seq, Tick: a.tick, Class: a.entry.class(), restAge: a.entry.restAge()}
	if !a.entry.gone() {
		sample.Version = a.pinned
	}
	return sample
}

// firstChange returns the tick of a track's first entry, in some datagrams, that shows something else than a sample.
func (s *Sender) firstChange(from Sample, number trackNumber, firstSeq, endSeq int64) (tick int64) {
	for seq := firstSeq; seq < endSeq; seq++ {
		if entry, found := s.entryIn(seq, number); found && s.changes(from, seq, entry) {
			return s.log.tickOf(seq)
		}
	}
	return 0
}

// changes reports whether a client could tell an entry of the log from a sample.
func (s *Sender) changes(from Sample, seq int64, entry sentEntry) bool {
	if entry.gone() {
		return from.Version != nil
	}
	to := s.sampleOf(seq, entry)
	if from.Version == nil || !to.Shows(from.Version.ID) || from.Class != to.Class {
		return true
	}
	classes, _ := s.store.Schema.Changes(&from.Version.Record, &to.Version.Record, schema.Every)
	return classes.Has(to.Class)
}
