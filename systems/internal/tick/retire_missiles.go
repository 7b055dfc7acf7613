package tick

import (
	"github.com/hindsight/hindsight/internal/sim/missile"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// RetireMissiles despawns the missiles that ended in this tick, once the game has read their impacts.
func RetireMissiles(w *world.World, flights *missile.Flights) func() {
	return func() {
		for _, impact := range flights.Impacts() {
			w.Despawn(impact.Missile)
		}
		flights.ForgetImpacts()
	}
}
