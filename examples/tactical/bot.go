package tactical

import (
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// patrols are loops from the base at high X: round the lanes, and through the door.
var patrols = [][]vec{
	{{X: 930, Y: 580}, {Y: 580}, {X: -930, Y: 580}, {X: -930, Y: -580}, {Y: -580}, {X: 930, Y: -580}},
	{{X: 930, Y: 330}, {X: 620, Y: 330}, {X: 220, Y: 10}, {X: -220, Y: 10}, {X: -620, Y: -330}, {X: -930, Y: -330}, {X: -930, Y: -580}, {X: 930, Y: -580}},
}

const reactionSeconds, turnsPerSecond, wobbleDegrees = 0.5, 7, 2.5

type bot struct {
	body         game.Entity
	patrol       []vec
	next         int
	side         float64 // mirrors the patrol
	aim          physics.Angles
	seenSeconds  float64
	dodge        float64
	stuckSeconds float64
}

func newBot() func(*game.Senses) Input { return new(bot).think }

func (b *bot) think(s *game.Senses) Input {
	self, alive := s.Pose(s.Self)
	if !alive {
		return Input{}
	}
	if s.Self != b.body {
		*b = bot{body: s.Self, patrol: patrols[s.Rand.IntN(len(patrols))], side: float64(2*s.Rand.IntN(2) - 1), aim: self.Angles}
		for item := range itemCount {
			_ = game.Ask(s, Buy{item}) // it does without what it does not get
		}
	}
	if s.Rand.Float64() < 2*s.Seconds {
		b.dodge = float64(s.Rand.IntN(3) - 1)
	}
	in := Input{Use: netsync.Hold(true)}
	goal, fighting := enemyInView(s)
	if fighting {
		b.seenSeconds += s.Seconds
		far := goal.Dist(s.Eye) > 600 && b.seenSeconds > reactionSeconds/2
		in.Right, in.Lean, in.Fire = b.dodge, b.dodge, netsync.Hold(b.seenSeconds > reactionSeconds)
		in.Frag, in.Smoke = netsync.Hold(far && b.dodge > 0), netsync.Hold(far && b.dodge < 0)
	} else {
		b.seenSeconds = 0
		in.Forward = 1
		goal = b.waypoint(s)
		b.stuckSeconds += s.Seconds
		if self.Velocity.Len() > 100 {
			b.stuckSeconds = 0
		} else if b.stuckSeconds > 0.3 {
			in.Right = b.dodge
		}
	}
	b.aim = b.aim.Lerp(physics.AnglesOf(goal.Sub(s.Eye)), min(turnsPerSecond*s.Seconds, 1))
	in.Aim = b.aim
	if fighting {
		in.Aim.Yaw += float64(wobbleDegrees * physics.Sin(float64(500*b.seenSeconds)))
	}
	return in
}

func (b *bot) waypoint(s *game.Senses) vec {
	point := b.patrol[b.next%len(b.patrol)]
	point = vec{X: float64(point.X * end(Team(s, s.Self))), Y: float64(point.Y * b.side), Z: s.Eye.Z}
	if point.Dist(s.Eye) < 50 {
		b.next++
	}
	return point
}

// enemyInView returns the chest of the nearest enemy that no wall or smoke hides.
func enemyInView(s *game.Senses) (chest vec, found bool) {
	for e := range game.Each[Soldier](s) {
		pose, shown := s.Pose(e)
		point := pose.Origin.Add(vec{Z: 16})
		if !shown || Team(s, e) == Team(s, s.Self) || found && point.Dist(s.Eye) > chest.Dist(s.Eye) {
			continue
		}
		ray := physics.Ray{From: s.Eye, Dir: point.Sub(s.Eye).Normalize(), Length: point.Dist(s.Eye)}
		if _, hidden := s.Cast(game.Cast{Ray: ray, Layers: physics.LayerSolid | Fog}); !hidden {
			chest = point
			found = true
		}
	}
	return chest, found
}
