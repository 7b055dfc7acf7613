package space

import (
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// A bounce that leaves a missile slower than this on a floor brings it to rest.
const restSpeed = 40

// Launch starts a missile's trajectory at the running command or tick.
func Launch(w *world.World, e Entity, path physics.Path, missile components.Missile, roundTripTicks int64) {
	trajectory := components.Trajectory{
		Kind: path.Kind, Base: path.Base, Rate: path.Rate, Seconds: path.Seconds, Gravity: path.Gravity, StartTick: w.Tick,
	}
	switch {
	case w.Off.Has(netsync.MissileLead):
	case missile.Compensation == components.CatchUp:
		trajectory.StartTick -= roundTripTicks
	default:
		trajectory.LeadSeconds = world.MissileLead.Seconds()
	}
	*w.Trajectory.Ensure(e) = trajectory
	*w.Missile.Ensure(e) = missile
	w.Transform.Get(e).Origin = path.Base
	w.Round(world.TrajectoryIndex, unsafe.Pointer(w.Trajectory.Get(e))) // so that both ends fly the same one
	w.Changes.Note(e)
}

// Leg returns the straight part of a flight that ends at a tick. The first leg starts at the base.
func Leg(w *world.World, t *components.Trajectory, tick int64) physics.Ray {
	from := t.Base
	if tick > t.StartTick {
		from, _ = Along(w, t, netsync.AtTick(tick-1))
	}
	to, _ := Along(w, t, netsync.AtTick(tick))
	return physics.Ray{From: from, Dir: to.Sub(from).Normalize(), Length: to.Dist(from)}
}

// Bounce gives a missile the trajectory that leaves a surface at a tick.
func Bounce(w *world.World, t *components.Trajectory, keep float64, point, normal physics.Vec3, tick int64) {
	_, velocity := Along(w, t, netsync.AtTick(tick))
	velocity = velocity.AddScaled(normal, -2*velocity.Dot(normal)).Scale(keep)
	t.Base = point.AddScaled(normal, physics.Gap)
	t.Rate = velocity
	t.StartTick = tick
	t.LeadSeconds = 0
	if normal.IsZero() || normal.Z > 0.2 && velocity.Len() < restSpeed {
		t.Kind = physics.PathStationary
		t.Rate = physics.Vec3{}
	}
	w.Round(world.TrajectoryIndex, unsafe.Pointer(t))
}

// Advance makes a flight start at a later tick of itself.
func Advance(w *world.World, t *components.Trajectory, tick int64) {
	t.Base, t.Rate = Along(w, t, netsync.AtTick(tick))
	t.StartTick = tick
	t.LeadSeconds = 0
	w.Round(world.TrajectoryIndex, unsafe.Pointer(t))
}
