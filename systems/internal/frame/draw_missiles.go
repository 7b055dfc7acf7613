package frame

import (
	"time"

	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/client/smoothing"
	"github.com/hindsight/hindsight/internal/sim/missile"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// DrawMissiles writes the drawn pose of each missile that cannot be shot. The client flies those itself, ahead of the
// view, and stops them at walls.
func DrawMissiles(w *world.World, view *rewind.View, smoother *smoothing.Smoother, tuning *client.Tuning) func() {
	drawer := missile.NewDrawer(w)
	return func() {
		player := view.Viewer.PlayerID()
		for _, e := range drawer.Begin() {
			spawned := w.Spawned.Get(e)
			mine := spawned != nil && spawned.Player == player
			if !isShown(w, view, e, mine) {
				w.Drawn.Get(e).Visible = false
				continue
			}
			nudge := min(tuning.ProjectileNudge, w.Ping(player))
			smoother.Add(e, smoothing.Jump{Offset: drawer.Draw(e, missileTime(w, view, e, mine, nudge))})
		}
	}
}

// isShown is true from a missile's arrival, rather than from when the view reaches that.
func isShown(w *world.World, view *rewind.View, e world.Entity, mine bool) bool {
	id := w.ID(e)
	if onlyPredicted := id == 0; onlyPredicted {
		return true
	}
	if !mine && w.Off.Has(netsync.EarlyTransition) {
		return view.Draw(id).Visible
	}
	_, current := w.Current(id)
	return current
}

// missileTime is the player's own time for its own missiles. Other players' straight ones are drawn ahead of the
// view, so that they can be dodged where they really are.
func missileTime(w *world.World, view *rewind.View, e world.Entity, mine bool, nudge time.Duration) netsync.Time {
	straight := w.Missile.Get(e).Bounce == 0 && w.Trajectory.Get(e).Kind == physics.PathLinear
	switch {
	case mine && !w.Off.Has(netsync.Prediction):
		return view.Eye
	case straight && !w.Off.Has(netsync.ProjectileNudge):
		return view.View + netsync.AtTick(w.IntervalTicks()) + w.Span(nudge)
	default:
		return view.View
	}
}
