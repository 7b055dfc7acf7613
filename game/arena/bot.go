package arena

import (
	"sync"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena/internal/nav"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// graphCache keeps the navigation graph of the latest map for all of a game's bots, in whichever worlds they are.
type graphCache struct {
	movement *physics.MoveConfig
	mutex    sync.Mutex
	level    *maps.Map
	built    *nav.Graph
}

func (c *graphCache) graph(level *maps.Map) *nav.Graph {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.level != level {
		c.built = nav.Build(level, *c.movement)
		c.level = level
	}
	return c.built
}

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

// swimmingWaterLevel is the Walker.WaterLevel from which a body swims.
const swimmingWaterLevel = 2

// bot is one bot's state. It reads only its game.Senses, and counts time in seconds and not in ticks, so it plays alike
// on a server and on a client at any frame rate.
type bot struct {
	*game.Senses
	graphs   *graphCache
	settings *settings
	level    *maps.Map
	// fleeBelow is the health at which it runs.
	fleeBelow int16

	// These are refreshed for each decision.
	skill   *skill
	body    nav.Body
	vitals  *Vitals
	arsenal *Arsenal

	life      life
	teleports uint8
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
	case !steering.Waiting && !steering.Push.IsZero():
		ahead := steering.Look.Sub(b.body.Origin)
		b.turn(physics.Angles{Yaw: physics.Atan2(ahead.Y, ahead.X)})
	}
	input.Aim = b.aim

	// A held jump does not repeat, so it is let go after a landing. Swimming needs it held.
	if walker := game.Get[components.Walker](s, s.Self); walker.JumpHeld && !b.body.Swimming {
		input.Jump = 0
	}
	input.Forward, input.Right = moveAxes(steering.Push, b.aim.Yaw)
	return input
}

// moveAxes returns the input that pushes a body one way in the world while it faces another.
func moveAxes(push physics.Vec3, yaw float64) (forward, right float64) {
	push = push.RotateZ(-yaw)
	// Speed follows the larger of the two inputs, not their length.
	if larger := max(push.X, -push.X, push.Y, -push.Y); larger > 0 {
		push = push.Scale(min(push.Len(), 1) / larger)
	}
	return min(max(push.X, -1), 1), min(max(-push.Y, -1), 1)
}

// sense reads the bot's own body, and notices a new map, a new life or a teleport.
func (b *bot) sense() {
	transform := game.Get[components.Transform](b, b.Self)
	walker := game.Get[components.Walker](b, b.Self)
	b.skill = &skills[b.settings.botSkill]
	b.vitals = game.Get[Vitals](b, b.Self)
	b.arsenal = game.Get[Arsenal](b, b.Self)
	b.body = nav.Body{
		Origin:   transform.Origin,
		Velocity: transform.Velocity,
		OnGround: walker.OnGround,
		OnPad:    walker.OnPad,
		Swimming: walker.WaterLevel >= swimmingWaterLevel,
	}
	if ground, known := b.Entity(walker.Ground); known {
		mover := game.Get[components.Mover](b, ground)
		if mover != nil && int(mover.Model) <= len(b.Map().Movers) {
			b.body.Mover = int(mover.Model)
		}
	}

	if b.level != b.Map() {
		b.follower = nav.NewFollower(b.graphs.graph(b.Map()), b.moverOffset)
		b.level = b.Map()
		b.life = life{}
	}
	current := life{body: b.ID(b.Self), number: transform.Life}
	if current != b.life {
		b.startLife(current)
	} else if transform.Teleports != b.teleports {
		b.follower.Forget()
	}
	b.teleports = transform.Teleports
	b.follower.Locate(&b.body, b.Seconds)
}

func (b *bot) startLife(current life) {
	b.life = current
	b.aim = physics.Angles{Yaw: b.vitals.SpawnYaw}
	b.fight = fight{}
	b.journey = journey{follower: b.follower, goal: noGoal, shunned: noGoal, heading: b.aim.Forward(), movedAt: b.now}
	b.follower.Forget()
}

func (b *bot) moverOffset(index int) physics.Vec3 {
	known := game.Local[moverEntities](b)
	if index >= len(*known) || game.Get[components.Mover](b, (*known)[index]) == nil {
		known.refresh(b.World)
	}
	if pose, shown := b.Pose((*known)[index]); shown {
		return pose.Origin
	}
	return b.level.Movers[index].Rest
}

// moverEntities is a world's entity for each of its map's movers.
type moverEntities []game.Entity

func (m *moverEntities) refresh(w *game.World) {
	*m = make(moverEntities, len(w.Map().Movers))
	for e, mover := range game.Each[components.Mover](w) {
		if index := int(mover.Model) - 1; index >= 0 && index < len(*m) {
			(*m)[index] = e
		}
	}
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
