package tag

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

const (
	// A bot keeps to each decision for a time between these.
	minWaitSeconds, maxWaitSeconds = 0.1, 0.25
	lookAheadSeconds               = 0.25

	// It stays near a home, which is within homeUnits of the middle and moves about once in decisionsPerHome.
	homeUnits        = 600
	decisionsPerHome = 16

	// safeUnits is far enough from the chaser.
	safeUnits = 400
	// luckUnits is the most that chance adds to the score of a direction.
	luckUnits = 20
	// A chasing bot spares a runner for this long after it stops being safe, or two bots would trade the tag for ever.
	mercyTime = 3 * time.Second
)

// moves lists all that a player can hold.
var moves = [...]physics.Vec2{
	{X: -1, Y: -1}, {X: 0, Y: -1}, {X: 1, Y: -1},
	{X: -1, Y: 0}, {X: 0, Y: 0}, {X: 1, Y: 0},
	{X: -1, Y: 1}, {X: 0, Y: 1}, {X: 1, Y: 1},
}

// bot is what one computer player remembers.
type bot struct {
	input       Input
	waitSeconds float64
	home        physics.Vec3
}

func newBot() func(*game.Senses) Input { return new(bot).think }

func (b *bot) think(s *game.Senses) Input {
	self := game.Get[Runner](s, s.Self)
	b.waitSeconds -= s.Seconds
	if self == nil || b.waitSeconds > 0 {
		return b.input
	}
	b.waitSeconds = s.Rand.Range(minWaitSeconds, maxWaitSeconds)

	if b.home.IsZero() || s.Rand.IntN(decisionsPerHome) == 0 {
		b.home = physics.Vec3{X: s.Rand.Range(-homeUnits, homeUnits), Y: s.Rand.Range(-homeUnits, homeUnits)}
	}
	b.input = b.bestMove(s, self.It)
	return b.input
}

// bestMove tries every direction, and returns the one that leads to the best place.
func (b *bot) bestMove(s *game.Senses, chasing bool) (best Input) {
	bestScore := math.Inf(-1)
	for _, move := range moves {
		input := Input{Move: move}
		to := slide(s, s.Eye, input.direction().Scale(runUnitsPerSecond*lookAheadSeconds))

		// A bonus for a long step, and some luck, get it out of corners.
		stepBonus := to.Dist(s.Eye) / 3
		score := b.scorePlace(s, to, chasing) + stepBonus + s.Rand.Range(0, luckUnits)
		if score > bestScore {
			best = input
			bestScore = score
		}
	}
	return best
}

// scorePlace is higher near a runner for the chaser. For the others it is higher far from the chaser, and near home.
func (b *bot) scorePlace(s *game.Senses, at physics.Vec3, chasing bool) float64 {
	opponentUnits := distanceToOpponent(s, at, chasing)
	if chasing {
		return -opponentUnits
	}
	return min(opponentUnits, safeUnits) - at.Dist(b.home)/2
}

// distanceToOpponent returns how far a place will soon be from the chaser or, for the chaser, from the nearest runner.
func distanceToOpponent(s *game.Senses, at physics.Vec3, chasing bool) float64 {
	nearest := 4.0 * Edge // further than anyone can be
	for e, other := range game.Each[Runner](s) {
		pose, seen := s.Pose(e)
		sameSide := other.It == chasing
		spared := chasing && s.Tick() < other.SafeUntil+s.Ticks(mercyTime)
		if !seen || sameSide || spared {
			continue
		}

		soon := pose.Origin.AddScaled(pose.Velocity, lookAheadSeconds)
		nearest = min(nearest, soon.Dist(at))
	}
	return nearest
}
