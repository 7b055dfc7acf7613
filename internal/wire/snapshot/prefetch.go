package snapshot

import "github.com/hindsight/hindsight/internal/plumbing/prefetch"

// Prefetch asks for the lists that Send reads first.
func (s *Sender) Prefetch() {
	prefetch.Slice(s.slots)
	prefetch.Slice(s.view)
	prefetch.Slice(s.events.items[:min(len(s.events.items)+4, cap(s.events.items))])
	prefetch.Slice(s.ticks[uint64(s.acks.newest)%(maxRollAge+1):][:1])
}

// prefetchTracks asks for some tracks and for the states that they are coded from, one link of the chain at a time.
func (s *Sender) prefetchTracks(places []int32) {
	c := s.encoder
	entities := s.store.entities
	uncoded := c.uncoded[:0]
	for _, place := range places {
		v := &s.view[place]
		prefetch.Value(&s.tracks[v.track])
		if at := c.newest[Slot(v.id)]; at != 0 {
			prefetch.Value(&c.coded[at-1])
		} else if v.shown {
			uncoded = append(uncoded, &entities[Slot(v.id)])
			prefetch.Value(&entities[Slot(v.id)])
		}
	}
	ageTicks := int(min(s.store.tick-s.ticks[uint64(s.acks.newest)%(maxRollAge+1)], maxRunStep))
	for _, e := range uncoded {
		prefetch.Slice(e.past[max(len(e.past)-1-ageTicks, 0):])
	}
	for _, place := range places {
		if last := &s.tracks[s.view[place].track].last; last.firstSeq() > s.settledSeq {
			prefetch.Value(last.earlier)
		}
	}
	for _, e := range uncoded {
		e.past[len(e.past)-1].version.prefetch()
		e.past[max(len(e.past)-1-ageTicks, 0)].version.prefetch()
	}
	c.uncoded = uncoded
}

// prefetchRuns asks for every run of some tracks.
func (c *Encoder) prefetchRuns(tracks []*track) {
	runs := c.runs[:0]
	for _, t := range tracks {
		runs = append(runs, &t.last)
	}
	for i := 0; i < len(runs); i++ {
		if earlier := runs[i].earlier; earlier != nil {
			prefetch.Value(earlier)
			runs = append(runs, earlier)
		}
	}
	c.runs = runs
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
