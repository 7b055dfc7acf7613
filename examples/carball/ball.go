package carball

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

// Ball marks the ball.
type Ball struct{}

// Score counts each team's goals. Team 0 plays towards +X, and team 1 towards -X.
type Score struct {
	Goals [2]uint16
	// Scorer is the team that scored last, at GoalTick. That is zero before the first goal.
	Scorer   uint8
	GoalTick int64
	// RestartTick is when the next match starts. It is zero until this one is won.
	RestartTick int64
}

// Won reports whether the match is over. Its winner is Scorer.
func (s *Score) Won() bool { return s.RestartTick != 0 }

// GoalsToWin ends a match.
const GoalsToWin = 5

// celebrationTime is the pause between matches, in which goals do not count.
const celebrationTime = 7 * time.Second

const (
	ballRadiusUnits = 40
	// After a goal the ball drifts sideways at up to this speed, so that no two kick-offs are alike.
	kickOffUnitsPerSecond = 100
)

// kickOffPoint is above the centre spot.
var kickOffPoint = vec{Z: 200}

func spawnBall(s *game.Server) {
	ball := must(s.SpawnProp(physics.Body{
		Shape:    physics.Sphere(ballRadiusUnits),
		Origin:   kickOffPoint,
		Mass:     30,
		Friction: 0.4,
		Bounce:   0.6,
		Drag:     0.3,
	}))
	game.Set(s, ball, Ball{})
}

// TeamAt returns the team in whose half a point lies.
func TeamAt(point physics.Vec3) int {
	if math.Signbit(point.X) {
		return 0
	}
	return 1
}

// referee counts a goal once the whole ball is over the line, and drops the ball on the centre spot. Some time after
// a win, it starts the next match.
func referee(s *game.Server) {
	score := game.Single[Score](s)
	if score.Won() && s.Tick() >= score.RestartTick {
		s.Reset() // clears the world, and calls startMatch
		return
	}

	for e := range game.Each[Ball](s) {
		ball := game.Get[components.Transform](s, e)
		inGoal := math.Abs(ball.Origin.X) > Length+ballRadiusUnits
		if !inGoal {
			continue
		}

		if !score.Won() {
			countGoal(s, score, 1-TeamAt(ball.Origin))
		}

		ball.Teleport(kickOffPoint) // so that no client draws it flying there
		ball.Velocity = vec{Y: s.Rand().Range(-kickOffUnitsPerSecond, kickOffUnitsPerSecond)}
	}
}

func countGoal(s *game.Server, score *Score, team int) {
	score.Goals[team]++
	score.Scorer = uint8(team)
	score.GoalTick = s.Tick()
	if score.Goals[team] >= GoalsToWin {
		score.RestartTick = s.Tick() + s.Ticks(celebrationTime)
	}
}
