// Package entities makes a server's replicated entities, gives them ids, and copies their states into the store that
// snapshots are coded from.
package entities

import (
	"fmt"
	"slices"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/plumbing/workers"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
)

// Table hands out ids, and keeps for each entity what cannot be in a component.
type Table struct {
	// Made hears of every new id.
	Made world.Signal[components.ID]
	// Overruled hears of each controlled entity whose predicted state has been changed by something other than its
	// player's commands.
	Overruled world.Signal[world.Entity]

	world *world.World
	store *snapshot.Store
	rows  []row      // by slot
	free  []freeSlot // oldest first
	// alwaysRounded holds the components that the server itself must use as they are sent.
	alwaysRounded uint64

	newTypes []arche.ID
	changed  []uint32
	kept     []keeping
	// quantiseBatch is quantiseSome, bound once so that a tick allocates nothing.
	quantiseBatch workers.Job
}

type row struct {
	generation uint16
	state      world.Quantiser
}

type freeSlot struct {
	slot int
	tick int64
}

// NewTable returns the table of an empty world.
func NewTable(w *world.World) *Table {
	t := &Table{
		world: w, store: snapshot.NewStore(w.Format()),
		rows:          make([]row, 1), // slot zero is no entity
		alwaysRounded: w.Published.Bit | w.Hitbox.Bit | w.Trajectory.Bit | w.Attached.Bit | w.Route.Bit,
	}
	t.quantiseBatch = t.quantiseSome
	w.Unbound.Listen(t.release)
	return t
}

// Store returns the recent states of every entity, which all senders share.
func (t *Table) Store() *snapshot.Store { return t.store }

// New makes a replicated entity with some components.
func (t *Table) New(with ...arche.ID) world.Entity {
	w := t.world
	slot := t.takeSlot()
	t.rows[slot].state.Reset()
	id := components.ID(t.rows[slot].generation)<<snapshot.SlotBits | components.ID(slot)

	t.newTypes = append(append(t.newTypes[:0], w.Identity.ID), with...)
	e := w.Arche.NewEntity(t.newTypes...)
	w.Bind(e, id)
	t.Made.Raise(id)
	return e
}

// takeSlot lets a slot rest before it is reused, so that clients finish drawing its last entity. Nothing else depends
// on that, as the generation tells the two apart.
func (t *Table) takeSlot() int {
	full := len(t.rows) == snapshot.MaxSlots
	if len(t.free) > 0 && (full || t.world.Tick()-t.free[0].tick > t.store.KeepTicks) {
		slot := t.free[0].slot
		t.free = slices.Delete(t.free, 0, 1)
		return slot
	}
	if full {
		panic(fmt.Sprintf("a server holds at most %d entities: despawn those that are done", snapshot.MaxSlots-1))
	}
	t.rows = append(t.rows, row{})
	return len(t.rows) - 1
}

func (t *Table) release(id components.ID) {
	slot := world.SlotOf(id)
	t.rows[slot].generation++
	t.free = append(t.free, freeSlot{slot, t.world.Tick()})
	t.store.Remove(uint32(id))
}
