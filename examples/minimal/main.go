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

const (
	ballRadiusUnits    = 16
	ballUnitsPerSecond = 300
	// viewUnits is how much of the world shows, from the top of the window to the bottom.
	viewUnits = 800
)

// input is what a player holds. The tag says how it is sent: as -1, 0 or 1 on each axis.
type input struct {
	Move physics.Vec2 `net:"range=-1:1,step=1"`
}

func main() {
	window.Main(newGame(), window.View[input]{
		Actions: window.MoveActions(),
		Input:   readInput,
		Camera:  camera,
		Draw:    draw,
	})
}

func newGame() *game.Game[input] {
	g := game.New[input]("minimal")
	g.OnJoin = join
	g.Command.Add("Roll", roll)
	return g
}

// join runs on the server, and gives a player a ball.
func join(s *game.Server, p game.Player) {
	ball := s.Spawn(physics.Vec3{})
	s.Control(p, ball)
}

// roll runs for each tick of input: on the server, and ahead of it on the player's own client. That is prediction.
func roll(c *game.Command[input]) {
	direction := physics.Vec3{X: c.Input.Move.X, Y: c.Input.Move.Y}.Normalize()

	ball := game.Get[components.Transform](c, c.Self)
	ball.Velocity = direction.Scale(ballUnitsPerSecond)
	ball.Origin = ball.Origin.AddScaled(ball.Velocity, c.TickSeconds())
}

func readInput(s *window.Scene[input]) input { return input{Move: s.Move()} }

func camera(*window.Scene[input]) render.Camera { return render.TopDown(physics.Vec3{}, viewUnits) }

func draw(s *window.Scene[input], f *render.Frame) {
	orange := render.Style{Color: render.RGB(0xffa630)}
	for ball := range game.Each[components.Controlled](s) {
		// Draw from Pose, never from the Transform: the pose moves smoothly between ticks.
		if pose, shown := s.Pose(ball); shown {
			f.Sphere(pose.Origin, ballRadiusUnits, orange)
		}
	}
}
