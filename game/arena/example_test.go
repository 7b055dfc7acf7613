package arena_test

import (
	"fmt"
	"log"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
)

// Four bots play instagib to three frags, on virtual time.
func Example() {
	g := arena.New()
	chosen := map[string]string{"mode": "instagib", "frag-limit": "3"}
	for _, setting := range g.Settings {
		if text, found := chosen[setting.Name]; found {
			if err := setting.Value.Set(text); err != nil {
				log.Fatal(err)
			}
		}
	}
	server, err := game.NewServer(g, nil, game.ServerConfig{Bots: 4, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	for now := time.Duration(0); !game.Single[arena.Match](server).Over(); {
		now = server.Advance(now)
	}
	var best int32
	for _, score := range game.Each[arena.Score](server) {
		best = max(best, score.Frags)
	}
	fmt.Println(game.Single[arena.Match](server).Mode, "ended at", best, "frags")
	// Output: instagib ended at 3 frags
}
