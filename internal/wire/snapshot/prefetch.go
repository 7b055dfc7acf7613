package snapshot

import "github.com/hindsight/hindsight/internal/plumbing/prefetch"

// Prefetch asks for the lists that Send reads first.
func (s *Sender) Prefetch() {
	prefetch.Slice(s.shown)
	prefetch.Slice(s.watched)
	prefetch.Slice(s.events.items[:min(len(s.events.items)+4, cap(s.events.items))])
	if s.acks.newest >= s.log.firstSeq {
		prefetch.Slice(s.log.datagrams.items[s.acks.newest-s.log.firstSeq:])
	}
}

// prefetchStates asks for the states that some entries are coded from, one link of the chain at a time.
func (s *Store) prefetchStates(entries []*dueEntry) {
	for _, entry := range entries {
		prefetch.Value(&s.entities[entry.slot])
	}
	for _, entry := range entries {
		prefetch.Slice(s.entities[entry.slot].recent(entry.ageTicks))
	}
	for _, entry := range entries {
		recent := s.entities[entry.slot].recent(entry.ageTicks)
		recent[0].version.prefetch()
		recent[len(recent)-1].version.prefetch()
	}
}

// recent returns the states since a baseline of some age, supposing that each tick has made one.
func (e *stored) recent(ageTicks int32) []pastState {
	return e.past[max(len(e.past)-1-int(min(ageTicks, quickStates)), 0):]
}

// Prefetch asks for what Put reads of some entities.
func (s *Store) Prefetch(ids []uint32) {
	for _, id := range ids {
		if Slot(id) < len(s.entities) {
			prefetch.Value(&s.heads[Slot(id)])
			prefetch.Value(&s.entities[Slot(id)])
		}
	}
	for _, id := range ids {
		if s.Holds(id) {
			past := s.entities[Slot(id)].past
			prefetch.Slice(past[len(past)-1 : min(len(past)+1, cap(past))])
			prefetch.Value(&past[0])
		}
	}
	for _, id := range ids {
		s.Current(id).prefetch()
	}
}
