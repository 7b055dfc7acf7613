package snapshot

const (
	// retireEveryTicks is how often a sender drops the datagrams that no view can reach.
	retireEveryTicks = 8
	// overlapTicks of those stay in the log. An entity that one of them brought needs no anchor, and most are such.
	overlapTicks = 4
	// storeMarginTicks is how long a store keeps states beyond KeepTicks, for senders to pin.
	storeMarginTicks = retireEveryTicks + overlapTicks + 2
	// ackWaitSeconds is how long a datagram stays beyond KeepTicks, if no later one has been acknowledged either.
	ackWaitSeconds = 3
	// sweepEveryTicks is how often a sender looks for tracks to forget.
	sweepEveryTicks = 32
)

// Retire drops old datagrams from the log, and keeps as anchors the samples that a client may still draw. Call it in
// every tick, with or without a Send: the store does not keep their states for long.
func (s *Sender) Retire(encoder *Encoder) {
	if s.store.tick >= s.retireTick {
		s.retire(encoder)
	}
}

func (s *Sender) retire(encoder *Encoder) {
	tick := s.store.tick
	s.retireTick = tick + retireEveryTicks - (tick+s.firstSeq)%retireEveryTicks // senders take turns
	s.settle()

	horizon := tick - s.store.KeepTicks
	known := max(s.acks.newest+1, s.log.firstAfter(horizon-ackWaitSeconds*int64(s.store.TickRate)))
	if end := min(s.log.firstAfter(horizon-overlapTicks), known); end > s.log.firstSeq {
		s.anchorArrived(encoder, end, s.log.firstAfter(horizon))
		s.noteLost(end)
		s.log.dropBefore(end)
	}
	if tick-s.sweptTick >= sweepEveryTicks {
		s.sweptTick = tick
		s.sweep(encoder)
	}
}

// anchorArrived makes anchors of the samples before the datagram end, but for those that a later one replaces in every
// view. The datagrams from horizonSeq on can replace none.
func (s *Sender) anchorArrived(encoder *Encoder, end, horizonSeq int64) {
	encoder.replaced = append(encoder.replaced[:0], make([]bool, len(s.tracks))...)
	replaced := encoder.replaced
	for seq := horizonSeq - 1; seq >= s.log.firstSeq; seq-- {
		if !s.acks.has(seq) {
			continue
		}
		for _, entry := range s.log.entriesOf(seq) {
			if replaced[entry.track] {
				continue
			}
			replaced[entry.track] = !entry.gone() // the state before may still be a baseline
			if seq < end {
				s.anchor(encoder, seq, entry)
			}
		}
	}
}

func (s *Sender) anchor(encoder *Encoder, seq int64, entry sentEntry) {
	a := &s.histories[entry.track].anchor
	if !entry.gone() {
		encoder.release(a.pinned)
		a.pinned = encoder.retain(s.sampleOf(seq, entry).Version)
		a.pinnedSeq = seq
	}
	if seq > a.seq {
		a.seq = seq
		a.tick = s.log.tickOf(seq)
		a.entry = entry
		a.missedTick = 0
	}
}

// noteLost remembers what the lost datagrams before one would have changed, so that a client cannot claim an old
// picture unnoticed.
func (s *Sender) noteLost(end int64) {
	for seq := s.log.firstSeq; seq < end; seq++ {
		if s.acks.has(seq) {
			continue
		}
		for _, entry := range s.log.entriesOf(seq) {
			a := &s.histories[entry.track].anchor
			if a.seq != 0 && a.seq < seq && a.missedTick == 0 && s.changes(a.sample(), seq, entry) {
				a.missedTick = s.log.tickOf(seq)
			}
		}
	}
}

// sweep forgets the hidden entities that can no longer be drawn, nor come back as a delta.
func (s *Sender) sweep(encoder *Encoder) {
	baselineFrom := s.store.tick - hiddenBaselineSeconds*int64(s.store.TickRate)
	for number := range s.tracks {
		t := &s.tracks[number]
		if t.id == 0 || t.watched || t.lastSeq >= s.log.firstSeq || t.ackedTick >= baselineFrom && s.store.Holds(t.id) {
			continue
		}
		encoder.release(s.histories[number].anchor.pinned)
		s.numbers[Slot(t.id)] = 0
		s.spare = append(s.spare, trackNumber(number))
		s.histories[number] = trackHistory{}
		*t = track{}
	}
}
