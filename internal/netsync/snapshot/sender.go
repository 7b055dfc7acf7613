package snapshot

import (
	"math/bits"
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

// track is what one client has been sent of one slot.
type track struct {
	id uint32
	Interest
	shown   bool
	waiting float32
	refresh uint32
	base    int32 // index of the newest acknowledged sample, or -1
	checked int32 // samples before this index have been looked up in the acknowledgements

	ackedTick, sentTick int64 // of the newest acknowledged sample, and of the newest of all; zero if none
	flipTick            int64 // when id, class or shown last changed
	restTick            int64 // the last snapshot that had nothing to say
	laggingTick         int64 // the last tick at which the acknowledged state was over LagTicks out of date
	samples             []Sample
}

// Sender is the server's half of one client's replication.
type Sender struct {
	store   *Store
	encoder *Encoder // during Send
	tracks  []track  // by slot
	shown   []uint64
	refresh uint32

	firstSeq, nextSeq int64
	acks              ackLog
	events            eventQueue

	// LagTicks is how far behind an entity's acknowledged state may be before Lagging lists it.
	LagTicks int64
	// Lagging holds the entities whose drawn state may be older than the view time by more than LagTicks.
	Lagging []uint32
	Stats   SenderStats
}

// SenderStats count from the sender's start.
type SenderStats struct {
	Datagrams, Bytes, Entries, Deferred, Oversized, EventsDropped int64
}

// NewSender returns a sender whose first datagram has the given positive number.
func NewSender(store *Store, firstSeq int64) *Sender {
	const usualTracks, usualEvents = 160, 128 // room from the start, so that play seldom allocates
	return &Sender{
		store: store, firstSeq: firstSeq, nextSeq: firstSeq, LagTicks: store.KeepTicks,
		tracks: make([]track, 0, usualTracks), events: eventQueue{items: make([]queuedEvent, 0, usualEvents)},
	}
}

// Close returns the sender's samples to the store.
func (s *Sender) Close() {
	for i := range s.tracks {
		for _, sample := range s.tracks[i].samples {
			s.store.pool.release(sample.Version)
		}
	}
	s.tracks, s.shown = nil, nil
}

// NextSeq returns the number of the next datagram.
func (s *Sender) NextSeq() int64 { return s.nextSeq }

// WasSent reports whether a datagram has been sent.
func (s *Sender) WasSent(seq int64) bool { return seq >= s.firstSeq && seq < s.nextSeq }

func (s *Sender) find(id uint32) (int, bool) {
	low, high := 0, len(s.tracks)
	for low < high {
		if mid := (low + high) / 2; Slot(s.tracks[mid].id) < Slot(id) {
			low = mid + 1
		} else {
			high = mid
		}
	}
	return low, low < len(s.tracks) && Slot(s.tracks[low].id) == Slot(id)
}

// Show starts or goes on sending an entity.
func (s *Sender) Show(id uint32, interest Interest) {
	at, found := s.find(id)
	if !found {
		s.tracks = slices.Insert(s.tracks, at, track{id: id, base: -1})
	}
	t := &s.tracks[at]
	if !t.shown || t.id != id || t.Class != interest.Class {
		t.flipTick = s.store.tick
	}
	t.id, t.Interest, t.shown, t.refresh = id, interest, true, s.refresh
	for Slot(id)/64 >= len(s.shown) {
		s.shown = append(s.shown, 0)
	}
	s.shown[Slot(id)/64] |= 1 << (Slot(id) % 64)
}

// Hide tells the client that an entity has left its view.
func (s *Sender) Hide(id uint32) {
	if s.Shows(id) {
		at, _ := s.find(id)
		s.hide(&s.tracks[at])
	}
}

func (s *Sender) hide(t *track) {
	t.shown, t.flipTick, t.IntervalTicks = false, s.store.tick, 0
	s.shown[Slot(t.id)/64] &^= 1 << (Slot(t.id) % 64)
}

// HideRest hides every entity that has not been shown since the last call. One that was removed stays until the
// next Send, so that those who saw it still get its last events.
func (s *Sender) HideRest() {
	for i := range s.tracks {
		if t := &s.tracks[i]; t.shown && t.refresh != s.refresh && s.store.heads[Slot(t.id)].id == t.id {
			s.hide(t)
		}
	}
	s.refresh++
}

// Shows reports whether the entity's slot is in the client's view.
func (s *Sender) Shows(id uint32) bool {
	word := Slot(id) / 64
	return word < len(s.shown) && s.shown[word]>>(Slot(id)%64)&1 != 0
}

// Around returns the samples of an entity's slot that a client holding the given datagrams draws a tick from.
func (s *Sender) Around(id uint32, tick int64, held Held) Bracket {
	at, found := s.find(id)
	if !found {
		return Bracket{}
	}
	return around(s.tracks[at].samples, tick, held, &s.acks)
}

// Acknowledge records the datagrams that the client holds. Its newest must have been sent.
func (s *Sender) Acknowledge(held Held) { s.acks.add(held) }

// settle moves a track's baseline up to its newest acknowledged sample.
func (s *Sender) settle(t *track) {
	for ; int(t.checked) < len(t.samples) && t.samples[t.checked].Seq <= s.acks.newest; t.checked++ {
		if sample := &t.samples[t.checked]; s.acks.has(sample.Seq) {
			sample.acked, t.base, t.ackedTick = true, t.checked, sample.Tick
		}
	}
}

// prune drops the samples that no view can reach, but keeps the newest acknowledged one among them: the client
// may still be drawing it.
func (s *Sender) prune(t *track) {
	oldest := s.store.tick - s.store.KeepTicks
	old, anchor := 0, -1
	for ; old < len(t.samples) && t.samples[old].Tick < oldest; old++ {
		if sample := &t.samples[old]; sample.acked || s.acks.has(sample.Seq) {
			sample.acked, anchor = true, old
		}
	}
	// The last of the old samples stays too, so that a client cannot claim an old picture unnoticed.
	drop := max(old-1, 0)
	if anchor >= 0 && anchor < drop {
		drop--
		t.samples[anchor], t.samples[drop] = t.samples[drop], t.samples[anchor]
	}
	t.samples = s.encoder.dropFirst(t.samples, drop)
	t.checked = max(t.checked-int32(drop), 0)
	if t.base -= int32(drop); t.base < 0 || anchor >= 0 && !t.samples[t.base].acked {
		t.base = int32(min(anchor, 0))
	}
}

const ackLogBits = 4096

// ackLog remembers which of the recent datagrams have been acknowledged.
type ackLog struct {
	newest int64
	ring   [ackLogBits / 64]uint64
}

func (a *ackLog) has(seq int64) bool {
	return seq <= a.newest && seq > a.newest-ackLogBits && a.ring[uint64(seq)%ackLogBits/64]>>(uint64(seq)%64)&1 != 0
}

func (a *ackLog) add(held Held) {
	if held.Newest <= a.newest-ackLogBits+HeldWindow {
		return
	}
	for seq := max(a.newest+1, held.Newest-ackLogBits); seq <= held.Newest; seq++ {
		a.ring[uint64(seq)%ackLogBits/64] &^= 1 << (uint64(seq) % 64)
	}
	a.newest = max(a.newest, held.Newest)
	a.ring[uint64(held.Newest)%ackLogBits/64] |= 1 << (uint64(held.Newest) % 64)
	// Reversed, the mask runs from the oldest datagram to the newest, as the ring does.
	arrived, oldest := bits.Reverse64(^held.Missed), uint64(held.Newest-HeldWindow)
	a.ring[oldest%ackLogBits/64] |= arrived << (oldest % 64)
	a.ring[(oldest+64)%ackLogBits/64] |= arrived >> (64 - oldest%64)
}
