package world

import (
	"errors"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
)

// MatchID is the entity that holds a match's singletons.
const MatchID components.ID = 1

// Slot is the entity that now has a slot. An id is a slot under a generation, which tells its entities apart.
type Slot struct {
	ID     components.ID
	Entity Entity
	// Departed is set on a client once the server has removed or withheld the entity. It stays only to be drawn,
	// until the view reaches that.
	Departed bool
}

// SlotOf returns the place of an id in World.Slots, and in any other table by slot.
func SlotOf(id components.ID) int { return snapshot.Slot(uint32(id)) }

// Row returns an id's row of a table by slot, which it lengthens if need be.
func Row[T any](table *[]T, id components.ID) *T {
	if missing := SlotOf(id) + 1 - len(*table); missing > 0 {
		*table = append(*table, make([]T, missing)...)
	}
	return &(*table)[SlotOf(id)]
}

// Entity returns the entity with an id, if this world has it.
func (w *World) Entity(id components.ID) (Entity, bool) {
	slot := snapshot.Slot(uint32(id))
	if id == 0 || slot >= len(w.Slots) || w.Slots[slot].ID != id || !w.Arche.Alive(w.Slots[slot].Entity) {
		return Entity{}, false
	}
	return w.Slots[slot].Entity, true
}

// Alive is false for the zero entity too.
func (w *World) Alive(e Entity) bool { return !e.IsZero() && w.Arche.Alive(e) }

// ID returns zero for an entity that is dead, local or only predicted.
func (w *World) ID(e Entity) components.ID {
	if w.Alive(e) {
		if identity := w.Identity.Get(e); identity != nil {
			return identity.ID
		}
	}
	return 0
}

// Current is Entity, but false for one that has departed.
func (w *World) Current(id components.ID) (Entity, bool) {
	e, alive := w.Entity(id)
	return e, alive && !w.Slots[SlotOf(id)].Departed
}

// Bind gives an entity its id.
func (w *World) Bind(e Entity, id components.ID) {
	*Row(&w.Slots, id) = Slot{ID: id, Entity: e}
	w.Identity.Ensure(e).ID = id
	w.Changes.Note(e)
}

// Unbind frees an id, and removes its entity if that is still alive.
func (w *World) Unbind(id components.ID) {
	if e, alive := w.Entity(id); alive {
		w.Arche.RemoveEntity(e)
	}
	w.Slots[SlotOf(id)] = Slot{}
	w.Unbound.Raise(id)
}

// Despawn asks for an entity's removal once the running system or command has ended.
func (w *World) Despawn(e Entity) { w.doomed = append(w.doomed, e) }

// RemoveDoomed carries out Despawn. remove decides about the entities that have an id.
func (w *World) RemoveDoomed(remove func(components.ID)) {
	for _, e := range w.doomed {
		switch id := w.ID(e); {
		case !w.Alive(e):
		case id == 0:
			w.Arche.RemoveEntity(e)
		case id == MatchID || w.Connection.Has(e):
			w.Fault("despawn", errors.New("a player's entity or the match's cannot be despawned: use Kick, or remove components"))
		default:
			remove(id)
		}
	}
	w.doomed = w.doomed[:0]
}

// Ping returns the round trip that the server has measured for a player, or zero if this world lacks the player.
func (w *World) Ping(player components.ID) time.Duration {
	if e, alive := w.Entity(player); alive && w.Connection.Has(e) {
		return time.Duration(w.Connection.Get(e).PingMillis) * time.Millisecond
	}
	return 0
}
