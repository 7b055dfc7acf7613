package tick

import (
	"github.com/hindsight/hindsight/internal/sim/prop"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// StepProps moves every prop.
func StepProps(w *world.World, props *prop.Props) func() {
	all := w.With(w.Identity.ID, w.Transform.ID, w.Prop.ID)
	w.Unbound.Listen(props.Vacate)
	var found []world.Entity
	return func() {
		props.DropRiders()
		found = w.Collect(all, found)
		props.Step(found, w.Tick())
	}
}
