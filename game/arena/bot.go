package arena

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// skill is what sets one level of bot apart from another.
type skill struct {
	reactionSeconds float64
	turnRate        float64 // degrees a second
	errorDegrees    float64
	lead            float64 // the share of a target's motion that it allows for
	dodge           float64 // the share of a fight that it spends strafing
}

var skills = [mostSkill + 1]skill{
	1: {reactionSeconds: 0.9, turnRate: 160, errorDegrees: 9, lead: 0, dodge: 0.2},
	2: {reactionSeconds: 0.55, turnRate: 260, errorDegrees: 6, lead: 0.4, dodge: 0.4},
	3: {reactionSeconds: 0.35, turnRate: 400, errorDegrees: 3, lead: 0.7, dodge: 0.55},
	4: {reactionSeconds: 0.22, turnRate: 600, errorDegrees: 1.9, lead: 0.9, dodge: 0.7},
	5: {reactionSeconds: 0.12, turnRate: 900, errorDegrees: 1.1, lead: 1, dodge: 0.8},
}

// bot is one bot's state. It reads only its game.Senses, and counts time in seconds and not in ticks, so it plays alike
// on a server and on a client at any frame rate.
type bot struct {
	*game.Senses
	settings *settings
	level    *maps.Map
	// fleeBelow is the health at which it runs.
	fleeBelow int16

	// These are refreshed for each decision.
	skill    *skill
	origin   physics.Vec3
	onGround bool
	vitals   *Vitals
	arsenal  *Arsenal

	life life
	// now is the time since the bot was made, in seconds, as are the fields that end in "At" and "Until".
	now float64
	aim physics.Angles
	journey
	fight
}

func (b *bot) think(s *game.Senses) Input {
	b.Senses = s
	b.now += s.Seconds
	fighter := game.Get[Fighter](s, s.Self)
	if fighter == nil || s.Map() == nil {
		return Input{Aim: b.aim}
	}
	if fighter.Dead {
		return Input{Aim: b.aim, Fire: netsync.Hold(true)}
	}

	b.sense()
	b.watch()
	steering := b.travel()
	input := Input{Weapon: b.wanted, Jump: netsync.Hold(steering.Jump)}

	// The aim serves the grapple first, then the fight, and otherwise looks along the route.
	target, fighting := b.Pose(b.enemy)
	switch {
	case b.now < b.grappleUntil:
		input.Grapple = netsync.Hold(b.turn(b.grappleAim))
	case fighting && !b.fleeing():
		input.Fire = netsync.Hold(b.attack(&target, fighter.Weapon))
	case steering.Progress != game.Waiting && !steering.Push.IsZero():
		ahead := steering.Look.Sub(b.origin)
		b.turn(physics.Angles{Yaw: physics.Atan2(ahead.Y, ahead.X)})
	}
	input.Aim = b.aim
	move := steering.Input(b.aim)
	input.Forward, input.Right = move.Forward, move.Right
	return input
}

// sense reads the bot's own body, and notices a new map or a new life.
func (b *bot) sense() {
	transform := game.Get[components.Transform](b, b.Self)
	b.skill = &skills[b.settings.botSkill]
	b.vitals = game.Get[Vitals](b, b.Self)
	b.arsenal = game.Get[Arsenal](b, b.Self)
	b.origin = transform.Origin
	b.onGround = game.Get[components.Walker](b, b.Self).OnGround

	if b.level != b.Map() {
		b.level = b.Map()
		b.life = life{}
	}
	if current := (life{body: b.ID(b.Self), number: transform.Life}); current != b.life {
		b.startLife(current)
	}
}

func (b *bot) startLife(current life) {
	b.life = current
	b.aim = physics.Angles{Yaw: b.vitals.SpawnYaw}
	b.fight = fight{}
	b.journey = journey{goal: noGoal, shunned: noGoal, heading: b.aim.Forward(), movedAt: b.now}
}

// turn moves the aim towards an angle as fast as the bot's skill allows, and reports whether it got there.
func (b *bot) turn(to physics.Angles) bool {
	// LerpAngle goes the short way round, so its midpoint gives half of the turn.
	halfYaw := physics.LerpAngle(b.aim.Yaw, to.Yaw, 0.5) - b.aim.Yaw
	halfPitch := (to.Pitch - b.aim.Pitch) / 2
	degrees := 2 * physics.Vec2{X: halfYaw, Y: halfPitch}.Len()

	most := b.skill.turnRate * b.Seconds
	if degrees <= most {
		b.aim = to
		return true
	}
	b.aim = b.aim.Lerp(to, most/degrees)
	return false
}
