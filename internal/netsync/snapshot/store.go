package snapshot

import (
	"math/bits"
	"slices"

	"github.com/hindsight/hindsight/internal/netsync/schema"
)

// Format is what both ends must agree on.
type Format struct {
	Schema   *schema.Schema
	Events   []*schema.Type
	TickRate int
	// KeepTicks is how far back a view may look.
	KeepTicks int64
}

// elapsedSeconds is the span that a delta is extrapolated over. Beyond a second, a rate predicts nothing.
func (f *Format) elapsedSeconds(ticks int64) float64 {
	if ticks <= 0 || ticks > int64(f.TickRate) {
		return 0
	}
	return float64(ticks) / float64(f.TickRate)
}

// Store holds the recent states of every entity, and the deltas between them, for all senders to share.
type Store struct {
	Format
	tick     int64
	entities []stored
	heads    []head // by slot, like entities
	pool     pool

	events    []*CodedEvent // a ring that grows to hold a second of them
	nextEvent int
}

// head is what every sender reads of every entity that it tracks, kept apart so that it stays in the cache.
type head struct {
	id      uint32
	changed [schema.ClassCount]int64 // the last tick at which each class could see a change
}

type stored struct {
	current   *Version
	past      []*Version // oldest first, ending with current
	partTicks []int64    // by component: when it last changed
}

// NewStore returns an empty store.
func NewStore(format Format) *Store { return &Store{Format: format} }

// Begin starts a tick.
func (s *Store) Begin(tick int64) { s.tick = tick }

// Current returns an entity's newest state, or nil.
func (s *Store) Current(id uint32) *Version {
	if slot := Slot(id); slot < len(s.entities) && s.heads[slot].id == id {
		return s.entities[slot].current
	}
	return nil
}

// Put copies an entity's state for this tick.
func (s *Store) Put(id uint32, record *schema.Record) {
	for Slot(id) >= len(s.entities) {
		s.entities, s.heads = append(s.entities, stored{partTicks: make([]int64, len(s.Schema.Types))}), append(s.heads, head{})
	}
	e, h := &s.entities[Slot(id)], &s.heads[Slot(id)]
	if h.id != id {
		s.Remove(h.id)
	}
	changed, parts := ^schema.Audience(0), record.Mask
	if e.current != nil {
		if changed, parts = s.Schema.Changes(&e.current.Record, record); parts == 0 {
			return
		}
	}
	for class := range schema.Class(schema.ClassCount) {
		if changed.Has(class) {
			h.changed[class] = s.tick
		}
	}
	for ; parts != 0; parts &= parts - 1 {
		e.partTicks[bits.TrailingZeros64(parts)] = s.tick
	}
	h.id, e.current = id, s.pool.clone(id, s.tick, record)
	if len(e.past) == cap(e.past) {
		s.expire(e)
	}
	e.past = append(e.past, e.current)
}

// expire drops an entity's states that no view can reach, and leaves room enough that it is rarely called.
func (s *Store) expire(e *stored) {
	expired := 0
	for expired+1 < len(e.past) && e.past[expired+1].tick < s.tick-s.KeepTicks {
		s.pool.release(e.past[expired])
		expired++
	}
	e.past = e.past[:copy(e.past, e.past[expired:])]
	e.past = slices.Grow(e.past, len(e.past)/8+2)
}

// Remove forgets an entity. Senders keep the samples that their clients may still draw.
func (s *Store) Remove(id uint32) {
	if s.Current(id) == nil {
		return
	}
	e := &s.entities[Slot(id)]
	for _, v := range e.past {
		s.pool.release(v)
	}
	s.heads[Slot(id)].id, e.current, e.past = 0, nil, e.past[:0]
}

// Around returns an entity's states at a tick and the next, as if every tick had been sent.
func (s *Store) Around(id uint32, tick int64) (b Bracket) {
	if s.Current(id) == nil {
		return b
	}
	past := s.entities[Slot(id)].past
	tick = min(tick, s.tick)
	for i := len(past) - 1; i >= 0; i-- {
		if b.Newer.Version == nil && tick < s.tick && past[i].tick <= tick+1 {
			b.Newer = Sample{Tick: tick + 1, Version: past[i], Class: schema.Recorder}
		}
		if past[i].tick <= tick {
			b.Older = Sample{Tick: tick, Version: past[i], Class: schema.Recorder}
			break
		}
	}
	return b
}
