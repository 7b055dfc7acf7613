package entities

import (
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/plumbing/prefetch"
	"github.com/hindsight/hindsight/internal/plumbing/workers"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/netsync"
)

func (t *Table) stateOf(id components.ID) *world.Quantiser { return &t.rows[world.SlotOf(id)].state }

// sentOf returns the components that anyone is sent of an entity.
func (t *Table) sentOf(e world.Entity) uint64 {
	w := t.world
	sent := schema.Every
	if w.Off.Has(netsync.Trajectories) && w.Missile.Has(e) {
		sent &^= w.Trajectory.Bit
	}
	if !w.Controlled.Has(e) && !w.Connection.Has(e) {
		sent &^= w.Transform.Bit
	}
	return sent
}

// Round moves some of an entity's components onto the values that the wire carries.
func (t *Table) Round(e world.Entity, id components.ID, mask uint64) {
	_, err := t.stateOf(id).Update(t.world, e, t.sentOf(e), mask, mask)
	t.world.CheckRange(err)
}

// PrefetchRow asks for what PrefetchState reads.
func (t *Table) PrefetchRow(id components.ID) { prefetch.Value(t.stateOf(id)) }

// PrefetchState asks for what Round reads.
func (t *Table) PrefetchState(id components.ID) { t.stateOf(id).Prefetch() }

// Keep copies what has changed of some entities into the store. The workers share the search for changes.
func (t *Table) Keep(ids []components.ID, pool *workers.Pool) {
	const entitiesPerBatch = 32 // which are fetched from memory together
	t.kept = slices.Grow(t.kept[:0], len(ids))[:len(ids)]
	for i, id := range ids {
		t.kept[i] = keeping{id: id}
	}
	pool.Share(len(ids), workers.Split{PerWorker: 256, PerBatch: entitiesPerBatch}, t.quantiseBatch)

	t.changed = t.changed[:0]
	for i := range t.kept {
		k := &t.kept[i]
		t.world.CheckRange(k.outOfRange)
		if k.overruled {
			t.Overruled.Raise(t.world.Slots[world.SlotOf(k.id)].Entity)
		}
		if k.changed {
			t.changed = append(t.changed, uint32(k.id))
		}
	}
	for batch := range slices.Chunk(t.changed, entitiesPerBatch) {
		t.store.Prefetch(batch)
		for _, id := range batch {
			state := t.stateOf(components.ID(id))
			t.store.Put(id, &state.Record, state.Changed)
			state.Changed = 0
		}
	}
}

// keeping is an entity, and what Keep has found of it.
type keeping struct {
	id                 components.ID
	changed, overruled bool
	outOfRange         error
}

func (t *Table) quantiseSome(_, from, to int) {
	batch := t.kept[from:to]
	for i := range batch {
		t.PrefetchRow(batch[i].id)
	}
	for i := range batch {
		t.PrefetchState(batch[i].id)
	}
	for i := range batch {
		t.quantise(&batch[i])
	}
}

// quantise finds whether an entity has changed since it was last kept. What a controller is sent is left quantised in
// the world, so that the next command starts from the same state on both sides.
func (t *Table) quantise(k *keeping) {
	w := t.world
	e := w.Slots[world.SlotOf(k.id)].Entity
	state := t.stateOf(k.id)
	sent := t.sentOf(e)
	rounded := t.alwaysRounded
	if owned := sent&w.Transform.Bit != 0; owned {
		rounded = sent
	}
	var changed uint64
	changed, k.outOfRange = state.Update(w, e, sent, sent, rounded)
	k.changed = state.Changed != 0
	// A command leaves its entity quantised, so what differs now was not of its doing.
	k.overruled = changed&w.Def.Schema.Predicted() != 0 && w.Controlled.Has(e)
}
