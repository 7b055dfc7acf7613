package gametest_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

func Example() {
	t := &testing.T{} // in a test, its own

	type Input struct{ Right bool }
	g := game.New[Input]("step")
	g.OnJoin = func(s *game.Server, p game.Player) { s.Control(p, s.Spawn(physics.Vec3{})) }
	g.Command.Add("Step", func(c *game.Command[Input]) {
		if at := game.Get[components.Transform](c, c.Self); c.Input.Right {
			at.Origin.X = min(at.Origin.X+1, 50)
		}
	})

	m := gametest.New(t, g, game.ServerConfig{})
	player := m.Join(gametest.JoinConfig{Link: transport.Symmetric(transport.Conditions{Delay: 100 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05}, 1)})
	player.Hold(Input{Right: true})
	m.Run(2 * time.Second)

	onServer, _ := m.Server.Pose(player.OnServer(player.Self()))
	fmt.Println(onServer.Origin.X, player.Stats().Mispredictions)
	// Output: 50 0
}
