package lab_test

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/lab"
	"github.com/hindsight/hindsight/physics"
)

// This is a whole program. Run it with accuracy, profile, load or --help.
func Example() {
	type Input struct {
		Move physics.Vec2 `net:"range=-1:1,bits=6"`
	}
	g := game.New[Input]("balls")
	g.OnJoin = func(s *game.Server, p game.Player) {
		ball := s.Spawn(physics.Vec3{X: s.Rand().Range(0, 500), Y: s.Rand().Range(0, 500)})
		s.MakeShiftable(ball, physics.Sphere(16))
		s.Control(p, ball)
	}
	g.Command.Add("Roll", func(c *game.Command[Input]) {
		at := game.Get[components.Transform](c, c.Self)
		at.Velocity = physics.Vec3{X: c.Input.Move.X, Y: c.Input.Move.Y}.Scale(200)
		at.Origin = at.Origin.AddScaled(at.Velocity, c.TickSeconds())
	})
	g.NewBot = func() func(*game.Senses) Input {
		return func(s *game.Senses) Input {
			degrees := float64(4 * s.Tick())
			return Input{Move: physics.Vec2{X: physics.Cos(degrees), Y: physics.Sin(degrees)}}
		}
	}
	lab.Main(g, lab.Config{})
}
