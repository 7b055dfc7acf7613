package randomgame

import (
	"fmt"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

// checkMetAlike sweeps a box at something that stands still, on the server and on a client that holds it. Any
// difference would correct a walker who leans on it.
func (m *trial) checkMetAlike(p *player, e game.Entity) {
	s := m.match.Server
	for _, link := range lineage(s, e) {
		_, held := p.Entity(s.ID(link))
		_, controlled := s.Controller(link)
		if !held || controlled || game.Get[components.Walker](s, link) != nil || game.Get[components.Prop](s, link) != nil {
			return
		}
	}
	target := placeOf(s, e)
	sweep := physics.Sweep{
		From: target.Add(m.inYard(200)), To: target, Box: m.game.Movement.Standing, Layers: physics.LayerTarget | physics.LayerSolid,
	}
	id := s.ID(e)
	meet := func(w *game.World) physics.Hit {
		return w.TraceFiltered(sweep, func(other game.Entity) bool { return w.ID(other) == id })
	}
	m.Swept++
	if onServer, onClient := meet(s.World), meet(p.World); onServer != onClient {
		m.fail("both sides meet the same solid",
			fmt.Errorf("player %d meets %s at %v, and the server at %v", p.Player().ID, m.describe(id), onClient.End, onServer.End))
	}
}
