package tactical

import (
	"math"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// patrols are loops of places to look for the enemy, from the base at high X. A bot mirrors them to suit its team.
var patrols = [][]vec{
	// Out by one lane, and back by the other.
	{{Y: 580}, {X: -930}, {Y: -580}, {X: 930}},
	// Out through the door, and back by a lane. It comes at the doorway head on, as the open door bars one side.
	{{X: 240}, {X: -220}, {X: -930}, {Y: -580}, {X: 930}},
}

const (
	// A waypoint is reached within arrivedUnits.
	arrivedUnits = 50

	reactionSeconds = 0.5
	dodgesPerSecond = 2
	// chestUnits is how far above an enemy's origin a bot aims.
	chestUnits = 16
	// A bot throws a grenade only at an enemy who is further than minThrowUnits.
	minThrowUnits = 600
	// Each second, the aim turns by aimEasePerSecond times the angle that is left.
	aimEasePerSecond = 7
	// In a fight the aim wobbles from side to side, so that a bot can miss.
	wobbleDegrees               = 2.5
	wobblePhaseDegreesPerSecond = 500
)

// bot is what one computer player remembers. It plays as a person does, by returning an Input.
type bot struct {
	body game.Entity
	aim  physics.Angles

	follower game.Follower
	route    []vec
	waypoint int     // how many it has reached
	mirrorY  float64 // 1 or -1: which way round it takes the route
	dodge    float64 // -1, 0 or 1: the side that it steps to

	enemySeenSeconds float64
}

func newBot() func(*game.Senses) Input { return new(bot).think }

func (b *bot) think(s *game.Senses) Input {
	self, alive := s.Pose(s.Self)
	if !alive {
		return Input{}
	}
	if s.Self != b.body {
		b.startLife(s, self.Angles)
	}
	if s.Rand.Float64() < dodgesPerSecond*s.Seconds {
		b.dodge = float64(s.Rand.IntN(3) - 1)
	}

	var in Input
	if enemy, found := nearestEnemyInView(s); found {
		in = b.fight(s, enemy)
	} else {
		in = b.patrol(s)
	}
	in.Use = netsync.Hold(true) // opens the door whenever it is in reach
	return in
}

// startLife forgets the last round, picks a route and goes shopping.
func (b *bot) startLife(s *game.Senses, facing physics.Angles) {
	*b = bot{body: s.Self, aim: facing}
	b.route = patrols[s.Rand.IntN(len(patrols))]
	b.mirrorY = float64(2*s.Rand.IntN(2) - 1)

	for item := range itemCount {
		_ = game.Ask(s, Buy{Item: item}) // it does without what it cannot get
	}
}

func (b *bot) fight(s *game.Senses, enemy vec) Input {
	b.enemySeenSeconds += s.Seconds
	b.turnTowards(s, enemy)

	aim := b.aim
	phase := float64(wobblePhaseDegreesPerSecond * b.enemySeenSeconds)
	aim.Yaw += float64(wobbleDegrees * physics.Sin(phase))

	mayShoot := b.enemySeenSeconds > reactionSeconds
	mayThrow := b.enemySeenSeconds > reactionSeconds/2 && enemy.Dist(s.Eye) > minThrowUnits
	return Input{
		Aim:   aim,
		Right: b.dodge,
		Lean:  b.dodge,
		Fire:  netsync.Hold(mayShoot),
		// The dodge is random, so it also serves to pick a grenade.
		Frag:  netsync.Hold(mayThrow && b.dodge > 0),
		Smoke: netsync.Hold(mayThrow && b.dodge < 0),
	}
}

func (b *bot) patrol(s *game.Senses) Input {
	b.enemySeenSeconds = 0

	goal := b.route[b.waypoint%len(b.route)]
	goal.X = float64(goal.X * baseSide(Team(s, s.Self)))
	goal.Y = float64(goal.Y * b.mirrorY)
	if goal.Dist(vec{X: s.Eye.X, Y: s.Eye.Y}) < arrivedUnits {
		b.waypoint++
	}

	steering := b.follower.Towards(s, s.Self, goal)
	b.turnTowards(s, vec{X: steering.Look.X, Y: steering.Look.Y, Z: s.Eye.Z})
	if shouldWaitForDoor(s) {
		return Input{Aim: b.aim}
	}
	move := steering.Input(b.aim)
	return Input{Forward: move.Forward, Right: move.Right, Aim: b.aim}
}

// shouldWaitForDoor keeps a bot out of the door's swing until it is open. The door would sweep it into the corner.
func shouldWaitForDoor(s *game.Senses) bool {
	const (
		swingUnits  = doorWidthUnits + 30 // from the hinge to an eye that the door just misses
		openDegrees = doorSwingDegrees - 20
	)
	for door := range game.Each[components.Mover](s) {
		pose, shown := s.Pose(door)
		distance := s.Eye.Dist(pose.Origin)
		onSwingSide := s.Eye.X > pose.Origin.X
		open := math.Abs(math.Remainder(pose.Angles.Yaw, 360)) > openDegrees
		if shown && onSwingSide && !open && distance > swingUnits && distance < doorReachUnits {
			return true
		}
	}
	return false
}

func (b *bot) turnTowards(s *game.Senses, point vec) {
	wanted := physics.AnglesOf(point.Sub(s.Eye))
	b.aim = b.aim.Lerp(wanted, min(aimEasePerSecond*s.Seconds, 1))
}

// nearestEnemyInView returns the chest of the nearest enemy that no wall or smoke hides.
func nearestEnemyInView(s *game.Senses) (nearest vec, found bool) {
	for e := range game.Each[Soldier](s) {
		pose, shown := s.Pose(e)
		if !shown || Team(s, e) == Team(s, s.Self) {
			continue
		}

		chest := pose.Origin.Add(vec{Z: chestUnits})
		nearer := !found || chest.Dist(s.Eye) <= nearest.Dist(s.Eye)
		if nearer && canSee(s, chest) {
			nearest = chest
			found = true
		}
	}
	return nearest, found
}

func canSee(s *game.Senses, point vec) bool {
	ray := physics.Ray{From: s.Eye, Dir: point.Sub(s.Eye).Normalize(), Length: point.Dist(s.Eye)}
	_, blocked := s.Cast(game.Cast{Ray: ray, Layers: physics.LayerSolid | Fog})
	return !blocked
}
