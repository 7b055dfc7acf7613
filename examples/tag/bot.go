package tag

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

// lookSeconds is how far ahead a bot thinks.
const lookSeconds = 0.25

// newBot makes a mind that tries every direction a few times a second, and takes the one that it likes best.
func newBot() func(*game.Senses) Input {
	var input Input
	var waitSeconds float64
	var home physics.Vec3
	return func(s *game.Senses) Input {
		own := game.Get[Runner](s, s.Self)
		waitSeconds -= s.Seconds
		if own == nil || waitSeconds > 0 {
			return input
		}
		waitSeconds = s.Rand.Range(0.1, 0.25)
		if home.IsZero() || s.Rand.IntN(16) == 0 {
			home = physics.Vec3{X: s.Rand.Range(-600, 600), Y: s.Rand.Range(-600, 600)}
		}
		best := math.Inf(-1)
		for i := range 9 {
			try := Input{Move: physics.Vec2{X: float64(i%3 - 1), Y: float64(i/3 - 1)}}
			to := slide(s, s.Eye, try.direction().Scale(runSpeed*lookSeconds))
			// A liking for long steps, and some chance, get it out of corners.
			if liking := appeal(s, own.It, to, home) + to.Dist(s.Eye)/3 + s.Rand.Range(0, 20); liking > best {
				best = liking
				input = try
			}
		}
		return input
	}
}

// appeal is higher near a runner for the chaser, and for the rest far from the chaser and near home.
func appeal(s *game.Senses, chasing bool, at, home physics.Vec3) float64 {
	nearest := 4.0 * Edge
	for e, other := range game.Each[Runner](s) {
		fairGame := s.Tick() >= other.SafeUntil+s.Ticks(3*time.Second) // or two bots would trade the tag for ever
		if pose, seen := s.Pose(e); seen && other.It != chasing && (other.It || fairGame) {
			nearest = min(nearest, pose.Origin.AddScaled(pose.Velocity, lookSeconds).Dist(at))
		}
	}
	if chasing {
		return -nearest
	}
	return min(nearest, 400) - at.Dist(home)/2
}
