package main

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

// Drone is on a ball that flies in a circle, and whose shield goes up and down.
type Drone struct{ Shielded bool }

func spawnDrone(s *game.Server) game.Entity {
	drone := s.Spawn(physics.Vec3{})
	s.MakeShiftable(drone, physics.Sphere(12)) // this is all that lag compensation needs
	game.Set(s, drone, Drone{})
	game.Set(s, drone, Health{Points: 100})
	return drone
}

// addDrones flies the drones, and gives players a beam that hurts those whose shield is down.
func addDrones(g *game.Game[Input]) {
	game.Replicate[Drone](g)

	g.Server.Add("FlyDrones", func(s *game.Server) {
		for e, drone := range game.Each[Drone](s) {
			degrees := float64(s.Tick() % 360)
			game.Get[components.Transform](s, e).Origin = physics.Vec3{X: 10 * metre, Z: 3 * metre}.RotateZ(degrees)
			drone.Shielded = s.Tick()/s.Ticks(time.Second)%2 == 0
		}
	})

	g.Command.Add("Beam", func(c *game.Command[Input]) {
		if !c.Input.Fire.Pressed() || !isWalker(c) {
			return
		}
		var struck game.Entity
		c.Rewind(func() {
			hit, _ := c.Cast(game.Cast{Ray: physics.Ray{From: c.Eye(), Dir: c.Input.Aim.Forward(), Length: 100 * metre}})
			// Seen gives the shield as the shooter saw it. Get would give it as it is now.
			if seen, isDrone := game.Seen[Drone](c, hit.Entity); isDrone && !seen.Shielded {
				struck = hit.Entity
			}
		})
		if s, onServer := c.Server(); onServer {
			hurt(s, struck, 10)
		}
	})
}
