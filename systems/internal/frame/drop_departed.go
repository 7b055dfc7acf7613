package frame

import (
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// DropDeparted lets go of the entities whose removal the view has reached.
func DropDeparted(w *world.World, view *rewind.View) func() {
	return func() {
		for _, slot := range w.Slots {
			if !slot.Departed {
				continue
			}
			e := slot.Entity
			shown := w.Alive(e) && w.Drawn.Has(e) && w.Transform.Has(e) && w.Drawn.Get(e).Visible
			if !shown && !view.Expects(slot.ID) {
				w.Unbind(slot.ID)
			}
		}
	}
}
