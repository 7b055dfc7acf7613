package missile

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// A bounce that leaves a missile slower than restSpeed, on a surface whose normal points up by more than floorNormalZ,
// brings it to rest.
const (
	restSpeed    = 40
	floorNormalZ = 0.2
)

// leg returns the straight part of a flight that ends at a tick. The first leg starts at the base.
func leg(w *world.World, t *components.Trajectory, tick int64) physics.Ray {
	from := t.Base
	if tick > t.StartTick {
		from, _ = space.Along(w, t, netsync.AtTick(tick-1))
	}
	to, _ := space.Along(w, t, netsync.AtTick(tick))
	return space.RayBetween(from, to)
}

// StartOf returns when a missile is at the base of its path.
func StartOf(w *world.World, t *components.Trajectory) netsync.Time {
	return netsync.AtTick(t.StartTick) - netsync.Time(math.Round(t.LeadSeconds*float64(w.TickRate)*float64(netsync.OneTick)))
}

// expiryTickOf returns the tick at which a missile ends if it meets nothing.
func expiryTickOf(w *world.World, kind *components.Missile, t *components.Trajectory) int64 {
	return t.StartTick + int64(LifeSeconds(kind)*float64(w.TickRate))
}

// LifeSeconds returns how long a missile flies if it meets nothing.
func LifeSeconds(kind *components.Missile) float64 {
	if kind.Seconds <= 0 {
		return defaultLifeSeconds
	}
	return kind.Seconds
}

// bounce gives a missile the trajectory that leaves a surface at a tick, with a share of its speed.
func bounce(w *world.World, t *components.Trajectory, keptShare float64, point, normal physics.Vec3, tick int64) {
	_, velocity := space.Along(w, t, netsync.AtTick(tick))
	velocity = velocity.AddScaled(normal, -2*velocity.Dot(normal)).Scale(keptShare)
	t.Base = point.AddScaled(normal, physics.Gap)
	t.Rate = velocity
	t.StartTick = tick
	t.LeadSeconds = 0

	startedInside := normal.IsZero()
	settles := normal.Z > floorNormalZ && velocity.Len() < restSpeed
	if startedInside || settles {
		t.Kind = physics.PathStationary
		t.Rate = physics.Vec3{}
	}
	w.Trajectory.Round(t)
}

// LeadsToShooter reports whether a missile's path starts further back than any client draws it, by more than a margin.
// Sending that path would tell a cheat where a hidden shooter stands.
func LeadsToShooter(w *world.World, e world.Entity, margin time.Duration) bool {
	path := w.Trajectory.Get(e)
	flies := path != nil && (path.Kind == physics.PathLinear || path.Kind == physics.PathGravity)
	return flies && w.Tick()-path.StartTick > w.Ticks(w.MaxViewDelay+margin)
}

// CutPath makes a missile's path start at the oldest point of it that a client may draw.
func CutPath(w *world.World, e world.Entity) {
	path := w.Trajectory.Get(e)
	start := w.Tick() - w.Ticks(w.MaxViewDelay)
	path.Base, path.Rate = space.Along(w, path, netsync.AtTick(start))
	path.StartTick = start
	path.LeadSeconds = 0
	w.Trajectory.Round(path)
}
