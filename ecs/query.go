package ecs

import (
	"iter"

	arche "github.com/mlange-42/arche/ecs"
)

// Query iterates over the entities that match a filter. However the loop ends, by break, return or panic, the
// query is closed and the world unlocked, so do not close it yourself.
func Query(world *arche.World, filter arche.Filter) iter.Seq[*arche.Query] {
	return func(yield func(*arche.Query) bool) {
		query := world.Query(filter)
		open := true
		defer func() {
			if open { // Arche closes a finished query itself, and panics if it is closed again
				query.Close()
			}
		}()
		for open = query.Next(); open && yield(&query); {
			open = query.Next()
		}
	}
}
