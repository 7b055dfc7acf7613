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

// Shown is an event that a client fires.
type Shown struct {
	Type                 int
	Tick                 int64
	Key                  uint64
	Predicted, Withdrawn bool
	Words                []int32
}

// Events makes sure that a client fires each event once, whether it predicts it, replays it or is sent it.
type Events struct {
	// Fired holds the events of this frame.
	Fired []Shown
	// Carried events fire in the next frame.
	Carried []Shown

	// These wait for the view, and for the snapshot of their tick.
	delayed, reliable []Shown
	predicted         []predictedEvent
	lastKey           uint64
}

// Whoever raises an event again claims the predicted one that it is.
const (
	byReplay = iota
	byServer
)

type predictedEvent struct {
	Shown
	claims [2]claim
}

type claim struct {
	open bool
	// standIn is an event with another value that has claimed it. It gives way to one with the same.
	standIn *Shown
}

func (e *Events) named(shown Shown) Shown {
	e.lastKey++
	shown.Key = e.lastKey
	return shown
}

// match pairs an event of a command with the predicted one that it is: the closest with the same value, or else one of
// its type from the same command. It returns the event, or the stand-in that it displaces, if that is left over.
func (e *Events) match(w *world.World, by int, event Shown, command int64) (left Shown, isLeft bool) {
	var same, similar *predictedEvent
	nearest := w.Ticks(sameEventSpan) + 1
	for i := range e.predicted {
		p := &e.predicted[i]
		c := &p.claims[by]
		apart := max(p.Tick-command, command-p.Tick)
		switch available := c.open || c.standIn != nil && apart == 0; {
		case p.Type != event.Type || !available:
		case slices.Equal(p.Words, event.Words):
			if apart < nearest {
				same = p
				nearest = apart
			}
		case c.open && apart == 0 && similar == nil:
			similar = p
		}
	}
	switch {
	case same != nil && (nearest == 0 || similar == nil):
		displaced := same.claims[by].standIn
		same.claims[by] = (claim{})
		same.Tick = command
		if displaced != nil {
			return e.match(w, by, *displaced, command)
		}
	case similar != nil:
		similar.claims[by] = claim{standIn: &event}
	default:
		return event, true
	}
	return Shown{}, false
}

// Predict takes an event of the running command, and keeps words.
func (e *Events) Predict(w *world.World, eventType int, words []int32) {
	if shown, isNew := e.match(w, byReplay, Shown{Type: eventType, Tick: w.Tick, Predicted: true, Words: words}, w.Tick); isNew {
		shown = e.named(shown)
		e.Fired = append(e.Fired, shown)
		e.predicted = append(e.predicted, predictedEvent{shown, [2]claim{byServer: {open: true}}})
	}
}

// Arrive takes an event from the server.
func (e *Events) Arrive(w *world.World, event snapshot.Event) {
	shown := Shown{Type: event.Type, Tick: event.Tick, Words: slices.Clone(event.Words)}
	timing := w.Def.Timings[event.Type]
	list := &e.Fired
	switch {
	case event.Command != 0:
		var isNew bool
		shown, isNew = e.match(w, byServer, shown, event.Command)
		if !isNew {
			return
		}
	case timing == world.Reliably:
		list = &e.reliable
	case timing == world.AtViewTime || w.Off.Has(netsync.EarlyTransition):
		list = &e.delayed
	}
	*list = append(*list, e.named(shown))
	if list != &e.Fired && len(*list) > maxWaitingEvents {
		e.Fired = append(e.Fired, (*list)[0])
		*list = (*list)[1:]
	}
}

// ReleaseReliable fires the reliable events up to a tick whose snapshot has arrived, so that they find the entities
// that they name.
func (e *Events) ReleaseReliable(tick int64) { e.release(&e.reliable, tick) }

// ReleaseDelayed fires the events that the view has reached.
func (e *Events) ReleaseDelayed(view netsync.Time) { e.release(&e.delayed, view.Tick()) }

func (e *Events) release(waiting *[]Shown, tick int64) {
	*waiting = slices.DeleteFunc(*waiting, func(shown Shown) bool {
		due := shown.Tick <= tick
		if due {
			e.Fired = append(e.Fired, shown)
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
func (e *Events) Withdraw(w *world.World, acked int64) {
	kept := e.predicted[:0]
	for _, p := range e.predicted {
		overdue := acked-p.Tick > w.Ticks(copyWait)
		unconfirmed := p.claims[byServer].open
		p.Withdrawn = unconfirmed && (overdue || p.claims[byReplay].open)
		if p.Withdrawn {
			e.Fired = append(e.Fired, p.Shown)
		} else if !overdue {
			p.claims[byReplay] = claim{}
			kept = append(kept, p)
		}
	}
	e.predicted = kept
}
