package tick

import (
	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/walk"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// EquipEntities gives each entity the engine's components that its others call for, and frees the ids of those that a
// game has removed through Arche itself.
func EquipEntities(w *world.World, walkers *walk.Walkers, extents *rewind.Extents) func() {
	identity := w.Identity.ID
	published := world.Private[publication](w)
	rules := []struct {
		lacking *arche.CachedFilter
		equip   func(world.Entity)
	}{
		{w.Lacking(w.Published.ID, identity, w.Transform.ID), func(e world.Entity) { w.Published.Ensure(e) }},
		{w.Lacking(published.ID, identity, w.Transform.ID), func(e world.Entity) { published.Ensure(e) }},
		{w.Lacking(walkers.Footing.ID, identity, w.Walker.ID), func(e world.Entity) { walkers.Footing.Ensure(e) }},
		{w.Lacking(extents.Extent.ID, identity, w.Transform.ID, w.Shiftable.ID), func(e world.Entity) {
			w.SavedState.Ensure(e)
			extents.Extent.Ensure(e)
			w.History.Ensure(e)
		}},
		{w.Lacking(w.Shiftable.ID, identity, extents.Extent.ID), func(e world.Entity) {
			w.History.Remove(e)
			w.SavedState.Remove(e)
			extents.Extent.Remove(e)
			extents.Drop(w.ID(e))
		}},
		{w.Lacking(w.History.ID, identity, extents.Extent.ID), func(e world.Entity) { w.History.Ensure(e) }},
	}

	var found []world.Entity
	return func() {
		for _, slot := range w.Slots {
			if slot.ID != 0 && !w.Arche.Alive(slot.Entity) {
				w.Unbind(slot.ID)
			}
		}
		for _, rule := range rules {
			found = w.Collect(rule.lacking, found)
			for _, e := range found {
				rule.equip(e)
				w.Changes.Note(e)
			}
		}
	}
}
