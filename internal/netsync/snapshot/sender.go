package snapshot

import (
	"slices"

	"github.com/hindsight/hindsight/internal/netsync/schema"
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
	id uint32
	Interest
	track *track
	// idleTick, if not zero, is since when the client has been up to date, and the track untouched.
	idleTick int64
	shown    bool
	refresh  uint32
}

// Sender is the server's half of one client's replication.
type Sender struct {
	store   *Store
	encoder *Encoder // during Send
	view    []viewed // by slot
	slots   []uint16 // of view, for searching
	spare   []*track
	shown   []uint64
	refresh uint32

	firstSeq, nextSeq int64
	settledSeq        int64 // acknowledgements up to this have reached the tracks
	sentTick          int64 // of the last snapshot
	sparse            bool  // snapshots are too far apart to form runs
	events            eventQueue

	// LagTicks is how far behind an entity's acknowledged state may be before Lagging lists it.
	LagTicks int64
	// Lagging holds the entities whose drawn state may be older than the view time by more than LagTicks.
	Lagging []uint32
	Stats   SenderStats
	acks    ackLog
}

// SenderStats count from the sender's start.
type SenderStats struct {
	Datagrams, Bytes, Entries, Deferred, Oversized, EventsDropped int64
}

// Room from the start, so that play seldom allocates.
const (
	usualTracks = 256
	usualEvents = 256
)

// NewSender returns a sender whose first datagram has the given positive number.
func NewSender(store *Store, firstSeq int64) *Sender {
	s := &Sender{
		store: store, firstSeq: firstSeq, nextSeq: firstSeq, LagTicks: store.KeepTicks, Lagging: make([]uint32, 0, usualTracks/4),
		view: make([]viewed, 0, usualTracks), slots: make([]uint16, 0, usualTracks), shown: make([]uint64, 0, 64),
		events: eventQueue{items: make([]queuedEvent, 0, usualEvents)},
	}
	s.addTracks()
	return s
}

func (s *Sender) addTracks() {
	tracks := make([]track, max(usualTracks, len(s.view)))
	s.spare = slices.Grow(s.spare, len(s.view)+len(tracks))
	for i := range slices.Backward(tracks) {
		s.spare = append(s.spare, &tracks[i])
	}
}

// Close returns the sender's samples to the store.
func (s *Sender) Close() {
	for _, v := range s.view {
		s.store.pool.release(v.track.last.pinned)
		for r := v.track.last.earlier; r != nil; r = s.store.runs.put(r) {
			s.store.pool.release(r.pinned)
		}
	}
	s.view, s.slots, s.spare, s.shown = nil, nil, nil, nil
}

// NextSeq returns the number of the next datagram.
func (s *Sender) NextSeq() int64 { return s.nextSeq }

// WasSent reports whether a datagram has been sent.
func (s *Sender) WasSent(seq int64) bool { return seq >= s.firstSeq && seq < s.nextSeq }

func (s *Sender) find(id uint32) (int, bool) {
	low, high := 0, len(s.slots)
	for low < high {
		if mid := int(uint(low+high) / 2); s.slots[mid] < uint16(id) {
			low = mid + 1
		} else {
			high = mid
		}
	}
	return low, low < len(s.slots) && s.slots[low] == uint16(id)
}

// Show starts or goes on sending an entity.
func (s *Sender) Show(id uint32, interest Interest) {
	at, found := s.find(id)
	if !found {
		if len(s.spare) == 0 {
			s.addTracks()
		}
		s.view, s.slots = slices.Insert(s.view, at, viewed{track: s.spare[len(s.spare)-1]}), slices.Insert(s.slots, at, uint16(id))
		s.spare = s.spare[:len(s.spare)-1]
	}
	v := &s.view[at]
	if !v.shown || v.id != id || v.Class != interest.Class {
		s.flip(v)
		for Slot(id)/64 >= len(s.shown) {
			s.shown = append(s.shown, 0)
		}
		s.shown[Slot(id)/64] |= 1 << (Slot(id) % 64)
	}
	v.id, v.Interest, v.shown, v.refresh = id, interest, true, s.refresh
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
	v.shown, v.IntervalTicks = false, 0
	s.shown[Slot(v.id)/64] &^= 1 << (Slot(v.id) % 64)
}

func (s *Sender) flip(v *viewed) {
	s.wake(v)
	v.track.flipTick = s.store.tick
}

// wake brings an idle track up to date.
func (s *Sender) wake(v *viewed) {
	if v.idleTick != 0 {
		v.idleTick, v.track.restTick = 0, s.sentTick
	}
}

// HideRest hides every entity that has not been shown since the last call. One that was removed stays until the
// next Send, so that those who saw it still get its last events.
func (s *Sender) HideRest() {
	for i := range s.view {
		if v := &s.view[i]; v.shown && v.refresh != s.refresh && s.store.heads[Slot(v.id)].id == v.id {
			s.hide(v)
		}
	}
	s.refresh++
}

// Shows reports whether the entity's slot is in the client's view.
func (s *Sender) Shows(id uint32) bool {
	word := Slot(id) / 64
	return word < len(s.shown) && s.shown[word]>>(Slot(id)%64)&1 != 0
}

// Acknowledge records the datagrams that the client holds. Its newest must have been sent.
func (s *Sender) Acknowledge(held Held) { s.acks.add(held) }
