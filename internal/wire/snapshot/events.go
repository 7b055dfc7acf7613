package snapshot

import (
	"errors"
	"slices"

	"github.com/hindsight/hindsight/internal/wire/bitio"
)

// An event is sent once, and again whenever its datagram proves lost, for up to a second.
const (
	maxQueuedEvents = 1024
	eventWindow     = 4 * maxQueuedEvents // how many numbers back a receiver tells a repeat
)

var errNoSuchEvent = errors.New("an event has a type that does not exist")

// Event is something that happened at a tick.
type Event struct {
	Type int
	Tick int64
	// Command is not zero in the copy for the player whose command caused the event.
	Command int64
	Words   []int32
}

// CodedEvent is an event's type and value, coded once for all its receivers.
type CodedEvent struct {
	bits bitio.Writer
	tick int64
}

// Code returns storage that stays valid for as long as senders keep events.
func (s *Store) Code(eventType int, words []int32) *CodedEvent {
	if s.nextEvent == len(s.events) {
		s.nextEvent = 0
	}
	if len(s.events) == 0 || s.events[s.nextEvent].tick >= s.tick-int64(s.TickRate) {
		s.events = slices.Insert(s.events, s.nextEvent, newCodedEvents(len(s.events)+64)...)
	}
	coded := s.events[s.nextEvent]
	s.nextEvent++
	coded.tick = s.tick
	coded.bits.Truncate(0)
	s.WriteEvent(&coded.bits, eventType, words)
	return coded
}

// newCodedEvents makes many at once, with room for a usual event, so that the ring seldom grows.
func newCodedEvents(count int) []*CodedEvent {
	const usualWords = 4
	events := make([]CodedEvent, count)
	words := make([]uint64, count*usualWords)
	pointers := make([]*CodedEvent, count)
	for i := range events {
		events[i].bits = bitio.NewWriter(words[i*usualWords:][:0:usualWords])
		pointers[i] = &events[i]
	}
	return pointers
}

// WriteEvent codes an event's type and value.
func (f *Format) WriteEvent(w *bitio.Writer, eventType int, words []int32) {
	w.Uint(uint64(eventType), 2)
	f.Events[eventType].Write(w, nil, words)
}

// ReadEvent decodes what WriteEvent wrote, appending the value to words.
func (f *Format) ReadEvent(r *bitio.Reader, words []int32) (eventType int, grown []int32) {
	index := r.Uint(2)
	if index >= uint64(len(f.Events)) {
		r.Fail(errNoSuchEvent)
		return 0, words
	}
	t := f.Events[index]
	start := len(words)
	words = append(words, make([]int32, len(t.Words))...)
	t.Read(r, nil, words[start:])
	return int(index), words
}

type queuedEvent struct {
	coded                 *CodedEvent
	number, tick, command int64
	sentSeq               int64
}

type eventQueue struct {
	items []queuedEvent
	next  int64
}

func (q *eventQueue) unsent() bool { return len(q.items) > 0 && q.items[len(q.items)-1].sentSeq == 0 }

// Queue sends an event of this tick with the next snapshots.
func (s *Sender) Queue(coded *CodedEvent, command int64) {
	if len(s.events.items) == maxQueuedEvents {
		s.Stats.EventsDropped++
		return
	}
	s.events.next++
	s.events.items = append(s.events.items, queuedEvent{coded: coded, number: s.events.next, tick: coded.tick, command: command})
}

// writeEvents fills a datagram up to limitBits. The first event may go on to maxBits.
func (s *Sender) writeEvents(w *bitio.Writer, limitBits, maxBits int) {
	tick := s.store.tick
	kept := s.events.items[:0]
	var last queuedEvent
	full := false
	for _, e := range s.events.items {
		if e.sentSeq != 0 && s.acks.has(e.sentSeq) {
			continue
		}
		if tick-e.tick >= int64(s.store.TickRate) {
			s.Stats.EventsDropped++
			continue
		}
		if !full && e.sentSeq <= s.acks.newest {
			start := w.Len()
			e.write(w, &last, tick)
			full = w.Len() > maxBits-closingBits || last.number != 0 && w.Len() > limitBits
			if full {
				w.Truncate(start)
			} else {
				last = e
				e.sentSeq = s.NextSeq()
			}
		}
		kept = append(kept, e)
	}
	s.events.items = kept
	w.Bool(false)
}

// write codes an event after the last of its datagram, which is zero for the first.
func (e *queuedEvent) write(w *bitio.Writer, last *queuedEvent, tick int64) {
	w.Bool(true)
	alike := false
	if last.number == 0 {
		w.Bits(uint64(e.number), bitio.CounterBits)
	} else {
		w.Uint(uint64(e.number-last.number-1), 0)
		alike = w.Bool(e.tick == last.tick && e.command == 0)
	}
	if !alike {
		w.Uint(uint64(tick-e.tick), 0)
		if w.Bool(e.command != 0) {
			w.Uint(uint64(e.tick-e.command), 0)
		}
	}
	w.Copy(&e.coded.bits, e.coded.bits.Since(0))
}

// pendingEvent is an event of a datagram that has not yet been accepted.
type pendingEvent struct {
	Event
	number     int64
	start, end int
}

func (c *Receiver) readEvents(r *bitio.Reader, tick int64) {
	c.pendingEvents = c.pendingEvents[:0]
	c.eventWords = c.eventWords[:0]
	for number := int64(0); r.Bool(); {
		if len(c.pendingEvents) == 0 {
			number = r.Counter(c.newestEvent)
		} else {
			number += r.Bounded(0, eventWindow) + 1
		}
		e := pendingEvent{number: number, start: len(c.eventWords)}
		if last := len(c.pendingEvents) - 1; last >= 0 && r.Bool() {
			e.Tick = c.pendingEvents[last].Tick
		} else {
			e.Tick = tick - r.Bounded(0, int64(c.TickRate))
			if r.Bool() {
				e.Command = e.Tick - r.Bounded(0, 1<<30)
			}
		}
		e.Type, c.eventWords = c.ReadEvent(r, c.eventWords)
		e.end = len(c.eventWords)
		c.pendingEvents = append(c.pendingEvents, e)
	}
}

// acceptEvents returns the pending events that have not been seen before.
func (c *Receiver) acceptEvents() []Event {
	c.events = c.events[:0]
	for _, e := range c.pendingEvents {
		seen := &c.seenEvents[uint64(e.number)%eventWindow]
		if e.number <= c.newestEvent-eventWindow || *seen == uint16(e.number/eventWindow)+1 {
			continue
		}
		*seen, c.newestEvent = uint16(e.number/eventWindow)+1, max(c.newestEvent, e.number)
		e.Words = c.eventWords[e.start:e.end]
		c.events = append(c.events, e.Event)
	}
	return c.events
}
