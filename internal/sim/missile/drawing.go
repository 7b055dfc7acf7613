package missile

import (
	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// maxLegsPerFrame bounds how much of a falling missile's flight one frame retraces.
const maxLegsPerFrame = 512

// ownFlight is a client's own flight of the trajectory that it was sent. It bounces as the server's will.
type ownFlight struct {
	sent, flown      components.Trajectory
	sweptTick        int64
	started, stopped bool
}

// Drawer flies a client's missiles to the times at which they are drawn, and stops them at walls.
type Drawer struct {
	world            *world.World
	flights          world.Column[ownFlight]
	launched, flying *arche.CachedFilter
	found            []world.Entity
}

// NewDrawer returns that of a client's world.
func NewDrawer(w *world.World) *Drawer {
	d := &Drawer{world: w, flights: world.Private[ownFlight](w)}
	d.launched = w.Lacking(d.flights.ID, w.Missile.ID, w.Trajectory.ID, w.Drawn.ID)
	d.flying = w.Lacking(w.Shiftable.ID, w.Missile.ID, w.Trajectory.ID, w.Transform.ID, w.Drawn.ID, d.flights.ID)
	return d
}

// Begin returns the missiles to draw in this frame: those that cannot be shot.
func (d *Drawer) Begin() []world.Entity {
	d.found = d.world.Collect(d.launched, d.found)
	for _, e := range d.found {
		d.flights.Ensure(e)
	}
	d.found = d.world.Collect(d.flying, d.found)
	return d.found
}

// Draw writes a missile's drawn pose at a time. If the server has changed its path, it returns the way back to where
// the old path had it, for the caller to smooth.
func (d *Drawer) Draw(e world.Entity, at netsync.Time) (jump physics.Vec3) {
	w := d.world
	kind := w.Missile.Get(e)
	sent := *w.Trajectory.Get(e)
	flight := d.flights.Get(e)

	// The server's word of a bounce waits until the missile is drawn that far along.
	replaced := flight.started && sent != flight.sent && (netsync.AtTick(sent.StartTick) <= at || kind.Bounce == 0)
	var before physics.Vec3
	if replaced {
		before, _ = d.fly(flight, kind, at)
	}
	if replaced || !flight.started {
		*flight = ownFlight{sent: sent, flown: sent, sweptTick: sent.StartTick - 1, started: true}
	}
	if replaced && sent.LeadSeconds == 0 && kind.Bounce > 0 { // a bounce starts where the leg before ended
		flight.sweptTick++
	}

	drawn := w.Drawn.Get(e)
	drawn.Pose = space.OwnPose(w.Transform.Get(e), w.Hitbox.Get(e))
	drawn.Origin, drawn.Velocity = d.fly(flight, kind, at)
	drawn.Angles = physics.AnglesOf(drawn.Velocity)
	early := kind.Compensation == components.Rewound && at < StartOf(w, &flight.flown) && kind.Bounce == 0
	drawn.Visible = !flight.stopped && !early
	if replaced {
		return before.Sub(drawn.Origin)
	}
	return physics.Vec3{}
}

func (d *Drawer) fly(flight *ownFlight, kind *components.Missile, at netsync.Time) (origin, velocity physics.Vec3) {
	w := d.world
	path := &flight.flown
	from := path.Base
	if kind.Bounce > 0 || path.Kind == physics.PathGravity {
		d.retrace(flight, kind, at.Tick())
		from = path.Base
		if flight.sweptTick >= path.StartTick {
			from, _ = space.Along(w, path, netsync.AtTick(flight.sweptTick))
		}
	}
	to, velocity := space.Along(w, path, at)
	hit := w.Level.Cast(from, to, kind.Radius, physics.LayerSolid)
	if hit.Fraction < 1 && kind.Bounce == 0 {
		flight.stopped = true
	}
	return hit.End, velocity
}

// retrace flies the server's own legs up to a tick, for a flight that is not one straight line.
func (d *Drawer) retrace(flight *ownFlight, kind *components.Missile, tick int64) {
	w := d.world
	for legs := 0; flight.sweptTick < tick && !flight.stopped && legs < maxLegsPerFrame; legs++ {
		flight.sweptTick++
		ray := leg(w, &flight.flown, flight.sweptTick)
		if ray.Length == 0 {
			continue
		}
		switch hit := w.Level.Cast(ray.From, ray.End(), kind.Radius, physics.LayerSolid); {
		case hit.Fraction == 1:
		case kind.Bounce > 0:
			bounce(w, &flight.flown, kind.Bounce, ray.At(float64(ray.Length*hit.Fraction)), hit.Normal, flight.sweptTick)
		default:
			flight.stopped = true
		}
	}
}
