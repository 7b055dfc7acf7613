package snapshot

import (
	"math/bits"
	"slices"

	"github.com/hindsight/hindsight/internal/wire/schema"
)

// Interest is how one client is sent one entity.
type Interest struct {
	Class schema.Class
	// Essential entries go in the first datagram of a tick, whatever the budget. An Owner's are sent every time.
	Essential     bool
	Priority      float32 // what an entry gains for each snapshot that it waits
	IntervalTicks int32   // the least time between two entries
}

// viewed is the part of a track that every snapshot reads. It is small, as most tracks have nothing to say.
type viewed struct {
	id       uint32
	priority float32
	baseSeq  uint32 // the low bits of its track's
	track    uint16 // an index into Sender.tracks
	refresh  uint8
	class    schema.Class

	shown, essential bool
	limited          bool // by the track's interval
	// idle is set while the client is up to date. The track is then left alone until the entity changes.
	idle bool
}

// Sender is the server's half of one client's replication.
type Sender struct {
	store   *Store
	encoder *Encoder // during Send
	view    []viewed // by slot
	tracks  []track
	spare   []uint16
	slots   []slotGroup
	refresh uint8

	firstSeq, nextSeq int64
	settledSeq        int64 // acknowledgements up to this have reached the tracks
	sentTick          int64 // of the last snapshot
	sweptTick         int64
	sparse            bool // snapshots are too far apart to form runs
	events            eventQueue

	// LagTicks is how far behind an entity's acknowledged state may be before Lagging lists it.
	LagTicks int64
	// Lagging holds the entities whose drawn state may be older than the view time by more than LagTicks.
	Lagging []uint32
	Stats   SenderStats
	acks    ackLog
	ticks   *[maxRollAge + 1]int64 // of the last datagrams
}

// SenderStats count from the sender's start.
type SenderStats struct {
	Datagrams, Bytes, Entries, Deferred, Oversized, EventsDropped int64
}

// NewSender returns a sender whose first datagram has the given positive number. It starts with room for so many
// entities, hidden ones included, so that play seldom allocates.
func NewSender(store *Store, firstSeq int64, usualTracks int) *Sender {
	return &Sender{
		store: store, firstSeq: firstSeq, nextSeq: firstSeq, LagTicks: store.KeepTicks, Lagging: make([]uint32, 0, usualTracks/4),
		view: make([]viewed, 0, usualTracks), tracks: make([]track, 0, usualTracks), spare: make([]uint16, 0, usualTracks),
		ticks:  new([maxRollAge + 1]int64),
		slots:  make([]slotGroup, 0, 32),
		events: eventQueue{items: make([]queuedEvent, 0, usualTracks/2)},
	}
}

// Close returns the sender's samples to the store.
func (s *Sender) Close() {
	for _, v := range s.view {
		last := &s.tracks[v.track].last
		s.store.pool.release(last.pinned)
		for r := last.earlier; r != nil; r = s.store.runs.put(r) {
			s.store.pool.release(r.pinned)
		}
	}
	s.view = nil
	s.tracks = nil
	s.spare = nil
	s.slots = nil
}

// NextSeq returns the number of the next datagram.
func (s *Sender) NextSeq() int64 { return s.nextSeq }

// WasSent reports whether a datagram has been sent.
func (s *Sender) WasSent(seq int64) bool { return seq >= s.firstSeq && seq < s.nextSeq }

// slotGroup says which of 64 slots have a track, and which of those are shown.
type slotGroup struct {
	tracked, shown uint64
	first          int // the place in the view of its first track
}

func slotBit(id uint32) uint64 { return 1 << (Slot(id) % 64) }

// find returns the place in the view that an entity's slot has, or would have.
func (s *Sender) find(id uint32) (place int, found bool) {
	if Slot(id)/64 >= len(s.slots) {
		return len(s.view), false
	}
	group := &s.slots[Slot(id)/64]
	return group.first + bits.OnesCount64(group.tracked&(slotBit(id)-1)), group.tracked&slotBit(id) != 0
}

// countTracks follows a change in which slots have a track.
func (s *Sender) countTracks() {
	place := 0
	for i := range s.slots {
		s.slots[i].first, place = place, place+bits.OnesCount64(s.slots[i].tracked)
	}
}

// Show starts or goes on sending an entity.
func (s *Sender) Show(id uint32, interest Interest) {
	at, found := s.find(id)
	if !found {
		if len(s.spare) == 0 {
			s.spare = append(s.spare, uint16(len(s.tracks)))
			s.tracks = append(s.tracks, track{})
		}
		s.view = slices.Insert(s.view, at, viewed{track: s.spare[len(s.spare)-1]})
		s.spare = s.spare[:len(s.spare)-1]
		for Slot(id)/64 >= len(s.slots) {
			s.slots = append(s.slots, slotGroup{})
		}
		s.slots[Slot(id)/64].tracked |= slotBit(id)
		s.countTracks()
	}
	v := &s.view[at]
	if !v.shown || v.id != id || v.class != interest.Class {
		s.flip(v)
		s.slots[Slot(id)/64].shown |= slotBit(id)
	}
	v.id = id
	v.shown = true
	v.refresh = s.refresh
	v.class = interest.Class
	v.essential = interest.Essential
	v.priority = interest.Priority
	if limited := interest.IntervalTicks > 1; limited || v.limited {
		v.limited = limited
		s.tracks[v.track].intervalTicks = interest.IntervalTicks
	}
}

// Hide tells the client that an entity has left its view.
func (s *Sender) Hide(id uint32) {
	if s.Shows(id) {
		at, _ := s.find(id)
		s.hide(&s.view[at])
	}
}

func (s *Sender) hide(v *viewed) {
	s.flip(v)
	v.shown = false
	v.limited = false
	s.slots[Slot(v.id)/64].shown &^= slotBit(v.id)
}

func (s *Sender) flip(v *viewed) {
	s.wake(v)
	s.tracks[v.track].flipTick = s.store.tick
}

// wake brings an idle track up to date.
func (s *Sender) wake(v *viewed) {
	if v.idle {
		v.idle = false
		s.tracks[v.track].restTick = s.sentTick
	}
}

// HideRest hides every entity that has not been shown since Reconsider. One that was removed stays until the
// next Send, so that those who saw it still get its last events.
func (s *Sender) HideRest() {
	for i := range s.view {
		if v := &s.view[i]; v.shown && v.refresh != s.refresh && s.store.heads[Slot(v.id)].id == v.id {
			s.hide(v)
		}
	}
}

// Reconsider starts a round of Show that HideRest ends.
func (s *Sender) Reconsider() { s.refresh++ }

// Shows reports whether the entity's slot is in the client's view.
func (s *Sender) Shows(id uint32) bool {
	group := Slot(id) / 64
	return group < len(s.slots) && s.slots[group].shown&slotBit(id) != 0
}

// Acknowledge records the datagrams that the client holds. Its newest must have been sent.
func (s *Sender) Acknowledge(held Held) { s.acks.add(held) }
