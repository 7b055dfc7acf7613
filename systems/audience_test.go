package systems_test

import (
	"slices"
	"testing"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
)

func (p *player) holds(id components.ID) bool {
	_, held := p.Entity(id)
	return held
}

var endlessWall = box(500, -20000, 0, 540, 20000, 4000)

func TestATreeIsWithheldWhole(t *testing.T) {
	for name, hide := range map[string]func(*game.Game[input]){
		"walls":    func(g *game.Game[input]) { g.LineOfSight = true },
		"distance": func(g *game.Game[input]) { g.ViewDistance = 1000 },
		"Visible": func(g *game.Game[input]) {
			g.Visible = func(s *game.Server, _ game.Player, e game.Entity) bool {
				return game.Get[components.Walker](s, e) == nil
			}
		},
	} {
		g := newGame(endlessWall)
		hide(g)
		r := start(t, g, game.ServerConfig{})
		older := r.Server.Spawn(vec{})
		viewer := r.join(usual, 0, 0)
		carrier := r.join(usual, 1600, 0)
		younger := r.Server.Spawn(vec{})
		r.attach(older, carrier.pawn, vec{X: 12})
		r.attach(younger, older, vec{Z: 12})
		r.Run(second)
		for i, e := range []game.Entity{carrier.pawn, older, younger} {
			r.expectDrawn(carrier, e)
			if viewer.holds(r.Server.ID(e)) {
				t.Errorf("%s: link %d of the chain is sent", name, i)
			}
		}
	}
}

func TestAReliableEventGoesByThisTicksViewAndWaitsForItsSnapshot(t *testing.T) {
	type landed struct{ Beacon components.ID }
	g := newGame()
	g.ViewDistance = 800
	game.DefineEvent[landed](g, game.Reliably)
	var traveller game.Entity
	var expected, heard []components.ID
	g.Server.Add("Travel", func(s *game.Server) {
		if at := game.Get[components.Transform](s, traveller); at != nil && s.Tick()%31 == 0 && len(expected) < 6 {
			game.Send(s, game.Near(at.Origin), landed{})
			to := at.Origin.Add(vec{Y: 3000})
			at.Teleport(to)
			expected = append(expected, s.ID(s.Spawn(to)))
			game.Send(s, game.Near(to), landed{expected[len(expected)-1]})
		}
	})
	r := start(t, g, game.ServerConfig{SnapshotRate: 20})
	p := r.join(usual, 0, 0)
	p.eachFrame(func() {
		for event := range game.Events[landed](p) {
			heard = append(heard, event.Value.Beacon)
			if !p.holds(event.Value.Beacon) {
				t.Errorf("the event for entity %d fires without it", event.Value.Beacon)
			}
		}
	})
	traveller = p.pawn
	r.Run(5 * second)
	if len(heard) != 6 || !slices.Equal(heard, expected) {
		t.Errorf("it hears of %v, and should of %v", heard, expected)
	}
}
