package arena

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

const (
	// Speeds are in units a second. A landing slower than landSpeed is silent, and a jump on the flat lands at 270.
	landSpeed     = 200
	hardLandSpeed = 600
	// A hurt volume does damage on entry, and then once in hurtPeriod.
	hurtPeriod = 100 * time.Millisecond
	// voidUnits is how far below the level a fall ends.
	voidUnits            = 256
	crushPointsPerSecond = 100
)

func move(c *game.Command[Input]) {
	if game.Single[Match](c).Over() {
		game.Get[components.Transform](c, c.Self).Velocity = physics.Vec3{}
		return
	}
	// A dead player who is still trading shots keeps walking, so that those shots leave from where they were aimed.
	if game.Get[Fighter](c, c.Self).Dead && !trading(c) {
		moveCorpse(c)
		requestRespawn(c)
		return
	}

	transform := game.Get[components.Transform](c, c.Self)
	from := transform.Origin
	step := c.WalkBy(steer)
	if step.Teleported {
		game.Get[Hook](c, c.Self).release()
		game.Emit(c, Teleported{Body: c.ID(c.Self), From: from, To: transform.Origin, Yaw: transform.Angles.Yaw})
	}
	emitMotion(c, step)
	applyHazards(c, step, transform.Origin)
}

func steer(held Input) physics.MoveInput {
	input := physics.MoveInput{Forward: held.Forward, Right: held.Right, Aim: held.Aim}
	input.Aim.Pitch = min(max(input.Aim.Pitch, -90), 90)
	input.Aim.Roll = 0
	if held.Jump.Down() {
		input.Up = 1
	} else if held.Crouch {
		input.Up = -1
	}
	return input
}

// moveCorpse lets a dead body fall and crouch. One that has come to rest costs no more walking.
func moveCorpse(c *game.Command[Input]) {
	transform := game.Get[components.Transform](c, c.Self)
	if inVoid(c.World, transform.Origin) {
		transform.Velocity = physics.Vec3{}
		return
	}

	walker := game.Get[components.Walker](c, c.Self)
	onFixedGround := walker.OnGround && walker.Ground == 0
	crouched := game.Get[components.Eye](c, c.Self).Offset.Z == physics.DefaultMoveConfig().CrouchedEye
	atRest := onFixedGround && crouched && transform.Velocity.IsZero()
	if !atRest {
		c.Walk(physics.MoveInput{Up: -1, Aim: physics.Angles{Yaw: transform.Angles.Yaw}})
	}
}

// requestRespawn brings the respawn forward when a player fires, once it has been dead for shortestDeath.
func requestRespawn(c *game.Command[Input]) {
	vitals := game.Get[Vitals](c, c.Self)
	ticksLeft := vitals.RespawnTick - c.Tick()
	if c.Input.Fire.Down() && ticksLeft <= c.Ticks(longestDeath-shortestDeath) {
		vitals.RespawnTick = min(vitals.RespawnTick, c.Tick())
	}
}

// emitMotion raises the event for a step that makes a sound.
func emitMotion(c *game.Command[Input], step game.Step) {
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

// applyHazards drains excess health and armour, and applies the level's damage. The client predicts all that, and
// leaves only the death to the server.
func applyHazards(c *game.Command[Input], step game.Step, origin physics.Vec3) {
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
	case pointsPerSecond > 0 && (step.EnteredHurt || c.Tick()%c.Ticks(hurtPeriod) == 0):
		const periodsPerSecond = float64(time.Second / hurtPeriod)
		points := min(pointsPerSecond/periodsPerSecond, instagibPoints)
		vitals.absorb(int(math.Ceil(points)))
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
