package carball

import (
	"math"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

const (
	// A bot shoots when the ball is within shootUnits, and the shot would push it towards the goal.
	shootUnits        = 600
	minShootAlignment = 0.8

	// It jumps at a ball that is within jumpAtUnits, and between these heights above its eye.
	jumpAtUnits                 = 200
	jumpLowUnits, jumpHighUnits = 60, 130

	// It is stuck once it has been slower than stuckUnitsPerSecond for stuckSeconds, and then backs away.
	stuckUnitsPerSecond                  = 80
	stuckSeconds                         = 0.6
	minReverseSeconds, maxReverseSeconds = 0.5, 1
)

// bot is what one computer player remembers. It works the controls of both seats, so it can sit in either.
type bot struct {
	slowSeconds        float64
	reverseSecondsLeft float64
}

func newBot() func(*game.Senses) Input { return new(bot).think }

// think gets behind the ball and drives through it, and shoots it when that helps.
func (b *bot) think(s *game.Senses) Input {
	ownCar := CarOf(s.World, s.Self)
	car := game.Get[Car](s, ownCar)
	pose, shown := s.Pose(ownCar)
	if car == nil || !shown {
		return Input{}
	}

	ball := ballPose(s)
	toBall := ball.Origin.Sub(s.Eye)
	distance := toBall.Len()
	toGoal := goalAttackedBy(car.Team).Sub(ball.Origin).Normalize()
	// alignment is 1 when the bot is straight behind the ball, and -1 when it is between the ball and the goal.
	alignment := toBall.Normalize().Dot(toGoal)

	target := approachPoint(ball, toGoal, distance, alignment)
	move := driveTowards(pose, target)
	if b.backingAway(s, pose.Velocity) {
		move = physics.Vec2{X: -move.X, Y: -1}
	}

	atJumpHeight := toBall.Z > jumpLowUnits && toBall.Z < jumpHighUnits
	return Input{
		Move: move,
		Jump: distance < jumpAtUnits && atJumpHeight,
		Aim:  physics.AnglesOf(toBall),
		Fire: netsync.Hold(distance < shootUnits && alignment > minShootAlignment),
	}
}

func ballPose(s *game.Senses) (pose components.Pose) {
	for ball := range game.Each[Ball](s) {
		pose, _ = s.Pose(ball)
	}
	return pose
}

func goalAttackedBy(team uint8) vec {
	if team == 0 {
		return vec{X: Length}
	}
	return vec{X: -Length}
}

// approachPoint returns a place behind the ball, as seen from the goal. A bot that is far off or badly lined up aims
// further behind, and so comes in on a curve.
func approachPoint(ball components.Pose, toGoal vec, distance, alignment float64) vec {
	const (
		leadSeconds    = 0.2
		minBehindUnits = 20
		runUpShare     = 0.6 // of the distance to the ball
		maxRunUpUnits  = 400
	)
	misalignment := 1.1 - alignment // never quite zero
	runUp := float64(min(distance*runUpShare, maxRunUpUnits) * misalignment)

	ballSoon := ball.Origin.AddScaled(ball.Velocity, leadSeconds)
	return ballSoon.AddScaled(toGoal, -runUp-minBehindUnits)
}

// driveTowards steers at a point, and eases off the throttle in a sharp turn.
func driveTowards(car components.Pose, target vec) physics.Vec2 {
	const (
		fullLockDegrees     = 20
		zeroThrottleDegrees = 150
		minThrottle         = 0.5
	)
	wantedYaw := physics.AnglesOf(target.Sub(car.Origin)).Yaw
	leftDegrees := math.Remainder(wantedYaw-car.Angles.Yaw, 360)
	return physics.Vec2{
		X: clamp(-leftDegrees/fullLockDegrees, 1),
		Y: max(1-math.Abs(leftDegrees)/zeroThrottleDegrees, minThrottle),
	}
}

// backingAway notices when the car is stuck, and is then true for a moment.
func (b *bot) backingAway(s *game.Senses, velocity vec) bool {
	b.slowSeconds += s.Seconds
	if velocity.Len() > stuckUnitsPerSecond {
		b.slowSeconds = 0
	}
	if b.slowSeconds > stuckSeconds {
		b.slowSeconds = 0
		b.reverseSecondsLeft = s.Rand.Range(minReverseSeconds, maxReverseSeconds)
	}

	b.reverseSecondsLeft -= s.Seconds
	return b.reverseSecondsLeft > 0
}
