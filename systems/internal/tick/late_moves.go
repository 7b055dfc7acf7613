package tick

import (
	"fmt"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// WatchForLateMoves returns a check, for after a game's system, that it moved nothing that this tick has published.
func WatchForLateMoves(w *world.World) func(system string) {
	last := world.Private[publication](w)
	placed := w.With(w.Transform.ID, last.ID)
	return func(system string) {
		for query := range ecs.Query(w.Arche, placed) {
			was := last.In(query)
			if was.tick == w.Tick() && w.Transform.In(query).Origin.Dist(was.transform.Origin) > components.OriginStep {
				w.Fault("moved "+system, fmt.Errorf("%s moves an entity after SmoothClients has published its pose and StoreHistory stores it, "+
					"so clients and rewinds lag a tick behind: add it with no option, or with ecs.Before(systems.SmoothClients)", system))
				return
			}
		}
	}
}
