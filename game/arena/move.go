package arena

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

const (
	// Falls slower than landSpeed are silent. A jump on the flat lands at 270.
	landSpeed     = 200
	hardLandSpeed = 600
	// A hurt volume bites on entry, and then this often.
	biteTime = 100 * time.Millisecond
	// voidUnits is how far below the level a fall ends.
	voidUnits            = 256
	crushPointsPerSecond = 100
)

func move(c *game.Command[Input]) {
	if game.Single[Match](c).Over() {
		game.Get[components.Transform](c, c.Self).Velocity = physics.Vec3{}
		return
	}
	if game.Get[Fighter](c, c.Self).Dead && !trading(c) { // its last shots must leave from where they were aimed
		lie(c)
		return
	}
	transform := game.Get[components.Transform](c, c.Self)
	from := transform.Origin
	step := c.WalkBy(steer)
	if step.Teleported {
		game.Get[Hook](c, c.Self).release()
		game.Emit(c, Teleported{Body: c.ID(c.Self), From: from, To: transform.Origin, Yaw: transform.Angles.Yaw})
	}
	announce(c, step)
	endure(c, step, transform.Origin)
}

func steer(held Input) physics.MoveInput {
	input := physics.MoveInput{Forward: held.Forward, Right: held.Right, Aim: held.Aim}
	input.Aim.Pitch, input.Aim.Roll = min(max(input.Aim.Pitch, -90), 90), 0
	if held.Jump.Down() {
		input.Up = 1
	} else if held.Crouch {
		input.Up = -1
	}
	return input
}

// lie lets a dead body fall, and its player ask for the next life.
func lie(c *game.Command[Input]) {
	transform := game.Get[components.Transform](c, c.Self)
	walker := game.Get[components.Walker](c, c.Self)
	atRest := walker.OnGround && walker.Ground == 0 && transform.Velocity.IsZero() &&
		game.Get[components.Eye](c, c.Self).Offset.Z == physics.DefaultMoveConfig().CrouchedEye
	if inVoid(c.World, transform.Origin) {
		transform.Velocity = physics.Vec3{}
	} else if !atRest {
		c.Walk(physics.MoveInput{Up: -1, Aim: physics.Angles{Yaw: transform.Angles.Yaw}})
	}
	vitals := game.Get[Vitals](c, c.Self)
	if c.Input.Fire.Down() && vitals.RespawnTick-c.Tick() <= c.Ticks(longestDeath-shortestDeath) {
		vitals.RespawnTick = min(vitals.RespawnTick, c.Tick())
	}
}

func announce(c *game.Command[Input], step game.Step) {
	var motion Motion
	switch {
	case step.Launched:
		motion = Launched
	case step.Jumped:
		motion = Jumped
	case step.LandSpeed >= hardLandSpeed:
		motion = LandedHard
	case step.LandSpeed >= landSpeed:
		motion = Landed
	default:
		return
	}
	game.Emit(c, Moved{Body: c.ID(c.Self), Motion: motion})
}

func inVoid(w *game.World, origin physics.Vec3) bool {
	return origin.Z < w.Map().Collision.Bounds().Min.Z-voidUnits
}

// endure applies what time and the level do to a body. That is predicted; only the death is left to the server.
func endure(c *game.Command[Input], step game.Step, origin physics.Vec3) {
	vitals := game.Get[Vitals](c, c.Self)
	if c.Tick()%c.Ticks(time.Second) == 0 {
		vitals.Health, vitals.Armour = drain(vitals.Health), drain(vitals.Armour)
	}
	hazard := Burned
	pointsPerSecond := step.HurtPerSecond
	if step.Crushed {
		hazard = Crushed
		pointsPerSecond = max(pointsPerSecond, crushPointsPerSecond)
	}
	switch {
	case inVoid(c.World, origin):
		hazard = Fell
		vitals.Health = 0
	case pointsPerSecond > 0 && (step.EnteredHurt || c.Tick()%c.Ticks(biteTime) == 0):
		vitals.absorb(int(math.Ceil(min(pointsPerSecond/float64(time.Second/biteTime), instagibPoints))))
	}
	if s, onServer := c.Server(); onServer && vitals.Health == 0 {
		queueDamage(s, damage{victim: c.Self, hazard: hazard})
	}
}

func drain(points int16) int16 {
	if points > fullPoints {
		return points - 1
	}
	return points
}
