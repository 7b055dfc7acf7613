package missile

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

// IsLight reports whether a missile is sent as one event, and not as an entity.
func IsLight(kind *components.Missile) bool {
	return kind.Light && kind.Compensation == components.Rewound && kind.Bounce == 0 && kind.Shooter != 0
}

// Announce returns the event that stands for a missile that has just been launched. It is false unless that is light.
func Announce(q *space.Query, e world.Entity) (launch world.LightLaunch, light bool) {
	w := q.Space.World
	kind := w.Missile.Get(e)
	shooter, alive := w.Entity(kind.Shooter)
	if !IsLight(kind) || !alive {
		return launch, false
	}
	path := w.Trajectory.Get(e)
	aim := physics.AnglesOf(path.Rate)
	launch = world.LightLaunch{
		Shooter: kind.Shooter, Pitch: aim.Pitch, Yaw: aim.Yaw, Speed: path.Rate.Len(), Seconds: min(LifeSeconds(kind), world.MaxLightSeconds),
		FromEye: path.Base.Sub(q.PresentEye(shooter)),
	}
	if path.Kind == physics.PathGravity {
		launch.Gravity = path.Gravity
	}
	spawned := w.Spawned.Get(e)
	controlled := w.Controlled.Get(shooter)
	launch.ByOther = spawned == nil || controlled == nil || spawned.Player != controlled.Player
	return launch, true
}
