package tick

import (
	"math"

	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// MeasureLinks writes each player's connection flag, and once a second its ping.
func MeasureLinks(s *server.Server) func() {
	return func() {
		for _, p := range s.Players {
			if p.Conn == nil {
				continue
			}
			connection := s.Connection.Get(p.Entity)
			connection.Interrupted = s.Tick()-p.Inbox.Last.Number > s.Ticks(world.MaxSkipCorrection)
			if (s.Tick()+int64(p.ID))%int64(s.TickRate) == 0 || connection.PingMillis == 0 {
				connection.PingMillis = uint16(min(math.Round(p.Ping.Mean*1000), math.MaxUint16))
			}
		}
	}
}
