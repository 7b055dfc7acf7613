package main

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

// Drone is replicated, so the server keeps its history, and can rewind it together with the pose.
type Drone struct {
	Shielded bool
	Hits     uint16
}

const (
	// The shield is up for shieldTime, and then down for as long.
	shieldTime = time.Second
	// A lap of the flight path is 360 degrees.
	lapDegreesPerSecond = 50
)

// addDrone is all the netcode that a drone needs.
func addDrone(g *game.Game[input]) {
	game.Replicate[Drone](g)
	g.OnLevel = spawnDrone
	g.Server.Add("Fly", fly)
}

func spawnDrone(s *game.Server) {
	halfSize := physics.Vec3{X: 24, Y: 16, Z: 8}
	drone := s.Spawn(flightPath(0))
	s.MakeShiftable(drone, physics.OrientedBox(halfSize.Scale(-1), halfSize)) // a hitbox that can be rewound
	game.Set(s, drone, Drone{})
}

// exposed reports whether an entity is a drone whose shield is down. Inside a rewind, it answers as the shooter saw it.
func exposed(scope game.Scope, e game.Entity) bool {
	seen, isDrone := game.Seen[Drone](scope, e)
	return isDrone && !seen.Shielded
}

// fly moves the drone and switches its shield. It runs once a tick, on the server alone.
func fly(s *game.Server) {
	seconds := float64(s.Tick()) * s.TickSeconds()
	here := flightPath(seconds)
	next := flightPath(seconds + s.TickSeconds())
	shieldSwitches := s.Tick() / s.Ticks(shieldTime)

	for e, drone := range game.Each[Drone](s) {
		transform := game.Get[components.Transform](s, e)
		transform.Origin = here
		transform.Velocity = next.Sub(here).Scale(1 / s.TickSeconds()) // clients use it when a packet is late
		transform.Angles = physics.AnglesOf(transform.Velocity)
		drone.Shielded = shieldSwitches%2 == 1
	}
}

// flightPath returns the drone's place at a time. From the firing line it looks like a figure of eight.
func flightPath(seconds float64) physics.Vec3 {
	middle := physics.Vec3{X: 450, Z: 120}
	swing := physics.Vec3{X: 100, Y: 280, Z: 50}
	degrees := lapDegreesPerSecond * seconds
	return physics.Vec3{
		X: middle.X + swing.X*physics.Cos(degrees),
		Y: swing.Y * physics.Sin(degrees),
		Z: middle.Z + swing.Z*physics.Sin(2*degrees),
	}
}
