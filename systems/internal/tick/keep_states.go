package tick

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/plumbing/workers"
	"github.com/hindsight/hindsight/internal/server/entities"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// KeepStates copies what has changed in the world into the store, which snapshots are coded from.
func KeepStates(w *world.World, table *entities.Table, pool *workers.Pool) func() {
	replicated := w.With(w.Identity.ID)
	var ids []components.ID
	return func() {
		table.Store().Begin(w.Tick())
		ids = ids[:0]
		for query := w.Arche.Query(replicated); query.Next(); {
			if id := w.Identity.In(&query).ID; id != 0 {
				ids = append(ids, id)
			}
		}
		table.Keep(ids, pool)
	}
}
