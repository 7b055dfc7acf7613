package tick

import (
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/server"
)

// entitiesPerBatch is how many are fetched from memory together.
const entitiesPerBatch = 32

// KeepStates copies what has changed in the world into the store, which snapshots are coded from.
func KeepStates(s *server.Server) func() {
	replicated := s.With(s.Identity.ID)
	var ids []components.ID
	return func() {
		s.Store.Begin(s.Tick())
		ids = ids[:0]
		for query := s.Arche.Query(replicated); query.Next(); {
			if id := s.Identity.In(&query).ID; id != 0 {
				ids = append(ids, id)
			}
		}
		for batch := range slices.Chunk(ids, entitiesPerBatch) {
			s.Keep(batch)
		}
	}
}
