package frame

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/client/screen"
	"github.com/hindsight/hindsight/internal/sim/missile"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// Interpolate writes the drawn pose of every entity but the missiles, from the frame's stamp alone.
func Interpolate(w *world.World, picture *screen.Screen, predicted *predict.Set, sweeper *missile.Sweeper) func() {
	placed := w.With(w.Identity.ID, w.Transform.ID, w.Drawn.ID)
	view := picture.View()
	return func() {
		picture.BeginFrame()
		sweeper.BeginFrame(view.Eye)
		for query := w.Arche.Query(placed); query.Next(); {
			if missile.FliesAlone(w, query.Entity()) {
				continue
			}
			id := w.Identity.In(&query).ID
			drawn := w.Drawn.In(&query)
			before := drawn.Origin
			*drawn = view.Draw(id)
			sweeper.NoteStep(query.Entity(), before, drawn.Origin)

			follows := query.Has(w.Trajectory.ID) || query.Has(w.Attached.ID)
			if drawn.Visible && !drawn.Velocity.IsZero() && !follows && predicted.Controlling(id) == nil {
				picture.Counts.Sightings++
				if drawn.Frozen {
					picture.Counts.FrozenSightings++
				}
			}
		}

		// What a command has spawned has no id until the server sends it.
		for _, m := range predicted.Touched {
			if m.ID == 0 && w.Alive(m.Entity) && !missile.FliesAlone(w, m.Entity) {
				*w.Drawn.Get(m.Entity) = components.Drawn{Pose: view.TrailPose(&m.Trail), Visible: w.Transform.Has(m.Entity)}
			}
		}
	}
}
