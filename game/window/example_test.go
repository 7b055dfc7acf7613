package window_test

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/window"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

// A whole game, seen from above: each player steers a ball.
func ExampleMain() {
	type Input struct {
		Move physics.Vec2 `net:"range=-1:1,step=1"`
	}
	g := game.New[Input]("balls")
	g.OnJoin = func(s *game.Server, p game.Player) { s.Control(p, s.Spawn(physics.Vec3{})) }
	g.Command.Add("Roll", func(c *game.Command[Input]) {
		at := game.Get[components.Transform](c, c.Self)
		at.Velocity = physics.Vec3{X: c.Input.Move.X, Y: c.Input.Move.Y}.Scale(300)
		at.Origin = at.Origin.AddScaled(at.Velocity, c.TickSeconds())
	})

	window.Main(g, window.View[Input]{
		Actions: window.MoveActions(),
		Input:   func(s *window.Scene[Input]) Input { return Input{Move: s.Move()} },
		Camera:  func(*window.Scene[Input]) render.Camera { return render.TopDown(physics.Vec3{}, 800) },
		Draw: func(s *window.Scene[Input], f *render.Frame) {
			for e := range game.Each[components.Controlled](s) {
				if pose, shown := s.Pose(e); shown {
					f.Sphere(pose.Origin, 16, render.Style{Color: render.RGB(0xffa630)})
				}
			}
		},
	})
}
