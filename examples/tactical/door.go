package tactical

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

const (
	doorWidthUnits     = 96
	doorHeightUnits    = 100
	doorThicknessUnits = 4
	doorReachUnits     = 200 // from the hinge

	doorSwingDegrees = 90
	doorSwingSeconds = 1
	// doorCycleTime is how long the door takes to open, wait and shut.
	doorCycleTime = 6 * time.Second
	// doorDelay lets every client hear that the door will move before it does, so that none mispredicts it.
	doorDelay = 250 * time.Millisecond
)

// spawnDoor makes a mover with a route. Both sides work out its pose from the tick at which the route started, so
// nothing is sent while it swings.
func spawnDoor(s *game.Server) {
	hinge := vec{Y: -doorWidthUnits / 2}
	leaf := physics.OrientedBox(
		vec{X: -doorThicknessUnits / 2},
		vec{X: doorThicknessUnits / 2, Y: doorWidthUnits, Z: doorHeightUnits},
	)
	open := physics.Leg{Turn: vec{Z: -doorSwingDegrees}, Seconds: doorSwingSeconds, Eased: true}
	wait := physics.Leg{Seconds: doorCycleTime.Seconds() - 2*doorSwingSeconds}
	shut := physics.Leg{Turn: vec{Z: doorSwingDegrees}, Seconds: doorSwingSeconds, Eased: true}

	door := s.Spawn(hinge)
	game.Set(s, door, components.Hitbox{Shape: leaf, Layers: Wood})
	game.Set(s, door, components.Mover{})
	// The route starts a whole cycle ago, so the door begins shut.
	game.Set(s, door, components.Trajectory{Base: hinge, StartTick: s.Tick() - s.Ticks(doorCycleTime)})
	game.Set(s, door, components.Route{Legs: [components.MaxLegs]physics.Leg{open, wait, shut}})
}

// openDoor starts the route of a door again.
func openDoor(c *command) {
	s, onServer := c.Server()
	if !onServer || !c.Input.Use.Down() {
		return
	}

	for door := range game.Each[components.Route](s) {
		swing := game.Get[components.Trajectory](s, door)
		inReach := c.Eye().Dist(swing.Base) < doorReachUnits
		shut := c.Tick() >= swing.StartTick+c.Ticks(doorCycleTime)
		if inReach && shut {
			swing.StartTick = c.Tick() + c.Ticks(doorDelay)
		}
	}
}
