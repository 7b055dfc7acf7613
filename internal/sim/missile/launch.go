// Package missile holds all that the engine does with a missile: its launch, its flight and impact on the server, its
// splash, and its drawing on a client.
package missile

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// lead is how far into its flight a missile starts, unless it catches up.
const lead = 50 * time.Millisecond

// leadStepsPerSecond is the precision of a trajectory's lead.
const leadStepsPerSecond = 256

// Firing is when a missile is fired.
type Firing struct {
	Tick int64
	// For a command's missile, these are the time of the shooter's eye, and its round trip. Otherwise they are zero.
	Eye            netsync.Time
	RoundTripTicks int64
}

// Launch makes an entity a missile that starts along a path.
func Launch(w *world.World, e world.Entity, path physics.Path, kind components.Missile, when Firing) {
	trajectory := components.Trajectory{
		Kind: path.Kind, Base: path.Base, Rate: path.Rate, Seconds: path.Seconds, Gravity: path.Gravity, StartTick: when.Tick,
	}
	switch {
	case w.Off.Has(netsync.MissileLead):
	case kind.Compensation == components.CatchUp:
		trajectory.StartTick -= when.RoundTripTicks
	case kind.FromMuzzle:
		if when.Eye != 0 {
			sinceEye := (netsync.AtTick(when.Tick) - when.Eye).Seconds(w.TickRate)
			trajectory.LeadSeconds = math.Floor(max(sinceEye, 0)*leadStepsPerSecond) / leadStepsPerSecond
		}
	default:
		trajectory.LeadSeconds = lead.Seconds()
	}
	w.Trajectory.Round(&trajectory) // so that both ends fly the same one

	*w.Trajectory.Ensure(e) = trajectory
	*w.Missile.Ensure(e) = kind
	w.Transform.Get(e).Origin = path.Base
	w.Changes.Note(e)
	w.HasRewoundMissiles = w.HasRewoundMissiles || kind.Compensation == components.Rewound
}

// FliesAlone reports whether an entity is a missile that each client flies for itself. One that can be shot is drawn
// like any other entity, where it will be rewound to.
func FliesAlone(w *world.World, e world.Entity) bool {
	return w.Missile.Has(e) && w.Trajectory.Has(e) && !w.Shiftable.Has(e)
}
