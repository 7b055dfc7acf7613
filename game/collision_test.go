package game_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/physics"
)

// plain is a game's own tracer: flat ground at some height.
type plain struct{ height float64 }

func (p plain) Trace(sweep physics.Sweep) physics.Hit {
	return physics.TraceBox(sweep, physics.Box{Min: physics.Vec3{X: -999, Y: -999, Z: -999}, Max: physics.Vec3{X: 999, Y: 999, Z: p.height}})
}

type hashedPlain struct{ plain }

func (p hashedPlain) Hash() uint64 { return math.Float64bits(p.height) }

func TestAClientWithOtherCollisionIsRefusedWithTheCause(t *testing.T) {
	box := physics.Box{Max: physics.Vec3{X: 100, Y: 100, Z: 100}}
	block := func(box physics.Box, layers physics.Layers) physics.Tracer {
		return physics.NewWorld([]physics.Brush{physics.BoxBrush(box, layers)})
	}
	for name, test := range map[string]struct {
		server, client physics.Tracer
		refused        bool
	}{
		"the same brushes":      {block(box, physics.LayerSolid), block(box, physics.LayerSolid), false},
		"a larger brush":        {block(box, physics.LayerSolid), block(box.Grow(0.001), physics.LayerSolid), true},
		"other layers":          {block(box, physics.LayerSolid), block(box, physics.LayerClip), true},
		"none on the client":    {block(box, physics.LayerSolid), nil, true},
		"the same own tracer":   {hashedPlain{plain{1}}, hashedPlain{plain{1}}, false},
		"another own tracer":    {hashedPlain{plain{1}}, hashedPlain{plain{2}}, true},
		"a tracer with no hash": {plain{1}, plain{2}, false},
	} {
		t.Run(name, func(t *testing.T) {
			server, client := spawning(), spawning()
			server.Collision = test.server
			client.Collision = test.client
			m, err := match.New(server, game.ServerConfig{})
			if err != nil {
				t.Fatal(err)
			}
			m.Game = client
			c, err := m.Join(match.Joining{})
			if err != nil {
				t.Fatal(err)
			}
			m.Run(time.Second)
			refused := strings.Contains(fmt.Sprint(c.Err()), "the level in Game.Collision differs: build both ends from the same source")
			if refused != test.refused || !refused && c.Phase() != game.Playing {
				t.Errorf("the client was told: %v", c.Err())
			}
		})
	}
}
