package snapshot

import (
	"math"

	"github.com/hindsight/hindsight/internal/plumbing/prefetch"
	"github.com/hindsight/hindsight/internal/wire/schema"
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
	tick      int64
	entities  []stored
	heads     []head // by slot, like entities
	pool      pool
	timelines slab[pastState]

	events    []*CodedEvent // a ring that grows to hold a second of them
	nextEvent int
}

// head is what every sender reads of every entity that it tracks, kept apart so that it stays in the cache.
type head struct {
	id      uint32
	changed [schema.ClassCount]int64 // the last tick at which each class could see a change
	mask    uint64                   // its components
}

// stored is one slot's recent states, oldest first. Those of a removed entity stay, as clients still draw them.
type stored struct {
	past []pastState
	// removedTick is the last tick before the slot's latest removal.
	removedTick int64
}

type pastState struct {
	tick    int64 // when it began
	version *Version
	parts   uint64 // the components that differ from the state before
}

// NewStore returns an empty store.
func NewStore(format Format) *Store { return &Store{Format: format} }

// Begin starts a tick.
func (s *Store) Begin(tick int64) { s.tick = tick }

// Current returns an entity's newest state, or nil.
func (s *Store) Current(id uint32) *Version {
	if !s.Holds(id) {
		return nil
	}
	return s.entities[Slot(id)].newest()
}

func (e *stored) newest() *Version { return e.past[len(e.past)-1].version }

// Holds reports whether an entity has been put and not removed.
func (s *Store) Holds(id uint32) bool {
	return id != 0 && Slot(id) < len(s.heads) && s.heads[Slot(id)].id == id
}

// Put copies an entity's state, at most once a tick. Only the suspects among its components can have changed.
func (s *Store) Put(id uint32, record *schema.Record, suspects uint64) {
	for Slot(id) >= len(s.entities) {
		s.entities = append(s.entities, stored{})
		s.heads = append(s.heads, head{})
	}
	e := &s.entities[Slot(id)]
	h := &s.heads[Slot(id)]
	current := s.Current(id)
	changed := ^schema.Classes(0)
	parts := schema.Every
	if current != nil {
		changed, parts = s.Schema.Changes(&current.Record, record, suspects)
		if parts == 0 {
			return
		}
	}
	for class := range schema.Class(schema.ClassCount) {
		if changed.Has(class) {
			h.changed[class] = s.tick
		}
	}
	h.id = id
	h.mask = record.Mask
	if parts&s.Schema.Bulky() != 0 {
		current = nil
	}
	s.expire(e)
	e.past = append(e.past, pastState{s.tick, s.pool.clone(id, s.tick, record, current), parts})
}

// expireBatch is how many states of an entity are dropped at a time.
const expireBatch = 8

// expire drops states that no view can reach, and makes room for one more.
func (s *Store) expire(e *stored) {
	oldest := s.tick - s.KeepTicks - storeMarginTicks
	usual := int(s.KeepTicks+storeMarginTicks) + expireBatch + 2
	if e.past == nil {
		e.past = s.timelines.take(expireBatch)
	}
	if len(e.past) < cap(e.past) {
		return
	}
	for _, old := range e.past[:min(expireBatch, len(e.past))] {
		prefetch.Value(old.version)
	}
	expired := 0
	for expired+1 < len(e.past) && e.past[expired+1].tick < oldest {
		s.pool.release(e.past[expired].version)
		expired++
	}
	e.past = e.past[:copy(e.past, e.past[expired:])]
	if expired == 0 {
		e.past = append(s.timelines.take(max(usual, len(e.past)+1)), e.past...)
	}
}

// Remove ends an entity.
func (s *Store) Remove(id uint32) {
	if !s.Holds(id) {
		return
	}
	const never = math.MaxInt64 // so that no sender takes the slot to be at rest
	s.heads[Slot(id)] = head{changed: [...]int64{never, never, never, never}}
	s.entities[Slot(id)].removedTick = s.tick
}

// indexAt returns the place of the state that was in force at a tick, or -1.
func (e *stored) indexAt(tick int64) int {
	last := len(e.past) - 1
	if last < 0 || e.past[last].tick <= tick {
		return last
	}
	at := last - int(min(e.past[last].tick-tick, int64(last))) // there is at most one state a tick
	if e.past[at].tick > tick {
		return -1
	}
	for e.past[at+1].tick <= tick {
		at++
	}
	return at
}

// at returns the state of a slot at a tick, or nil if that is no longer kept.
func (s *Store) at(slot int, tick int64) *Version {
	e := &s.entities[slot]
	if at := e.indexAt(tick); at >= 0 {
		return e.past[at].version
	}
	return nil
}

// seenAt is like at, but may return a later state that a class cannot tell from that one.
func (s *Store) seenAt(slot int, tick int64, class schema.Class) *Version {
	if state := s.at(slot, tick); state != nil || s.heads[slot].changed[class] > tick {
		return state
	}
	return s.entities[slot].newest()
}

// Around returns an entity's states at a tick and the next, as if every tick had been sent. One that has been
// removed still has its past, as what hung on it does.
func (s *Store) Around(id uint32, tick int64) (b Bracket) {
	if !s.Holds(id) && (Slot(id) >= len(s.entities) || tick > s.entities[Slot(id)].removedTick) {
		return b
	}
	tick = min(tick, s.tick)
	if older := s.at(Slot(id), tick); older != nil && older.ID == id {
		b.Older = Sample{Tick: tick, Version: older, Class: schema.Recorder}
	}
	if newer := s.at(Slot(id), tick+1); newer != nil && newer.ID == id && tick < s.tick {
		b.Newer = Sample{Tick: tick + 1, Version: newer, Class: schema.Recorder}
	}
	return b
}

// quickStates is how many of an entity's newest states are worth going through one by one.
const quickStates = 16

// sameSince returns components that have not changed since the state at a place. For an old state it is quicker to
// compare them.
func (e *stored) sameSince(at int) (same uint64) {
	if len(e.past)-at > quickStates {
		return 0
	}
	same = schema.Every
	for _, state := range e.past[at+1:] {
		same &^= state.parts
	}
	return same
}
