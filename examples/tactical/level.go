package tactical

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

// Bullets pass through thin Wood. Fog is the layer of a smoke, which only bots look for.
const (
	Wood = physics.LayerUser << iota
	Fog
)

// Wall is a box of the level.
type Wall struct {
	physics.Box
	Layers physics.Layers
}

// The yard reaches this far from its middle.
const (
	HalfLength = 1100
	HalfWidth  = 700
)

// Walls are the same from either end: a floor, a shield before each base, some cover, and a wall across the middle
// with two lanes, two wooden panels and a doorway.
var Walls = func() []Wall {
	box := func(x0, y0, x1, y1, z0, z1 float64, layers physics.Layers) Wall {
		return Wall{physics.Box{Min: vec{X: x0, Y: y0, Z: z0}, Max: vec{X: x1, Y: y1, Z: z1}}, physics.LayerSolid | layers}
	}
	walls := []Wall{box(-HalfLength, -HalfWidth, HalfLength, HalfWidth, -16, 0, 0), box(-16, -48, 16, 48, 100, 200, 0)}
	for _, w := range []Wall{
		box(HalfLength, -HalfWidth, HalfLength+32, HalfWidth, 0, 200, 0), box(-HalfLength, HalfWidth, HalfLength, HalfWidth+32, 0, 200, 0),
		box(740, -260, 780, 260, 0, 200, 0), box(-16, 48, 16, 120, 0, 200, 0), box(-4, 120, 4, 300, 0, 200, Wood), box(-16, 300, 16, 460, 0, 200, 0),
		box(330, 420, 400, 490, 0, 64, Wood), box(330, -490, 400, -420, 0, 42, Wood), box(440, -50, 500, 50, 0, 64, Wood),
	} {
		opposite := box(-w.Max.X, -w.Max.Y, -w.Min.X, -w.Min.Y, w.Min.Z, w.Max.Z, w.Layers)
		walls = append(walls, w, opposite)
	}
	return walls
}()

func level() *physics.World {
	var brushes []physics.Brush
	for _, wall := range Walls {
		brushes = append(brushes, physics.BoxBrush(wall.Box, wall.Layers))
	}
	return physics.NewWorld(brushes)
}

const (
	doorReachUnits = 140
	// A door waits long enough for everyone to hear that it will move. It is shut again after doorCycle.
	doorDelay = 250 * time.Millisecond
	doorCycle = 6 * time.Second
)

func spawnDoor(s *game.Server) {
	hinge := vec{Y: -48}
	door := s.Spawn(hinge)
	game.Set(s, door, components.Hitbox{Shape: physics.OrientedBox(vec{X: -2}, vec{X: 2, Y: 96, Z: 100}), Layers: Wood})
	game.Set(s, door, components.Mover{})
	game.Set(s, door, components.Trajectory{Base: hinge, StartTick: s.Tick() - s.Ticks(doorCycle)})
	game.Set(s, door, components.Route{Legs: [components.MaxLegs]physics.Leg{
		{Turn: vec{Z: -90}, Seconds: 1, Eased: true}, {Seconds: doorCycle.Seconds() - 2}, {Turn: vec{Z: 90}, Seconds: 1, Eased: true},
	}})
}

func openDoor(c *command) {
	s, onServer := c.Server()
	if !onServer || !c.Input.Use.Down() {
		return
	}
	for door := range game.Each[components.Route](s) {
		swing := game.Get[components.Trajectory](s, door)
		if c.Eye().Dist(swing.Base) < doorReachUnits && c.Tick() >= swing.StartTick+c.Ticks(doorCycle) {
			swing.StartTick = c.Tick() + c.Ticks(doorDelay)
		}
	}
}
