package demo

import (
	"math/bits"
	"slices"
	"time"

	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync/transport"
)

// unlimitedBytes is the size of a datagram that never leaves the process.
const unlimitedBytes = 1 << 26

// relay turns a demo's frames into today's snapshots, and is the connection that a client reads them from.
type relay struct {
	store              *snapshot.Store
	encoder            *snapshot.Encoder
	sender             *snapshot.Sender
	components, events []migration // by stored index
	tick               int64
	shown              []uint32
	record             schema.Record

	messages, datagrams [][]byte
	closed              *transport.Closed
}

// migration is nil for a type that the game no longer has.
type migration struct {
	*schema.Migration
	index int
}

func migrations(stored, current []*schema.Type) []migration {
	found := make([]migration, len(stored))
	for i, old := range stored {
		// The engine and a game may each have a type of one name, so the nth of a name pairs with the nth.
		skip := 0
		for _, earlier := range stored[:i] {
			if earlier.Name == old.Name {
				skip++
			}
		}
		for index, t := range current {
			if t.Name == old.Name {
				skip--
				if skip == -1 {
					found[i] = migration{schema.NewMigration(old, t), index}
				}
			}
		}
	}
	return found
}

func (r *relay) open(def *world.Definition, rules control.Rules, stored *snapshot.Format) {
	r.store = snapshot.NewStore(snapshot.Format{Schema: &def.Schema, Events: def.Events, TickRate: rules.TickRate, KeepTicks: 2 * int64(rules.TickRate)})
	r.encoder, r.sender = snapshot.NewEncoder(r.store), snapshot.NewSender(r.store, 1, 0)
	r.components, r.events = migrations(stored.Schema.Types, def.Schema.Types), migrations(stored.Events, def.Events)
	r.messages = append(r.messages, control.Encode(control.KindWelcome, control.Welcome{Info: control.Info{Rules: rules}, FirstSeq: 1}))
}

func (r *relay) send(w *worldState, events []snapshot.Event) {
	r.tick = w.tick
	r.store.Begin(w.tick)
	for _, id := range r.shown {
		if w.slot(snapshot.Slot(id)).id != id {
			r.store.Remove(id)
		}
	}
	r.shown = r.shown[:0]
	for i := range w.slots {
		if tenant := &w.slots[i]; tenant.id != 0 {
			r.store.Put(tenant.id, r.migrate(w.Schema, &tenant.Record), schema.Every)
			r.sender.Show(tenant.id, snapshot.Interest{Class: schema.Recorder, Priority: 1})
			r.shown = append(r.shown, tenant.id)
		}
	}
	for _, event := range events {
		if m := r.events[event.Type]; m.Migration != nil {
			words := make([]int32, len(r.store.Events[m.index].Words))
			m.Convert(event.Words, words)
			r.sender.Queue(r.store.Code(m.index, words), 0)
		}
	}
	r.sender.Retire(r.encoder)
	r.sender.Send(r.encoder, snapshot.Receipt{Command: w.tick}, snapshot.Budget{Bytes: unlimitedBytes, DatagramBytes: unlimitedBytes}, (*outlet)(r))
	r.encoder.Finish()
	r.sender.Acknowledge(snapshot.Held{Newest: r.sender.NextSeq() - 1}) // nothing is lost on the way
}

func (r *relay) migrate(stored *schema.Schema, record *schema.Record) *schema.Record {
	var mask uint64
	for left := record.Mask; left != 0; left &= left - 1 {
		if m := r.components[bits.TrailingZeros64(left)]; m.Migration != nil {
			mask |= 1 << m.index
		}
	}
	r.store.Schema.Resize(&r.record, mask)
	for i, m := range r.components {
		if m.Migration != nil && record.Has(i) {
			m.Convert(stored.Part(record, i), r.store.Schema.Part(&r.record, m.index))
		}
	}
	return &r.record
}

type outlet relay

func (o *outlet) SendDatagram(p []byte) { o.datagrams = append(o.datagrams, slices.Clone(p)) }

func shift(queue *[][]byte) (first []byte, ok bool) {
	if len(*queue) == 0 {
		return nil, false
	}
	first = (*queue)[0]
	*queue = (*queue)[1:]
	return first, true
}

func (r *relay) ReceiveDatagram() ([]byte, time.Duration, bool) {
	p, ok := shift(&r.datagrams)
	return p, 0, ok
}

func (r *relay) ReceiveMessage() ([]byte, bool) { return shift(&r.messages) }
func (r *relay) SendDatagram([]byte)            {}
func (r *relay) SendMessage([]byte) error       { return nil }
func (r *relay) Budget(int) int                 { return transport.MaxDatagramBytes }
func (r *relay) RemoteAddr() string             { return "demo" }

func (r *relay) Close(reason transport.Reason, text string) {
	if r.closed == nil {
		r.closed = &transport.Closed{Reason: reason, Text: text}
	}
}

func (r *relay) Err() error {
	if r.closed == nil {
		return nil
	}
	return r.closed
}
