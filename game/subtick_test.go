package game_test

import (
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

type keys struct {
	Forward float64        `net:"range=-1:1,bits=4,subtick"`
	Jump    netsync.Button `net:"subtick"`
}

func tapper(t *testing.T) (*gametest.Match[keys], *gametest.Client[keys], func() physics.Vec3) {
	g := game.New[keys]("taps")
	g.Collision = physics.NewWorld([]physics.Brush{physics.BoxBrush(physics.Box{Min: physics.Vec3{X: -9000, Y: -99, Z: -99}, Max: physics.Vec3{X: 9000, Y: 99}}, physics.LayerSolid)})
	g.OnJoin = func(s *game.Server, p game.Player) { s.Control(p, s.SpawnWalker(physics.Vec3{Z: 25})) }
	g.Command.Add("Walk", func(c *game.Command[keys]) {
		c.WalkBy(func(held keys) physics.MoveInput {
			return physics.MoveInput{Forward: held.Forward, Up: float64(min(held.Jump, 1))}
		})
	})
	m := gametest.New(t, g, game.ServerConfig{TickRate: 20})
	c := m.Join(gametest.JoinConfig{FrameRate: 1000, Link: transport.Symmetric(transport.Conditions{Delay: 40 * time.Millisecond}, 1)})
	m.Run(8 * time.Second)
	return m, c, func() physics.Vec3 { return game.Get[components.Transform](m.Server, c.OnServer(c.Self())).Origin }
}

func TestATapMovesAsFarAsItLastsWhereverItFalls(t *testing.T) {
	m, c, origin := tapper(t)
	longestBefore := 0.0
	corrections := c.Stats().Mispredictions
	for _, millis := range []time.Duration{10, 20, 30, 40} {
		var units []float64
		for range 17 {
			from := origin()
			c.Hold(keys{Forward: 1})
			m.Run(millis * time.Millisecond)
			c.Hold(keys{})
			m.Run((503 - millis) * time.Millisecond) // 3 ms later in the tick each time
			units = append(units, origin().Dist(from))
		}
		least := slices.Min(units)
		most := slices.Max(units)
		t.Logf("%d ms: %.3f to %.3f units", millis, least, most)
		if most > 1.05*least || least <= longestBefore {
			t.Errorf("taps of %d ms move %v", millis, units)
		}
		longestBefore = most
	}
	if c.Stats().Mispredictions > corrections {
		t.Error("a tap was mispredicted")
	}
}

func TestAJumpStartsInsideItsTickHoweverShortThePress(t *testing.T) {
	m, c, origin := tapper(t)
	floor := origin().Z
	firstHeights := map[float64]bool{}
	for range 5 {
		c.Hold(keys{Jump: netsync.Hold(true)})
		m.Run(time.Millisecond)
		c.Hold(keys{})
		start := m.Now()
		m.RunUntil(time.Second, func() bool { return origin().Z > floor+0.2 })
		firstHeights[origin().Z] = true
		m.Run(start + 1208*time.Millisecond - m.Now())
	}
	if len(firstHeights) != 5 {
		t.Errorf("the first ticks of five jumps end at the heights %v", firstHeights)
	}
}
