package tick

import (
	arche "github.com/mlange-42/arche/ecs"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// EquipEntities gives each entity the engine's components that its others call for, and frees the ids of those that a
// game has removed through Arche itself.
func EquipEntities(s *server.Server) func() {
	identity := s.Identity.ID
	transform := s.Transform.ID
	shiftable := s.Shiftable.ID
	past := s.History.ID
	published := world.Private[publication](s.World)
	footing := s.Walkers.Footing
	extent := s.Shifter.Extents.Extent
	rules := []struct {
		lacking *arche.CachedFilter
		equip   func(world.Entity)
	}{
		{s.Lacking(s.Published.ID, identity, transform), func(e world.Entity) { s.Published.Ensure(e) }},
		{s.Lacking(published.ID, identity, transform), func(e world.Entity) { published.Ensure(e) }},
		{s.Lacking(footing.ID, identity, s.Walker.ID), func(e world.Entity) { footing.Ensure(e) }},
		{s.Lacking(extent.ID, identity, transform, shiftable), func(e world.Entity) {
			s.SavedState.Ensure(e)
			extent.Ensure(e)
			s.History.Ensure(e)
		}},
		{s.Lacking(shiftable, identity, extent.ID), func(e world.Entity) {
			s.History.Remove(e)
			s.SavedState.Remove(e)
			extent.Remove(e)
			s.Shifter.Extents.Drop(s.ID(e))
		}},
		{s.Lacking(past, identity, extent.ID), func(e world.Entity) { s.History.Ensure(e) }},
	}
	var found []world.Entity
	return func() {
		for _, slot := range s.Slots {
			if slot.ID != 0 && !s.Arche.Alive(slot.Entity) {
				s.Unbind(slot.ID)
			}
		}
		for _, rule := range rules {
			found = s.Collect(rule.lacking, found)
			for _, e := range found {
				rule.equip(e)
				s.Changes.Note(e)
			}
		}
	}
}
