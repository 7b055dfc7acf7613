package tick

import (
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

// StoreHistory copies each shiftable entity's published pose and hitbox into its History.
func StoreHistory(w *world.World) func() {
	shiftable := w.With(w.Published.ID, w.History.ID)
	return func() {
		for query := w.Arche.Query(shiftable); query.Next(); {
			var shape physics.Shape
			if hitbox := w.Hitbox.In(&query); hitbox != nil {
				shape = hitbox.Shape
			}
			w.History.In(&query).Set(w.Tick(), *w.Published.In(&query), shape)
		}
	}
}
