package island

import (
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

// Circle is an area on the plan.
type Circle struct {
	Centre vec
	Radius float64
}

// Holds reports whether a point is inside.
func (c Circle) Holds(point vec) bool { return FlatDistance(point, c.Centre) <= c.Radius }

// Storm hurts everyone outside a circle. It says when the circle will close and to where, so it is sent once for each stage,
// and each client works out the rest.
type Storm struct {
	Stage              int32
	From, To           Circle
	StartTick, EndTick int64
}

var stages = []struct {
	radius              float64
	waitTime, closeTime time.Duration
	damagePerSecond     int32
}{
	{550 * Metre, 60 * time.Second, 100 * time.Second, 1},
	{300 * Metre, 30 * time.Second, 50 * time.Second, 2},
	{140 * Metre, 25 * time.Second, 35 * time.Second, 4},
	{60 * Metre, 20 * time.Second, 25 * time.Second, 7},
	{0, 20 * time.Second, 40 * time.Second, 10},
}

// SafeAt returns the circle that is safe at a tick.
func (s *Storm) SafeAt(tick int64) Circle {
	share := min(max(float64(tick-s.StartTick)/float64(max(s.EndTick-s.StartTick, 1)), 0), 1)
	return Circle{Centre: s.From.Centre.Lerp(s.To.Centre, share), Radius: physics.Lerp(s.From.Radius, s.To.Radius, share)}
}

// startStage picks a circle on land, inside the one before.
func startStage(s *game.Server, number int32, from Circle) {
	stage := stages[number]
	startTick := s.Tick() + s.Ticks(stage.waitTime)
	*game.Single[Storm](s) = Storm{
		Stage:     number,
		From:      from,
		To:        Circle{Centre: dryPoint(s.Rand(), from.Centre, (from.Radius-stage.radius)/2), Radius: stage.radius},
		StartTick: startTick,
		EndTick:   startTick + s.Ticks(stage.closeTime),
	}
}

func runStorm(s *game.Server) {
	storm := game.Single[Storm](s)
	if next := storm.Stage + 1; s.Tick() >= storm.EndTick && int(next) < len(stages) {
		startStage(s, next, storm.To)
	}
	if onTheSecond := s.Tick()%s.Ticks(time.Second) == 0; !onTheSecond {
		return
	}

	safe := storm.SafeAt(s.Tick())
	damage := stages[storm.Stage].damagePerSecond
	for p := range s.Players() {
		body, alive := s.Self(p)
		if pose, _ := s.Pose(body); alive && !safe.Holds(pose.Origin) {
			hurt(s, body, damage, cause{name: "The storm"})
		}
	}
}
