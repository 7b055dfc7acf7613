// Package missile holds all that the engine does with a missile: its launch, its flight and impact on the server, its
// splash, and its drawing on a client.
package missile

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// lead is how far into its flight a missile starts, unless it catches up.
const lead = 50 * time.Millisecond

// Launch makes an entity a missile that starts along a path at a tick.
func Launch(w *world.World, e world.Entity, path physics.Path, kind components.Missile, tick, roundTripTicks int64) {
	trajectory := components.Trajectory{
		Kind: path.Kind, Base: path.Base, Rate: path.Rate, Seconds: path.Seconds, Gravity: path.Gravity, StartTick: tick,
	}
	switch {
	case w.Off.Has(netsync.MissileLead):
	case kind.Compensation == components.CatchUp:
		trajectory.StartTick -= roundTripTicks
	default:
		trajectory.LeadSeconds = lead.Seconds()
	}
	w.Trajectory.Round(&trajectory) // so that both ends fly the same one

	*w.Trajectory.Ensure(e) = trajectory
	*w.Missile.Ensure(e) = kind
	w.Transform.Get(e).Origin = path.Base
	w.Changes.Note(e)
}

// FliesAlone reports whether an entity is a missile that each client flies for itself. One that can be shot is drawn
// like any other entity, where it will be rewound to.
func FliesAlone(w *world.World, e world.Entity) bool {
	return w.Missile.Has(e) && w.Trajectory.Has(e) && !w.Shiftable.Has(e)
}
