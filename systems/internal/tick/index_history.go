package tick

import (
	"github.com/hindsight/hindsight/internal/sim/history"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// IndexHistory keeps the index of where a rewind can put each collider.
func IndexHistory(w *world.World, extents *rewind.Extents) func() {
	shiftable := w.With(w.Identity.ID, w.History.ID, extents.Extent.ID)
	carried := w.Lacking(w.History.ID, w.Identity.ID, w.Attached.ID, w.Hitbox.ID)
	return func() {
		extents.Begin()
		for query := w.Arche.Query(shiftable); query.Next(); {
			if hitbox := w.Hitbox.In(&query); hitbox != nil {
				past := (*history.Ring)(w.History.In(&query))
				extents.Update(query.Entity(), w.Identity.In(&query).ID, extents.Extent.In(&query), past, hitbox.Layers)
			}
		}
		for query := w.Arche.Query(carried); query.Next(); { // each goes where its parent does
			extents.Always(w.Identity.In(&query).ID)
		}
	}
}
