package arena

import (
	"embed"
	"math"
	"sync"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/physics"
)

//go:generate go run ./internal/sculpt trooper.glb
//go:embed trooper.glb
var art embed.FS

const (
	// trooperID is 1 because the trooper is the game's first model.
	trooperID components.ModelID = 1
	// feetUnits is how far a body's feet are below its origin.
	feetUnits = 24
	// A body in the air shows the jump only if it rises or falls faster than this, in units a second. So one that runs
	// down a stair keeps running.
	leapSpeed = 180
	// A weapon that fires at least this often shakes the arms for as long as it fires. Slower ones kick once a shot.
	rapidRefire = 100 * time.Millisecond
	// The shaking goes on through a pause as short as burstGap, which saves sending a stop and a start.
	burstGap = 80 * time.Millisecond

	legsFadeTime = 130 * time.Millisecond
	armsFadeTime = 50 * time.Millisecond
)

var trooper = sync.OnceValue(func() *model.Model {
	gait := func(name, still string, speed float64) model.Gait {
		return model.Gait{
			Name: name, Still: still, UnitsPerSecond: speed,
			Forward: name + " forward", Back: name + " back", Left: name + " left", Right: name + " right",
		}
	}
	m, err := model.Open(art, "trooper.glb", model.Config{
		Offset: physics.Vec3{Z: -feetUnits},
		Gaits:  []model.Gait{gait("run", "idle", 300), gait("creep", "squat", 75)},
		Once:   []string{"jump", "kick", "die"},
		Upper:  "chest",
		Aim:    map[string]float64{"spine": 0.15, "chest": 0.25, "head": 0.35, "arm.L": 0.6, "arm.R": 0.6},
		Zones:  map[string]string{"head": "head", "spine": "body", "hips": "legs", "pelvis": "body"},
	})
	if err != nil {
		panic(err) // the file is built in
	}
	return m
})

// animate chooses a body's clips. Speed, heading and aim need none: the model follows the pose for those.
func animate(c *game.Command[Input]) {
	fighter := game.Get[Fighter](c, c.Self)
	animateLegs(c, fighter)
	animateArms(c, fighter)
}

func animateLegs(c *game.Command[Input], fighter *Fighter) {
	play := model.Play{Fade: legsFadeTime}
	walker := game.Get[components.Walker](c, c.Self)
	switch {
	case fighter.Dead:
		play.Clip = "die"
		game.Get[components.Transform](c, c.Self).Angles.Pitch = 0
	case walker.Crouched:
		play.Clip = "creep"
	case walker.OnGround:
		play.Clip = "run"
	case math.Abs(game.Get[components.Transform](c, c.Self).Velocity.Z) > leapSpeed:
		play.Clip = "jump"
	default:
		return
	}
	c.Animate(c.Self, play)
}

// animateArms shows what the weapon has just done.
func animateArms(c *game.Command[Input], fighter *Fighter) {
	arsenal := game.Get[Arsenal](c, c.Self)
	refire := weapons[fighter.Weapon].refire
	rapid := refire <= rapidRefire
	waitTicks := arsenal.ReadyTick - c.Tick()
	fired := c.Input.Fire.Down() && waitTicks == c.Ticks(refire) && !arsenal.Lowering

	play := model.Play{Upper: true, Fade: armsFadeTime} // with no clip, the arms come to rest
	switch {
	case fighter.Dead:
	case fighter.Beaming || (fired && rapid):
		play.Clip = "fire"
	case fired:
		play.Clip = "kick"
		play.Restart = true
	case fighter.Weapon == Gauntlet || arsenal.Lowering:
	case !rapid || waitTicks > -c.Ticks(burstGap):
		return // a kick ends by itself, and a burst may go on
	}
	c.Animate(c.Self, play)
}
