package systems_test

import (
	"testing"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
)

func TestInACrowdFarPlayersKeepTheirNamesIfTheyMatter(t *testing.T) {
	const bots, squadSize = 99, 4
	for name, test := range map[string]struct {
		// mark is given the player of each number. The client is the last.
		mark      func(s *game.Server, e game.Entity, number int)
		wantNames int
	}{
		"strangers": {func(*game.Server, game.Entity, int) {}, 1},
		"squads": {func(s *game.Server, e game.Entity, number int) {
			game.Set(s, e, components.Group{Number: uint16(1 + number/squadSize)})
		}, squadSize},
		"one army": {func(s *game.Server, e game.Entity, _ int) { game.Set(s, e, components.Group{Number: 1}) }, 1},
		"everywhere": {func(s *game.Server, e game.Entity, _ int) {
			game.Set(s, e, components.Interest{Everywhere: true})
		}, bots + 1},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame()
			g.ViewDistance = 1000
			g.NewBot = func() func(*game.Senses) input { return func(*game.Senses) input { return input{} } }
			joined := 0
			g.OnJoin = func(s *game.Server, p game.Player) {
				test.mark(s, p.Entity, joined)
				joined++
			}
			r := start(t, g, game.ServerConfig{Bots: bots})
			p := r.join(usual, 0, 0)
			names := 0
			for other := range r.Server.Players() {
				if p.PlayerName(other.ID) != "" {
					names++
				}
			}
			if names != test.wantNames {
				t.Errorf("the client knows %d names, want %d", names, test.wantNames)
			}
		})
	}
}
