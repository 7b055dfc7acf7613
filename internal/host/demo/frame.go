package demo

import (
	"errors"

	"github.com/hindsight/hindsight/internal/wire/bitio"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
)

// A frame is the ticks since the one before, the slots that changed, and events.

const (
	maxFrameGapTicks = 1 << 24
	maxWorldWords    = 16 << 20
	maxFrameEvents   = 1 << 14
)

var errTooLarge = errors.New("a frame holds more than a world can")

// tenant is the last state of a slot that was written or read. A zero id is an empty slot.
type tenant struct {
	id uint32
	schema.Record
}

// worldState is what both ends code frames against.
type worldState struct {
	snapshot.Format
	tick    int64
	slots   []tenant
	words   int
	scratch schema.Record
	coder   schema.Coder
}

func (w *worldState) slot(index int) *tenant {
	for index >= len(w.slots) {
		w.slots = append(w.slots, tenant{})
	}
	return &w.slots[index]
}

func (w *worldState) reset(tick int64) {
	for i := range w.slots {
		w.slots[i].empty()
	}
	w.tick = tick
}

func (t *tenant) empty() {
	t.id = 0
	t.Mask = 0
	t.Words = t.Words[:0]
	t.Bulk = t.Bulk[:0]
}

func (w *worldState) secondsTo(tick int64) float64 { return float64(tick-w.tick) / float64(w.TickRate) }

// write codes a frame. state gives a slot's entity, or a zero id.
func (w *worldState) write(out *bitio.Writer, tick int64, slots int, state func(slot int) (uint32, *schema.Record), events []snapshot.Event) {
	w.coder.Schema = w.Schema
	out.Uint(uint64(tick-w.tick), 1)
	next := 0
	for index := range max(slots, len(w.slots)) {
		id, record := state(index)
		was := w.slot(index)
		differing := ^uint64(0)
		if id == was.id && id != 0 {
			_, differing = w.Schema.Changes(&was.Record, record, schema.Every)
		}
		if id == was.id && (id == 0 || differing == 0) {
			continue
		}
		schema.WriteGap(out, index-next)
		next = index + 1
		if out.Bool(id != was.id) {
			was.empty()
			if !out.Bool(id != 0) {
				continue
			}
			out.Uint(uint64(id>>snapshot.SlotBits), 2)
		}
		w.coder.Write(out, &was.Record, record, schema.Recorder, w.secondsTo(tick), ^differing, 0)
		was.id = id
		was.CopyFrom(record)
	}
	schema.WriteEnd(out)
	for _, event := range events[:min(len(events), maxFrameEvents)] {
		out.Bool(true)
		w.WriteEvent(out, event.Type, event.Words)
	}
	out.Bool(false)
	w.tick = tick
}

// read applies a frame and returns its events.
func (w *worldState) read(r *bitio.Reader) (events []snapshot.Event) {
	tick := w.tick + r.Bounded(1, maxFrameGapTicks)
	next := 0
	for gap, more := schema.ReadGap(r); more; gap, more = schema.ReadGap(r) {
		index := next + gap
		next = index + 1
		if index == 0 || index >= snapshot.MaxSlots || w.words > maxWorldWords {
			r.Fail(errTooLarge)
			return nil
		}
		was := w.slot(index)
		if r.Bool() {
			was.empty()
			if !r.Bool() {
				continue
			}
			was.id = uint32(r.Bounded(2, snapshot.MaxSlots-1))<<snapshot.SlotBits | uint32(index)
		}
		w.Schema.Read(r, &was.Record, &w.scratch, schema.Recorder, w.secondsTo(tick), 0)
		w.words -= cap(was.Words) + cap(was.Bulk)
		was.CopyFrom(&w.scratch)
		w.words += cap(was.Words) + cap(was.Bulk)
	}
	for r.Bool() {
		event := snapshot.Event{Tick: tick}
		event.Type, event.Words = w.ReadEvent(r, nil)
		events = append(events, event)
		if len(events) > maxFrameEvents {
			r.Fail(errTooLarge)
		}
	}
	w.tick = tick
	return events
}
