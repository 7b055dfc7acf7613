package tick

import (
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server/events"
	"github.com/hindsight/hindsight/internal/server/relevancy"
	"github.com/hindsight/hindsight/internal/sim/missile"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
)

// RetireMissiles despawns the missiles that ended in this tick, once the game has read their impacts. It tells those
// who draw a Rewound one where that stopped.
func RetireMissiles(w *world.World, flights *missile.Flights, outbox *events.Outbox) func() {
	var stop world.MissileStop
	return func() {
		for _, impact := range flights.Impacts() {
			e := impact.Missile
			if w.Alive(e) && w.Missile.Has(e) && w.Missile.Get(e).Compensation == components.Rewound {
				stop = stopOf(w, &impact)
				to := relevancy.Audience{Kind: relevancy.ToWatchers, ID: stop.Missile}
				outbox.Post(world.MissileStopEvent, unsafe.Pointer(&stop), to, events.Cause{Player: stop.Spawned.Player})
			}
			w.Despawn(e)
		}
		flights.ForgetImpacts()
	}
}

func stopOf(w *world.World, impact *missile.Impact) world.MissileStop {
	stop := world.MissileStop{
		Missile: w.ID(impact.Missile), Age: int32(netsync.AtTick(w.Tick()) - impact.At), Expired: impact.Expired,
		Hit: w.ID(impact.Entity), Limb: impact.Limb, Layers: impact.Layers, Point: impact.Point, Normal: impact.Normal,
	}
	if spawned := w.Spawned.Get(impact.Missile); spawned != nil {
		stop.Spawned = *spawned
	}
	return stop
}
