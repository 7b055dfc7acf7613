package main

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

// Drone is sent to every client, and so can be rewound with the pose.
type Drone struct {
	Shielded bool
	Hits     uint16
}

// addDrone is all the netcode that a drone needs.
func addDrone(g *game.Game[input]) {
	game.Replicate[Drone](g)
	g.Server.Add("Fly", fly)
	g.OnLevel = func(s *game.Server) {
		e := s.Spawn(flightPath(0))
		s.MakeShiftable(e, physics.OrientedBox(physics.Vec3{X: -24, Y: -16, Z: -8}, physics.Vec3{X: 24, Y: 16, Z: 8}))
		game.Set(s, e, Drone{})
	}
}

// exposed reports whether an entity is a drone whose shield is down. Inside a rewind, it answers as the shooter saw it.
func exposed(scope game.Scope, e game.Entity) bool {
	seen, isDrone := game.Seen[Drone](scope, e)
	return isDrone && !seen.Shielded
}

// fly is the behaviour: a figure of eight, with the shield up every other second.
func fly(s *game.Server) {
	seconds := float64(s.Tick()) * s.TickSeconds()
	for e, drone := range game.Each[Drone](s) {
		at := game.Get[components.Transform](s, e)
		at.Origin = flightPath(seconds)
		at.Velocity = flightPath(seconds + s.TickSeconds()).Sub(at.Origin).Scale(1 / s.TickSeconds())
		at.Angles = physics.AnglesOf(at.Velocity)
		drone.Shielded = s.Tick()/s.Ticks(time.Second)%2 == 1
	}
}

func flightPath(seconds float64) physics.Vec3 {
	degrees := 50 * seconds
	return physics.Vec3{X: 450 + 100*physics.Cos(degrees), Y: 280 * physics.Sin(degrees), Z: 120 + 50*physics.Sin(2*degrees)}
}
