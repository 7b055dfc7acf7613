package sim

import (
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// Flight is how far a missile has been flown: by the server for real, or by a client for drawing.
type Flight struct {
	SweptTick  int64
	ExpiryTick int64
	// A client flies its own copy of the trajectory that it was sent, and so foresees bounces.
	Sent, Flown components.Trajectory
	Stopped     bool
}

// A bounce that leaves a missile slower than this on a floor brings it to rest.
const restSpeed = 40

// Launch starts a missile's trajectory at the running command or tick.
func (w *World) Launch(e Entity, path physics.Path, missile components.Missile) {
	trajectory := components.Trajectory{
		Kind: path.Kind, Base: path.Base, Rate: path.Rate, Seconds: path.Seconds, Gravity: path.Gravity, StartTick: w.Tick,
	}
	switch {
	case w.Off.Has(netsync.MissileLead):
	case missile.Compensation == components.CatchUp:
		trajectory.StartTick -= w.Run.RoundTripTicks
	default:
		trajectory.LeadSeconds = MissileLead.Seconds()
	}
	*w.Trajectory.Ensure(e) = trajectory
	*w.Missile.Ensure(e) = missile
	w.Transform.Get(e).Origin = path.Base
	w.snapTrajectory(w.Trajectory.Get(e))
}

// snapTrajectory rounds a trajectory as the wire does, so that both ends fly the same one.
func (w *World) snapTrajectory(t *components.Trajectory) {
	w.CheckRange(w.Def.Schema.Types[TrajectoryIndex].Snap(unsafe.Pointer(t)))
}

// Leg returns the straight part of a flight that ends at a tick. The first leg starts at the base.
func (w *World) Leg(t *components.Trajectory, tick int64) physics.Ray {
	from := t.Base
	if tick > t.StartTick {
		from, _ = w.Along(t, netsync.AtTick(tick-1))
	}
	to, _ := w.Along(t, netsync.AtTick(tick))
	return physics.Ray{From: from, Dir: to.Sub(from).Normalize(), Length: to.Dist(from)}
}

// Bounce gives a missile the trajectory that leaves a surface at a tick.
func (w *World) Bounce(t *components.Trajectory, keep float64, point, normal physics.Vec3, tick int64) {
	_, velocity := w.Along(t, netsync.AtTick(tick))
	velocity = velocity.AddScaled(normal, -2*velocity.Dot(normal)).Scale(keep)
	t.Base, t.Rate, t.StartTick, t.LeadSeconds = point.AddScaled(normal, physics.Gap), velocity, tick, 0
	if normal.IsZero() || normal.Z > 0.2 && velocity.Len() < restSpeed {
		t.Kind, t.Rate = physics.PathStationary, physics.Vec3{}
	}
	w.snapTrajectory(t)
}

// Impact is game.Impact.
type Impact struct {
	Missile Entity
	Hit
	Expired bool
	Splash  []Caught
}

// Caught is game.Caught.
type Caught struct {
	Entity   Entity
	Distance float64
	Origin   physics.Vec3
}
