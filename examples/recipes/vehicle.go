package main

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

// addCars returns a function that parks a car at a point on the ground. The Use button gets in and out.
func addCars(g *game.Game[Input]) (park func(s *game.Server, at physics.Vec3) (game.Entity, error)) {
	wheels := physics.NewCar(physics.Vec3{X: 52, Y: 32, Z: -4}, 12) // where the front left wheel is, and its radius
	wheels.Seats = []physics.Vec3{{Z: 34}}
	g.AddVehicle(wheels)

	g.Command.Add("Drive", func(c *game.Command[Input]) {
		c.Drive(c.Self, physics.Controls{Throttle: c.Input.Move.Y, Steer: c.Input.Move.X}) // it does nothing to a walker
	})
	g.Command.Add("GetInOrOut", func(c *game.Command[Input]) {
		// Two players may want one seat, so the server alone decides.
		s, onServer := c.Server()
		if onServer && c.Input.Use.Pressed() && isWalker(c) && !getOut(s, c.Self) {
			getIn(s, c.Player, c.Self)
		}
	})
	g.OnLeave = func(s *game.Server, p game.Player) {
		if body, alive := s.Self(p); alive {
			getOut(s, body) // or the car would be despawned with its driver
		}
	}

	return func(s *game.Server, at physics.Vec3) (game.Entity, error) {
		chassis := physics.OrientedBox(physics.Vec3{X: -70, Y: -34, Z: -10}, physics.Vec3{X: 70, Y: 34, Z: 10})
		return s.SpawnProp(physics.Body{Shape: chassis, Vehicle: wheels, Origin: at.Add(physics.Vec3{Z: 30}), Mass: 1200, Friction: 0.3})
	}
}

func getIn(s *game.Server, p game.Player, body game.Entity) {
	pose, _ := s.Pose(body)
	for near := range s.Overlap(pose.Origin, 2*metre, physics.LayerBody) {
		if s.Seat(body, near, 0) == nil { // it fails unless that is a vehicle with a free seat
			s.Control(p, near)
			return
		}
	}
}

// getOut is false for a body that is in no car, or that has no room to get out.
func getOut(s *game.Server, body game.Entity) bool {
	seat := game.Get[components.Attached](s, body)
	if seat == nil {
		return false
	}
	car, _ := s.Entity(seat.Parent)
	if !s.Unseat(body) {
		return false
	}
	s.Control(game.Player{}, car)
	s.Drive(car, physics.Controls{Brake: 1})
	return true
}
