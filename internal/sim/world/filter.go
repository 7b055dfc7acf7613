package world

import (
	"slices"

	arche "github.com/mlange-42/arche/ecs"
)

// With returns a filter of the entities that have all of some components. Arche keeps it up to date.
func (w *World) With(ids ...arche.ID) *arche.CachedFilter {
	all := arche.All(ids...)
	return w.cache(&all)
}

// Lacking returns a filter of the entities that have all of some components, but not another.
func (w *World) Lacking(absent arche.ID, ids ...arche.ID) *arche.CachedFilter {
	filter := arche.All(ids...).Without(absent)
	return w.cache(&filter)
}

func (w *World) cache(filter arche.Filter) *arche.CachedFilter {
	cached := w.Arche.Cache().Register(filter)
	return &cached
}

// Collect lists a filter's entities in the storage of list, for a system that adds or removes components, which no
// open query allows.
func (w *World) Collect(filter *arche.CachedFilter, list []Entity) []Entity {
	list = list[:0]
	for query := w.Arche.Query(filter); query.Next(); {
		list = append(list, query.Entity())
	}
	return list
}

// SortBySlot puts entities that have ids in the order that every side agrees on. Arche's depends on their history.
func (w *World) SortBySlot(list []Entity) {
	slices.SortFunc(list, func(a, b Entity) int {
		return SlotOf(w.Identity.Get(a).ID) - SlotOf(w.Identity.Get(b).ID)
	})
}
