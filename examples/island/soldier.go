package island

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/physics"
)

// Soldier is on a living body: a player's or a sentry's. The tags say who is sent each field.
type Soldier struct {
	Health int32 `net:"group,copy,range=0:100"`
	// Rifle is the one in its hands.
	Rifle       Rifle `net:"range=0:1"`
	HasMarksman bool  `net:"owner"`
	Walls       int32 `net:"owner,range=0:9"`
	// ReadyTick is when it can fire again.
	ReadyTick int64 `net:"owner"`
}

const (
	// FullHealth is what a soldier starts with.
	FullHealth = 100
	// FeetUnits is how far a soldier's feet are below its origin.
	FeetUnits = 24

	clipFadeTime = 130 * time.Millisecond
)

// The camera's places. The rules have them too, because a bullet goes to what the camera has under its crosshair.
var (
	WalkingBoom = game.Boom{Back: 3 * Metre, Right: 0.7 * Metre, Up: 0.25 * Metre}
	ZoomedBoom  = game.Boom{Back: 1.6 * Metre, Right: 0.6 * Metre, Up: 0.15 * Metre}
	DrivingBoom = game.Boom{Back: 6.5 * Metre, Up: 1.2 * Metre}
)

// Boom returns the camera's place for a soldier who does not drive.
func (input *Input) Boom() game.Boom {
	if input.Zoom {
		return ZoomedBoom
	}
	return WalkingBoom
}

// movement fits the engine's walker to a person 1.75 m tall, on hills.
func movement() physics.MoveConfig {
	config := physics.DefaultMoveConfig()
	config.Speed = 7 * Metre
	config.Standing.Max.Z = 1.75*Metre - FeetUnits
	config.Crouched.Max.Z = 1.25*Metre - FeetUnits
	config.StandingEye = 1.55*Metre - FeetUnits
	config.CrouchedEye = 1.05*Metre - FeetUnits
	config.StickHeight = config.StepHeight / 2 // or a runner would take off from every crest
	return config
}

// spawnSoldier stands a body at the nearest place with room for it.
func spawnSoldier(s *game.Server, near vec, squad uint16) game.Entity {
	const startWalls = 3
	at, _ := s.NearestWalkable(near)
	body := s.SpawnWalker(at)
	game.Set(s, body, Soldier{Health: FullHealth, Walls: startWalls})
	game.Set(s, body, components.Group{Number: squad})
	game.Set(s, body, components.Animation{Model: trooperID})
	return body
}

// forSoldiers makes a command system that skips the jeep which a player may also control.
func forSoldiers(system func(*command, *Soldier)) func(*command) {
	return func(c *command) {
		if soldier := game.Get[Soldier](c, c.Self); soldier != nil {
			system(c, soldier)
		}
	}
}

func move(c *command, _ *Soldier) {
	if jeep, seated := JeepOf(c.World, c.Self); seated {
		sit(c, jeep)
		return
	}
	c.Walk(physics.MoveInput{Forward: c.Input.Forward, Right: c.Input.Right, Up: c.Input.Up, Aim: c.Input.Aim})
	animateLegs(c.World, c.Self)
}

func animateLegs(w *game.World, body game.Entity) {
	clip := "run"
	if game.Get[components.Walker](w, body).Crouched {
		clip = "creep"
	}
	w.Animate(body, model.Play{Clip: clip, Fade: clipFadeTime})
}

// sit turns a passenger towards its aim. A rider's angles are relative to its vehicle's.
func sit(c *command, jeep game.Entity) {
	c.Animate(c.Self, model.Play{Clip: "squat", Fade: clipFadeTime})
	if IsDriver(c.World, c.Self) {
		return
	}
	// The server has the jeep where this player saw it only inside a rewind.
	var seen components.Pose
	c.Rewind(func() { seen, _ = c.Pose(jeep) })
	game.Get[components.Transform](c, c.Self).Angles = physics.Angles{Pitch: c.Input.Aim.Pitch, Yaw: c.Input.Aim.Yaw - seen.Angles.Yaw}
}

// use works the one key that leaves a jeep, picks something up, or boards a jeep.
func use(c *command, soldier *Soldier) {
	if !c.Input.Use.Pressed() {
		return
	}
	_, seated := JeepOf(c.World, c.Self)
	if loot, inReach := LootInReach(c.World, c.Self); inReach && !seated {
		pickUp(c, soldier, loot)
		return
	}

	// Two players may want one seat, so only the server can say who gets it.
	s, onServer := c.Server()
	if !onServer {
		return
	}
	if seated {
		getOut(s, c.Self)
	} else if jeep, inReach := JeepInReach(c.World, c.Self); inReach {
		getIn(s, c.Player, c.Self, jeep)
	}
}
