package frame

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/client/bullets"
	"github.com/hindsight/hindsight/internal/client/smoothing"
	"github.com/hindsight/hindsight/internal/sim/missile"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// rewoundLag is how far behind the view another player's Rewound missile is drawn. The server flies it only as far as its
// shooter's last picture, and the word of its end must come before it is drawn there.
const rewoundLag = 2 * netsync.OneTick

// DrawMissiles writes the drawn pose of each missile that cannot be shot. The client flies those itself, and stops them
// at walls. A Rewound one also stops at whatever else it hits.
func DrawMissiles(w *world.World, view *rewind.View, tracker *bullets.Tracker, smoother *smoothing.Smoother, tuning *client.Tuning) func() {
	m := &missiles{world: w, view: view, tracker: tracker, tuning: tuning}
	drawer := missile.NewDrawer(w)
	return func() {
		for _, e := range drawer.Begin() {
			if at, shown := m.timeOf(e); shown {
				smoother.Add(e, smoothing.Jump{Offset: drawer.Draw(e, at)})
			} else {
				w.Drawn.Get(e).Visible = false
			}
		}
		tracker.Forget(view.View)
	}
}

type missiles struct {
	world   *world.World
	view    *rewind.View
	tracker *bullets.Tracker
	tuning  *client.Tuning
}

// timeOf returns the time to draw a missile at, if it is to be drawn. That is the player's own time for its own. Other
// players' straight ones are drawn ahead of the view, so that they can be dodged where they really are.
func (m *missiles) timeOf(e world.Entity) (at netsync.Time, shown bool) {
	w := m.world
	player := m.view.Viewer.PlayerID()
	spawned := w.Spawned.Get(e)
	mine := spawned != nil && spawned.Player == player
	kind := w.Missile.Get(e)
	rewound := kind.Compensation == components.Rewound
	straight := kind.Bounce == 0 && w.Trajectory.Get(e).Kind == physics.PathLinear
	switch {
	case mine && !w.Off.Has(netsync.Prediction):
		return m.view.Eye, m.isShown(e, mine) && (!rewound || m.tracker.Fly(e, m.view))
	case rewound:
		at = m.view.View - rewoundLag
		if end, known := m.tracker.StopOf(w.ID(e)); known {
			return at, at < end
		}
		return at, m.isShown(e, mine)
	case straight && !w.Off.Has(netsync.ProjectileNudge):
		nudge := min(m.tuning.ProjectileNudge, w.Ping(player))
		return m.view.View + netsync.AtTick(w.IntervalTicks()) + w.Span(nudge), m.isShown(e, mine)
	default:
		return m.view.View, m.isShown(e, mine)
	}
}

// isShown is true from a missile's arrival, rather than from when the view reaches that.
func (m *missiles) isShown(e world.Entity, mine bool) bool {
	id := m.world.ID(e)
	if onlyPredicted := id == 0; onlyPredicted {
		return true
	}
	if !mine && m.world.Off.Has(netsync.EarlyTransition) {
		return m.view.Draw(id).Visible
	}
	_, current := m.world.Current(id)
	return current
}
