package tick

import (
	"math"

	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// MeasureLinks writes each player's connection flag, and once a second its ping.
func MeasureLinks(w *world.World, roster *player.Roster) func() {
	return func() {
		for _, p := range roster.All() {
			if p.Link == nil {
				continue
			}
			connection := w.Connection.Get(p.Entity)
			connection.Interrupted = w.Tick()-p.LastCommand() > w.Ticks(world.MaxSkipCorrection)

			itsTurn := (w.Tick()+int64(p.ID))%int64(w.TickRate) == 0
			if itsTurn || connection.PingMillis == 0 {
				connection.PingMillis = uint16(min(math.Round(p.Link.PingSeconds()*1000), math.MaxUint16))
			}
		}
	}
}
