package main

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// Input is what a player holds. A client sends it to the server once a tick.
type Input struct {
	Move             physics.Vec2   `net:"range=-1:1,step=1"` // X is right, and Y is forward
	Aim              physics.Angles `net:"aim"`
	Fire, Use, Parry netsync.Button
}

// Health is on whatever can be hurt. The tag copy says that only the server changes it.
type Health struct {
	Points int32 `net:"copy"`
}

const metre = maps.UnitsPerMetre // 40 units

// newGame returns a game in which players walk about on a floor.
func newGame() *game.Game[Input] {
	g := game.New[Input]("recipes")
	game.Replicate[Health](g)

	floor := physics.Box{Min: physics.Vec3{X: -200 * metre, Y: -200 * metre, Z: -metre}, Max: physics.Vec3{X: 200 * metre, Y: 200 * metre}}
	g.Collision = physics.NewWorld([]physics.Brush{physics.BoxBrush(floor, physics.LayerSolid)})

	g.OnJoin = func(s *game.Server, p game.Player) {
		// A walker's origin is 24 units above its feet.
		body := s.SpawnWalker(physics.Vec3{Y: s.Rand().Range(-5*metre, 5*metre), Z: 25})
		game.Set(s, body, Health{Points: 100})
		s.Control(p, body)
	}
	g.Command.Add("Walk", func(c *game.Command[Input]) {
		seated := game.Get[components.Attached](c, c.Self) != nil
		if isWalker(c) && !seated {
			c.Walk(physics.MoveInput{Forward: c.Input.Move.Y, Right: c.Input.Move.X, Aim: c.Input.Aim})
		}
	})
	return g
}

// isWalker is false while a command runs for something else that its player controls, such as a car.
func isWalker(c *game.Command[Input]) bool { return game.Get[components.Walker](c, c.Self) != nil }

// hurt does nothing to an entity that has no Health.
func hurt(s *game.Server, e game.Entity, points int32) {
	if health := game.Get[Health](s, e); health != nil {
		health.Points = max(health.Points-points, 0)
	}
}
