package entities

import (
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/plumbing/prefetch"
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
	t.stateOf(id).Update(t.world, e, t.sentOf(e), mask, mask)
}

// PrefetchRow asks for what PrefetchState reads.
func (t *Table) PrefetchRow(id components.ID) { prefetch.Value(t.stateOf(id)) }

// PrefetchState asks for what Round reads.
func (t *Table) PrefetchState(id components.ID) { t.stateOf(id).Prefetch() }

// Keep copies what has changed of some entities into the store.
func (t *Table) Keep(ids []components.ID) {
	const entitiesPerBatch = 32 // which are fetched from memory together
	for batch := range slices.Chunk(ids, entitiesPerBatch) {
		t.keepBatch(batch)
	}
}

func (t *Table) keepBatch(ids []components.ID) {
	for _, id := range ids {
		t.PrefetchRow(id)
	}
	for _, id := range ids {
		t.PrefetchState(id)
	}
	t.changed = t.changed[:0]
	for _, id := range ids {
		if t.quantise(t.world.Slots[world.SlotOf(id)].Entity, t.stateOf(id)) {
			t.changed = append(t.changed, uint32(id))
		}
	}

	t.store.Prefetch(t.changed)
	for _, id := range t.changed {
		state := t.stateOf(components.ID(id))
		t.store.Put(id, &state.Record, state.Changed)
		state.Changed = 0
	}
}

// quantise reports whether an entity has changed since it was last kept. What a controller is sent is left quantised in
// the world, so that the next command starts from the same state on both sides.
func (t *Table) quantise(e world.Entity, state *world.Quantiser) bool {
	w := t.world
	sent := t.sentOf(e)
	rounded := t.alwaysRounded
	if owned := sent&w.Transform.Bit != 0; owned {
		rounded = sent
	}
	// A command leaves its entity quantised, so what differs now was not of its doing.
	changed := state.Update(w, e, sent, sent, rounded)
	if changed&w.Def.Schema.Predicted() != 0 && w.Controlled.Has(e) {
		t.Overruled.Raise(e)
	}
	return state.Changed != 0
}
