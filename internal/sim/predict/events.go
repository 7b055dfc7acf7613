package predict

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync"
)

const (
	// A correction can move an event to a neighbouring command; within this span it is still the same event.
	sameEventSpan = 250 * time.Millisecond
	// The server stops repeating an event after a second, so a copy that has not come by this time never will.
	copyWait         = 1500 * time.Millisecond
	maxWaitingEvents = 4096
)

// Event is an event as a client fires it.
type Event struct {
	Type                 int
	Tick                 int64
	Key                  uint64
	Predicted, Withdrawn bool
	// Words is good for the frame in which it fires.
	Words []int32
	// reusable is set if nothing keeps Words after that.
	reusable bool
}

// Events makes sure that a client fires each event once, whether it predicts it, replays it or is sent it.
type Events struct {
	world *world.World
	// fired holds the events of this frame, and postponed those of earlier frames that the host has yet to read.
	fired, postponed []Event
	// These wait for the view, and for the snapshot of their tick.
	delayed, reliable []Event
	predicted         []predictedEvent
	lastKey           uint64
	spareWords        [][]int32
}

// Whoever raises an event again claims the predicted one that it is.
const (
	byReplay = iota
	byServer
)

type predictedEvent struct {
	Event
	claims [2]claim
}

type claim struct {
	open bool
	// standIn is an event with another value that has claimed it. It gives way to one with the same.
	standIn *Event
}

// NewEvents returns those of a client's world.
func NewEvents(w *world.World) *Events { return &Events{world: w} }

// Fired returns the events of this frame.
func (e *Events) Fired() []Event { return e.fired }

// BeginFrame forgets the events of the last frame.
func (e *Events) BeginFrame() {
	for i := range e.fired {
		if e.fired[i].reusable {
			e.spareWords = append(e.spareWords, e.fired[i].Words)
		}
	}
	e.fired = e.fired[:0]
}

func (e *Events) copyOf(words []int32) []int32 {
	var storage []int32
	if last := len(e.spareWords) - 1; last >= 0 {
		storage, e.spareWords = e.spareWords[last][:0], e.spareWords[:last]
	}
	return append(storage, words...)
}

// Postpone keeps this frame's events for a host that reads events between frames, and is not yet doing so.
func (e *Events) Postpone() {
	e.postponed = append(e.postponed, e.fired...)
	e.fired = nil
}

// EndFrame hands the host what was postponed. The game's systems have run by now, so they see no event twice.
func (e *Events) EndFrame() {
	e.fired = slices.Insert(e.fired, 0, e.postponed...)
	e.postponed = nil
}

func (e *Events) withKey(event Event) Event {
	e.lastKey++
	event.Key = e.lastKey
	return event
}

// match pairs an event of a command with the predicted one that it is: the closest with the same value, or else one of
// its type from the same command. It returns the event, or the stand-in that it displaces, if that is left over.
func (e *Events) match(by int, event Event, command int64) (left Event, isLeft bool) {
	var same, similar *predictedEvent
	nearestTicks := e.world.Ticks(sameEventSpan) + 1
	for i := range e.predicted {
		p := &e.predicted[i]
		claim := &p.claims[by]
		ticksApart := max(p.Tick-command, command-p.Tick)
		available := claim.open || claim.standIn != nil && ticksApart == 0
		switch {
		case p.Type != event.Type || !available:
		case slices.Equal(p.Words, event.Words):
			if ticksApart < nearestTicks {
				same = p
				nearestTicks = ticksApart
			}
		case claim.open && ticksApart == 0 && similar == nil:
			similar = p
		}
	}

	switch {
	case same != nil && (nearestTicks == 0 || similar == nil):
		displaced := same.claims[by].standIn
		same.claims[by] = claim{}
		same.Tick = command
		if displaced != nil {
			return e.match(by, *displaced, command)
		}
	case similar != nil:
		similar.claims[by] = claim{standIn: &event}
	default:
		return event, true
	}
	return Event{}, false
}

// Predict takes an event of a command, and keeps words.
func (e *Events) Predict(eventType int, words []int32, command int64) {
	event, isNew := e.match(byReplay, Event{Type: eventType, Tick: command, Predicted: true, Words: words}, command)
	if isNew {
		event = e.withKey(event)
		e.fired = append(e.fired, event)
		e.predicted = append(e.predicted, predictedEvent{event, [2]claim{byServer: {open: true}}})
	}
}

// Arrive takes an event from the server.
func (e *Events) Arrive(sent snapshot.Event) {
	event := Event{Type: sent.Type, Tick: sent.Tick, Words: e.copyOf(sent.Words), reusable: sent.Command == 0}
	switch timing := e.world.Def.Timings[sent.Type]; {
	case sent.Command != 0:
		if left, isNew := e.match(byServer, event, sent.Command); isNew {
			e.fired = append(e.fired, e.withKey(left))
		}
	case timing == world.Reliably:
		e.hold(&e.reliable, event)
	case timing == world.AtViewTime || e.world.Off.Has(netsync.EarlyTransition):
		e.hold(&e.delayed, event)
	default:
		e.fired = append(e.fired, e.withKey(event))
	}
}

// hold makes an event wait. If too many do, the oldest fires early.
func (e *Events) hold(waiting *[]Event, event Event) {
	*waiting = append(*waiting, e.withKey(event))
	if len(*waiting) > maxWaitingEvents {
		e.fired = append(e.fired, (*waiting)[0])
		*waiting = (*waiting)[1:]
	}
}

// ReleaseReliable fires the reliable events up to a tick whose snapshot has arrived, so that they find the entities
// that they name.
func (e *Events) ReleaseReliable(tick int64) { e.release(&e.reliable, tick) }

// ReleaseDelayed fires the events that the view has reached.
func (e *Events) ReleaseDelayed(view netsync.Time) { e.release(&e.delayed, view.Tick()) }

func (e *Events) release(waiting *[]Event, tick int64) {
	*waiting = slices.DeleteFunc(*waiting, func(event Event) bool {
		due := event.Tick <= tick
		if due {
			e.fired = append(e.fired, event)
		}
		return due
	})
}

// Undo starts a replay of the commands after one.
func (e *Events) Undo(acked int64) {
	for i := range e.predicted {
		e.predicted[i].claims[byReplay] = claim{open: e.predicted[i].Tick > acked}
	}
}

// Withdraw ends a replay. It takes back the events that were not raised again, and those whose copy from the server
// is overdue.
func (e *Events) Withdraw(acked int64) {
	kept := e.predicted[:0]
	for _, p := range e.predicted {
		overdue := acked-p.Tick > e.world.Ticks(copyWait)
		unconfirmed := p.claims[byServer].open
		p.Withdrawn = unconfirmed && (overdue || p.claims[byReplay].open)
		if p.Withdrawn {
			e.fired = append(e.fired, p.Event)
		} else if !overdue {
			p.claims[byReplay] = claim{}
			kept = append(kept, p)
		}
	}
	e.predicted = kept
}
