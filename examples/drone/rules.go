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

const (
	// Players start on a line that reaches this far to either side, a little above the floor.
	firingLineUnits  = 200
	spawnHeightUnits = 32
	gunRangeUnits    = 4000
)

var floor = physics.Box{
	Min: physics.Vec3{X: -1500, Y: -1500, Z: -16},
	Max: physics.Vec3{X: 1500, Y: 1500},
}

// newGame is a shooting range: a floor, people who walk on it, and the drone.
func newGame() *game.Game[input] {
	g := game.New[input]("drone")
	g.Collision = physics.NewWorld([]physics.Brush{physics.BoxBrush(floor, physics.LayerSolid)})
	g.OnJoin = join
	g.Command.Add("Walk", walk)
	g.Command.Add("Shoot", shoot)
	addDrone(g)
	return g
}

func join(s *game.Server, p game.Player) {
	place := physics.Vec3{Y: s.Rand().Range(-firingLineUnits, firingLineUnits), Z: spawnHeightUnits}
	s.Control(p, s.SpawnWalker(place))
}

func walk(c *game.Command[input]) {
	c.Walk(physics.MoveInput{Forward: c.Input.Move.Y, Right: c.Input.Move.X, Aim: c.Input.Aim})
}

func shoot(c *game.Command[input]) {
	if !c.Input.Fire.Pressed() {
		return
	}
	_, onServer := c.Server()

	// Inside Rewind, both the drone's pose and its shield are as this player saw them.
	c.Rewind(func() {
		ray := physics.Ray{From: c.Eye(), Dir: c.Input.Aim.Forward(), Length: gunRangeUnits}
		hit, _ := c.Cast(game.Cast{Ray: ray})
		if onServer && exposed(c, hit.Entity) {
			game.Get[Drone](c, hit.Entity).Hits++ // Get is the present, so the count outlasts the rewind
		}
	})
}
