package arena

import (
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// newBots returns bots that wander and shoot at the nearest enemy in sight.
func newBots(_ *settings, _ physics.MoveConfig) func() func(*game.Senses) Input {
	return func() func(*game.Senses) Input {
		var yaw, untilTurn float64
		return func(s *game.Senses) Input {
			if untilTurn -= s.Seconds; untilTurn <= 0 {
				yaw, untilTurn = s.Rand.Range(-180, 180), s.Rand.Range(0.4, 1.5)
			}
			input, nearest := Input{Aim: physics.Angles{Yaw: yaw}}, 2000.0
			for e, distance := range s.Overlap(s.Eye, nearest, physics.LayerTarget) {
				pose, _ := s.Pose(e)
				if distance < nearest && !allied(s, s.Self, e) && s.Map().Collision.Trace(physics.Sweep{From: s.Eye, To: pose.Origin, Layers: physics.LayerSolid}).Fraction == 1 {
					nearest, input.Aim, input.Fire = distance, physics.AnglesOf(pose.Origin.Sub(s.Eye)), netsync.Hold(true)
				}
			}
			input.Forward, input.Right = physics.Cos(yaw-input.Aim.Yaw), -physics.Sin(yaw-input.Aim.Yaw)
			return input
		}
	}
}
