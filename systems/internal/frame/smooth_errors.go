package frame

import (
	"github.com/hindsight/hindsight/internal/client/smoothing"
	"github.com/hindsight/hindsight/internal/client/timeline"
	"github.com/hindsight/hindsight/internal/sim/missile"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// SmoothErrors adds what is left of each correction to the drawn pose, and takes along what hangs on that entity or rides
// it. Only what the player predicts has a correction: no smoothing ever moves a target away from its hitbox.
func SmoothErrors(view *rewind.View, predicted *predict.Set, smoother *smoothing.Smoother, times *timeline.Timeline) func() {
	w := view.Space.World
	f := &followers{world: w, space: view.Space, view: view, predicted: predicted, smoother: smoother}
	children := w.With(w.Attached.ID, w.Drawn.ID)
	others := w.Lacking(w.Attached.ID, w.Published.ID, w.Drawn.ID)
	return func() {
		smoother.Fade(times.Elapsed(), f.isTarget)
		for query := w.Arche.Query(children); query.Next(); {
			f.follow(query.Entity(), 0)
		}
		for query := w.Arche.Query(others); query.Next(); {
			under, riding := w.Entity(w.Published.In(&query).Parent)
			if riding && predicted.Simulates(w, under) && f.follow(under, 0) {
				f.moveWith(query.Entity(), under)
			}
		}
	}
}

// followers moves entities with a parent that is drawn off its place.
type followers struct {
	world     *world.World
	space     *space.Space
	view      *rewind.View
	predicted *predict.Set
	smoother  *smoothing.Smoother
}

// isTarget is false for what the player predicts, and for what hangs on a prop that it predicts.
func (f *followers) isTarget(e world.Entity) bool {
	id := f.world.ID(e)
	isPredicted := f.predicted.Controlling(id) != nil || f.predicted.Prop(id) != nil
	return f.world.Shiftable.Has(e) && !isPredicted && !f.predicted.Simulates(f.world, f.space.ParentOf(e))
}

// moveWith gives an entity all of the correction of what carries it.
func (f *followers) moveWith(e, carrier world.Entity) {
	w := f.world
	own := f.view.Draw(w.ID(e))
	from := f.view.Draw(w.ID(carrier))
	to := w.Drawn.Get(carrier)
	drawn := w.Drawn.Get(e)
	drawn.Origin = space.Carried(own.Origin, &from.Pose, &to.Pose)
	if w.Attached.Has(e) {
		drawn.Angles = space.Spun(own.Angles, space.TurnBetween(from.Angles, to.Angles))
	}
}

// follow reports whether an entity is drawn apart from where the stamp has it, as a corrected one and a missile are,
// and hangs a child of such a one on it anew.
func (f *followers) follow(e world.Entity, depth int) (apart bool) {
	w := f.world
	parent := f.space.ParentOf(e)
	drawn := w.Drawn.Get(e)
	switch {
	case drawn == nil || f.isTarget(e) || depth > world.MaxParents:
		return false
	case parent.IsZero():
		return missile.FliesAlone(w, e) || f.smoother.Fading(e)
	case !f.follow(parent, depth+1):
		return false
	}

	above := w.Drawn.Get(parent)
	if mount := f.space.MountOf(e); mount.TurnsChild() {
		f.moveWith(e, parent)
	} else {
		mount.Hang(&drawn.Pose, &above.Pose)
	}
	drawn.Visible = drawn.Visible && above.Visible
	return true
}
