package sim

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/internal/netsync/snapshot"
	"github.com/hindsight/hindsight/netsync"
)

const (
	// A correction can move an event to a neighbouring command; within this span it is still the same event.
	sameEventSpan    = 250 * time.Millisecond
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
	Fired     []Shown
	delayed   []Shown
	predicted []predictedEvent
	lastKey   uint64
}

type predictedEvent struct {
	Shown
	confirmed bool
	orphan    bool // a replay has undone its command and not yet raised it again
}

func (e *Events) stamp(eventType int, tick int64, words []int32) Shown {
	e.lastKey++
	return Shown{Type: eventType, Tick: tick, Key: e.lastKey, Words: words}
}

// nearest returns the eligible predicted event that is the same as another: one of its type from the same command,
// or else the closest with the same value.
func (e *Events) nearest(w *World, eventType int, command int64, words []int32, eligible func(*predictedEvent) bool) (found *predictedEvent) {
	best := w.Ticks(sameEventSpan) + 1
	for i := range e.predicted {
		p := &e.predicted[i]
		if apart := max(p.Tick-command, command-p.Tick); p.Type == eventType && apart < best && eligible(p) && (apart == 0 || slices.Equal(p.Words, words)) {
			found, best = p, apart
		}
	}
	return found
}

func (e *Events) predict(w *World, eventType int, words []int32) {
	if known := e.nearest(w, eventType, w.Tick, words, func(p *predictedEvent) bool { return p.orphan }); known != nil {
		known.orphan, known.Tick = false, w.Tick
		return
	}
	shown := e.stamp(eventType, w.Tick, words)
	shown.Predicted = true
	e.Fired, e.predicted = append(e.Fired, shown), append(e.predicted, predictedEvent{Shown: shown})
}

// Arrive takes an event from the server.
func (e *Events) Arrive(w *World, event snapshot.Event) {
	if event.Command != 0 {
		if known := e.nearest(w, event.Type, event.Command, event.Words, func(p *predictedEvent) bool { return !p.confirmed }); known != nil {
			known.confirmed = true
			return
		}
	}
	shown := e.stamp(event.Type, event.Tick, slices.Clone(event.Words))
	timing := w.Def.Timings[event.Type]
	waits := timing == AtViewTime || timing == OnArrival && w.Off.Has(netsync.EarlyTransition)
	if waits && event.Command == 0 && len(e.delayed) < maxWaitingEvents {
		e.delayed = append(e.delayed, shown)
	} else {
		e.Fired = append(e.Fired, shown)
	}
}

// Release fires the events that the view has reached.
func (e *Events) Release(view netsync.Time) {
	e.delayed = slices.DeleteFunc(e.delayed, func(shown Shown) bool {
		due := netsync.AtTick(shown.Tick) <= view
		if due {
			e.Fired = append(e.Fired, shown)
		}
		return due
	})
}

// Undo starts a replay of the commands after one.
func (e *Events) Undo(acked int64) {
	for i := range e.predicted {
		e.predicted[i].orphan = e.predicted[i].Tick > acked
	}
}

// Withdraw takes back the events that a replay did not raise again, and those whose copy from the server is
// overdue: it would have stopped trying by now.
func (e *Events) Withdraw(acked int64, tickRate int) {
	e.predicted = slices.DeleteFunc(e.predicted, func(p predictedEvent) bool {
		if p.confirmed {
			return p.orphan || p.Tick <= acked
		}
		if p.Withdrawn = p.orphan || acked-p.Tick > int64(tickRate)*3/2; p.Withdrawn {
			e.Fired = append(e.Fired, p.Shown)
		}
		return p.Withdrawn
	})
}
