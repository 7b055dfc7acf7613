package missile

import (
	"math"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

const pitchStepDegrees = 360.0 / 4096

// scale rounds a value to one of a few steps, each a fixed ratio above the last. Step zero is unit.
type scale struct{ unit, stepsPerDoubling, lowest, highest float64 }

// A step of zero costs no bits, so each unit is that of a real rifle on Earth.
var (
	speeds    = scale{unit: 20000, stepsPerDoubling: 8, lowest: -48, highest: 24} // from 300 to 160,000 units a second, within 5%
	gravities = scale{unit: 392, stepsPerDoubling: 8, lowest: -24, highest: 16}   // from 50 to 1,500. The lowest step is none.
	lives     = scale{unit: 1, stepsPerDoubling: 1, lowest: -4, highest: 2}       // from 1/16 s to 4 s
)

func (s scale) step(value float64) float64 {
	return min(max(math.Round(math.Log2(value/s.unit)*s.stepsPerDoubling), s.lowest), s.highest)
}

func (s scale) value(step float64) float64 { return s.unit * math.Exp2(step/s.stepsPerDoubling) }

// Announced returns the flight that an event stands for, from its shooter's eye.
func Announced(launch *world.LightLaunch, eye physics.Vec3) (path physics.Path, seconds float64) {
	path = physics.Path{
		Kind: physics.PathGravity, Base: eye.Add(launch.FromEye),
		Rate: physics.Angles{Pitch: float64(launch.Pitch) * pitchStepDegrees, Yaw: launch.Yaw}.Forward().Scale(speeds.value(float64(launch.Speed))),
	}
	if float64(launch.Gravity) > gravities.lowest {
		path.Gravity = gravities.value(float64(launch.Gravity))
	}
	return path, lives.value(float64(launch.Seconds))
}

// IsLight reports whether a missile is sent as one event, and not as an entity.
func IsLight(kind *components.Missile) bool {
	return kind.Lightweight && kind.Compensation == components.Rewound && kind.Bounce == 0 && kind.Shooter != 0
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
		ShooterSlot: float64(world.SlotOf(kind.Shooter)),
		Pitch:       int16(math.Round(aim.Pitch / pitchStepDegrees)),
		Yaw:         aim.Yaw,
		Speed:       int8(speeds.step(path.Rate.Len())),
		Gravity:     int8(gravities.lowest),
		Seconds:     int8(lives.step(LifeSeconds(kind))),
		FromEye:     path.Base.Sub(q.PresentEye(shooter)),
	}
	if path.Kind == physics.PathGravity && path.Gravity > 0 {
		launch.Gravity = int8(gravities.step(path.Gravity))
	}
	spawned := w.Spawned.Get(e)
	controlled := w.Controlled.Get(shooter)
	launch.ByOther = spawned == nil || controlled == nil || spawned.Player != controlled.Player
	return launch, true
}
