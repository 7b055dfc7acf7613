// Command minimal is the least that moves and replicates: each player steers a ball with WASD.
//
//	go run ./examples/minimal --rtt 200ms
package main

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/window"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

type input struct {
	Move physics.Vec2 `net:"range=-1:1,step=1"`
}

func newGame() *game.Game[input] {
	g := game.New[input]("minimal")
	g.OnJoin = func(s *game.Server, p game.Player) {
		s.Control(p, s.Spawn(physics.Vec3{}))
	}
	// This runs on the server, and ahead of it on the player's own client.
	g.Command.Add("Roll", func(c *game.Command[input]) {
		at := game.Get[components.Transform](c, c.Self)
		at.Velocity = physics.Vec3{X: c.Input.Move.X, Y: c.Input.Move.Y}.Normalize().Scale(300)
		at.Origin = at.Origin.AddScaled(at.Velocity, c.TickSeconds())
	})
	return g
}

func main() {
	window.Main(newGame(), window.View[input]{
		Actions: window.MoveActions(),
		Input:   func(s *window.Scene[input]) input { return input{Move: s.Move()} },
		Camera:  func(*window.Scene[input]) render.Camera { return render.TopDown(physics.Vec3{}, 800) },
		Draw: func(s *window.Scene[input], f *render.Frame) {
			for e := range game.Each[components.Controlled](s) {
				if pose, shown := s.Pose(e); shown {
					f.Sphere(pose.Origin, 16, render.Style{Color: render.RGB(0xffa630)})
				}
			}
		},
	})
}
