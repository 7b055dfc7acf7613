package main

import (
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

type input struct {
	Move physics.Vec2   `net:"range=-1:1,step=1"`
	Aim  physics.Angles `net:"aim"`
	Fire netsync.Button
}

var floor = physics.Box{Min: physics.Vec3{X: -1500, Y: -1500, Z: -16}, Max: physics.Vec3{X: 1500, Y: 1500}}

// newGame is a shooting range: a floor, people who walk on it, and the drone.
func newGame() *game.Game[input] {
	g := game.New[input]("drone")
	g.Collision = physics.NewWorld([]physics.Brush{physics.BoxBrush(floor, physics.LayerSolid)})
	g.OnJoin = func(s *game.Server, p game.Player) {
		s.Control(p, s.SpawnWalker(physics.Vec3{Y: s.Rand().Range(-200, 200), Z: 32}))
	}
	g.Command.Add("Walk", func(c *game.Command[input]) {
		c.Walk(physics.MoveInput{Forward: c.Input.Move.Y, Right: c.Input.Move.X, Aim: c.Input.Aim})
	})
	g.Command.Add("Shoot", shoot)
	addDrone(g)
	return g
}

func shoot(c *game.Command[input]) {
	if !c.Input.Fire.Pressed() {
		return
	}
	c.Rewind(func() {
		hit, _ := c.Cast(game.Cast{Ray: physics.Ray{From: c.Eye(), Dir: c.Input.Aim.Forward(), Length: 4000}})
		if _, onServer := c.Server(); onServer && exposed(c, hit.Entity) {
			game.Get[Drone](c, hit.Entity).Hits++
		}
	})
}
