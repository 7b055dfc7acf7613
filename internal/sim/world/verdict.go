package world

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/physics"
)

// VerdictEvent is the type of the engine's own event.
const VerdictEvent = 0

// Verdict is the server's word on a shot, for its shooter. It is sent for hits, and for every shot to a player
// who is debugging, who also gets the numbers.
type Verdict struct {
	Index           uint8
	Hit, Target     components.ID
	Clamped, Late   bool
	RewindMillis    uint16
	Origin, Present physics.Vec3 `net:"step=0.001"`
	Angles          physics.Angles
	Shape           physics.Shape `net:"step=0.001"`
}
