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

// atlas keeps the graph of the latest map for all of a game's bots, in whichever worlds they are.
type atlas struct {
	movement *physics.MoveConfig
	mutex    sync.Mutex
	level    *maps.Map
	built    *nav.Graph
}

func (a *atlas) graph(level *maps.Map) *nav.Graph {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.level != level {
		a.level, a.built = level, nav.Build(level, *a.movement)
	}
	return a.built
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

// bot is one bot's mind. It knows only its senses and counts only seconds, so it plays alike on a server and on a
// client at any frame rate.
type bot struct {
	*game.Senses
	atlas    *atlas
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
	b.now = b.now + s.Seconds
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
	switch target, fighting := b.Pose(b.enemy); {
	case b.now < b.grappleUntil:
		input.Grapple = netsync.Hold(b.turn(b.grappleAim))
	case fighting && !b.fleeing():
		input.Fire = netsync.Hold(b.attack(&target, fighter.Weapon))
	default:
		if ahead := steering.Look.Sub(b.body.Origin); !steering.Waiting && !steering.Push.IsZero() {
			b.turn(physics.Angles{Yaw: physics.Atan2(ahead.Y, ahead.X)})
		}
	}
	// A held jump does not repeat, so it is let go after a landing. Swimming needs it held.
	if walker := game.Get[components.Walker](s, s.Self); walker.JumpHeld && !b.body.Swimming {
		input.Jump = 0
	}
	push := steering.Push.RotateZ(-b.aim.Yaw)
	// Speed follows the larger of the two inputs, not their length.
	if larger := max(push.X, -push.X, push.Y, -push.Y); larger > 0 {
		push = push.Scale(min(push.Len(), 1) / larger)
	}
	input.Aim = b.aim
	input.Forward = min(max(push.X, -1), 1)
	input.Right = min(max(-push.Y, -1), 1)
	return input
}

func (b *bot) sense() {
	transform := game.Get[components.Transform](b, b.Self)
	walker := game.Get[components.Walker](b, b.Self)
	b.skill, b.vitals, b.arsenal = &skills[b.settings.botSkill], game.Get[Vitals](b, b.Self), game.Get[Arsenal](b, b.Self)
	b.body = nav.Body{
		Origin: transform.Origin, Velocity: transform.Velocity, OnGround: walker.OnGround, OnPad: walker.OnPad, Swimming: walker.WaterLevel >= 2,
	}
	if ground, known := b.Entity(walker.Ground); known {
		if mover := game.Get[components.Mover](b, ground); mover != nil && int(mover.Model) <= len(b.Map().Movers) {
			b.body.Mover = int(mover.Model)
		}
	}
	if b.level != b.Map() {
		b.level, b.life, b.follower = b.Map(), life{}, nav.NewFollower(b.atlas.graph(b.Map()), b.moverOffset)
	}
	if present := (life{b.ID(b.Self), transform.Life}); present != b.life {
		b.life = present
		b.aim = physics.Angles{Yaw: b.vitals.SpawnYaw}
		b.fight = fight{}
		b.journey = journey{follower: b.follower, goal: noGoal, shunned: noGoal, heading: b.aim.Forward(), movedAt: b.now}
		b.follower.Forget()
	} else if transform.Teleports != b.teleports {
		b.follower.Forget()
	}
	b.teleports = transform.Teleports
	b.follower.Locate(&b.body, b.Seconds)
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
	yaw, pitch := physics.LerpAngle(b.aim.Yaw, to.Yaw, 0.5)-b.aim.Yaw, (to.Pitch-b.aim.Pitch)/2
	degrees := 2 * physics.Vec2{X: yaw, Y: pitch}.Len()
	most := b.skill.turnRate * b.Seconds
	if degrees <= most {
		b.aim = to
		return true
	}
	b.aim = b.aim.Lerp(to, most/degrees)
	return false
}
