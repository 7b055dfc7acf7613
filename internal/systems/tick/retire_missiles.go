package tick

import (
	"github.com/hindsight/hindsight/internal/server"
)

// RetireMissiles despawns the missiles that ended in this tick, once the game has read their impacts.
func RetireMissiles(s *server.Server) func() {
	return func() {
		for _, impact := range s.Impacted {
			s.Despawn(impact.Missile)
		}
		s.Impacted = s.Impacted[:0]
	}
}
