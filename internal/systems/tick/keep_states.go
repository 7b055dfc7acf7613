package tick

import (
	"github.com/hindsight/hindsight/internal/server"
)

// KeepStates copies what has changed in the world into the store, which snapshots are coded from.
func KeepStates(s *server.Server) func() {
	replicated := s.With(s.Identity.ID)
	return func() {
		s.Store.Begin(s.Tick())
		for query := s.Arche.Query(replicated); query.Next(); {
			if id := s.Identity.In(&query).ID; id != 0 {
				s.Keep(query.Entity(), id)
			}
		}
	}
}
