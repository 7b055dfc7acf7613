package snapshot

import (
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

// Sender is the server's half of one client's replication. It remembers datagrams, in its log, and of each entity
// only how far the client has got.
type Sender struct {
	store   *Store
	encoder *Encoder // during Send
	log     sentLog

	watched   []watched      // by slot
	tracks    []track        // by number
	histories []trackHistory // by number
	numbers   []trackNumber  // by slot
	shown     []uint64       // a bit for each slot
	spare     []trackNumber
	refresh   uint8

	firstSeq   int64
	settledSeq int64 // acknowledgements up to this have reached the tracks
	sentTick   int64 // of the last snapshot
	retireTick int64 // when Retire next has work
	sweptTick  int64
	events     eventQueue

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

// NewSender returns a sender whose first datagram has the given positive number. It starts with room for so many
// entities, hidden ones included, so that play seldom allocates.
func NewSender(store *Store, firstSeq int64, usualTracks int) *Sender {
	usualDatagrams := int(store.KeepTicks+retireEveryTicks+overlapTicks) * 5 / 4
	return &Sender{
		store: store, firstSeq: firstSeq, LagTicks: store.KeepTicks,
		log: sentLog{
			firstSeq:  firstSeq,
			datagrams: newQueue[sentDatagram](usualDatagrams),
			entries:   newQueue[sentEntry](usualDatagrams * usualTracks / 7),
		},
		watched:   make([]watched, 0, usualTracks),
		tracks:    make([]track, 1, 1+usualTracks),
		histories: make([]trackHistory, 1, 1+usualTracks),
		spare:     make([]trackNumber, 0, usualTracks),
		Lagging:   make([]uint32, 0, usualTracks/4),
		events:    eventQueue{items: make([]queuedEvent, 0, usualTracks/4)},
	}
}

// Close returns the sender's samples to the store.
func (s *Sender) Close() {
	for i := range s.histories {
		s.store.pool.release(s.histories[i].anchor.pinned)
	}
	s.watched = nil
	s.tracks = nil
	s.histories = nil
	s.numbers = nil
	s.shown = nil
}

// NextSeq returns the number of the next datagram.
func (s *Sender) NextSeq() int64 { return s.log.nextSeq() }

// WasSent reports whether a datagram has been sent.
func (s *Sender) WasSent(seq int64) bool { return seq >= s.firstSeq && seq < s.NextSeq() }

func slotBit(id uint32) uint64 { return 1 << (Slot(id) % 64) }

func (s *Sender) numberOf(id uint32) trackNumber {
	if Slot(id) >= len(s.numbers) {
		return 0
	}
	return s.numbers[Slot(id)]
}

func (s *Sender) addTrack(id uint32) trackNumber {
	if Slot(id) >= len(s.numbers) {
		groups := max(Slot(id), cap(s.store.heads))/64 + 1
		s.numbers = append(s.numbers, make([]trackNumber, groups*64-len(s.numbers))...)
		s.shown = append(s.shown, make([]uint64, groups-len(s.shown))...)
	}
	if len(s.spare) == 0 {
		s.spare = append(s.spare, trackNumber(len(s.tracks)))
		s.tracks = extended(s.tracks)
		s.histories = extended(s.histories)
	}
	number := s.spare[len(s.spare)-1]
	s.spare = s.spare[:len(s.spare)-1]
	s.numbers[Slot(id)] = number
	return number
}

// extended adds a zero element. It grows more slowly than append, as every client has such lists.
func extended[T any](list []T) []T {
	if len(list) == cap(list) {
		list = append(make([]T, 0, len(list)+len(list)/4+8), list...)
	}
	return list[:len(list)+1]
}

// Show starts or goes on sending an entity.
func (s *Sender) Show(id uint32, interest Interest) {
	number := s.numberOf(id)
	if number == 0 {
		number = s.addTrack(id)
	}
	t := &s.tracks[number]
	if newTenant := t.id != id || t.class != interest.Class; newTenant || !t.shown {
		if newTenant {
			t.id = id
			t.class = interest.Class
			t.baseSeq = 0
			s.histories[number].tenantSeq = s.NextSeq()
		}
		t.shown = true
		s.shown[Slot(id)/64] |= slotBit(id)
		s.flip(number)
	}
	t.refresh = s.refresh
	t.essential = interest.Essential
	t.priority = interest.Priority
	t.intervalTicks = interest.IntervalTicks
}

// Hide tells the client that an entity has left its view.
func (s *Sender) Hide(id uint32) {
	if s.Shows(id) {
		s.hide(s.numberOf(id))
	}
}

func (s *Sender) hide(number trackNumber) {
	t := &s.tracks[number]
	t.shown = false
	t.intervalTicks = 0
	s.shown[Slot(t.id)/64] &^= slotBit(t.id)
	s.flip(number)
}

// flip gives a track something to say, whatever its entity does.
func (s *Sender) flip(number trackNumber) {
	t := &s.tracks[number]
	slot := uint16(Slot(t.id))
	at, end := 0, len(s.watched)
	for at < end {
		if middle := int(uint(at+end) / 2); s.watched[middle].slot < slot {
			at = middle + 1
		} else {
			end = middle
		}
	}
	if at == len(s.watched) || s.watched[at].slot != slot {
		s.watched = slices.Insert(s.watched, at, watched{slot: slot, track: number, idle: true})
		t.watched = true
	}
	s.wake(&s.watched[at], t)
	s.watched[at].class = t.class
	t.flipTick = s.store.tick
}

// wake brings an idle track up to date.
func (s *Sender) wake(w *watched, t *track) {
	if w.idle {
		w.idle = false
		t.restTick = s.sentTick
	}
}

// Reconsider starts a round of Show that HideRest ends.
func (s *Sender) Reconsider() { s.refresh++ }

// HideRest hides every entity that has not been shown since Reconsider. One that was removed stays until the
// next Send, so that those who saw it still get its last events.
func (s *Sender) HideRest() {
	for _, w := range s.watched {
		if t := &s.tracks[w.track]; t.refresh != s.refresh && t.shown && s.store.heads[w.slot].id == t.id {
			s.hide(w.track)
		}
	}
}

// Shows reports whether the entity's slot is in the client's view.
func (s *Sender) Shows(id uint32) bool {
	group := Slot(id) / 64
	return group < len(s.shown) && s.shown[group]&slotBit(id) != 0
}

// ShownSlots returns a bit for each slot that is in the client's view. It must not be changed.
func (s *Sender) ShownSlots() []uint64 { return s.shown }

// Acknowledge records the datagrams that the client holds. Its newest must have been sent.
func (s *Sender) Acknowledge(held Held) { s.acks.add(held) }
