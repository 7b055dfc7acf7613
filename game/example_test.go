package game_test

import (
	"fmt"
	"log"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/memory"
	"github.com/hindsight/hindsight/physics"
)

// A server and a client in one process, on a host's own loop.
func Example() {
	type Input struct {
		Push float64 `net:"range=-1:1,bits=6"`
	}
	g := game.New[Input]("slide")
	g.OnJoin = func(s *game.Server, p game.Player) { s.Control(p, s.Spawn(physics.Vec3{})) }
	g.Command.Add("Slide", func(c *game.Command[Input]) {
		game.Get[components.Transform](c, c.Self).Origin.X += 100 * c.Input.Push * c.TickSeconds()
	})

	network := memory.NewNetwork()
	server, err := game.NewServer(g, network, game.ServerConfig{})
	if err != nil {
		log.Fatal(err)
	}
	client, err := game.NewClient(g, network.Dial(transport.Symmetric(transport.Conditions{Delay: 100 * time.Millisecond}, 1)), game.ClientConfig{})
	if err != nil {
		log.Fatal(err)
	}
	for now := time.Duration(0); now < 3*time.Second; now += 5 * time.Millisecond {
		network.SetTime(now)
		server.Advance(now)
		client.Advance(now, Input{Push: 1})
		// A real host draws here, from client.Pose.
		client.Present(Input{Push: 1})
	}
	drawn, _ := client.Pose(client.Self())
	body, _ := server.Self(client.Player())
	real, _ := server.Pose(body)
	fmt.Println("drawn ahead of the server:", drawn.Origin.X > real.Origin.X)
	fmt.Println("mispredictions:", client.Stats().Mispredictions)
	// Output:
	// drawn ahead of the server: true
	// mispredictions: 0
}

func ExampleWorld_MakeShiftable() {
	g := game.New[struct{}]("range")
	g.OnLevel = func(s *game.Server) { s.MakeShiftable(s.Spawn(physics.Vec3{X: 100}), physics.Sphere(12)) }
	server, err := game.NewServer(g, nil, game.ServerConfig{})
	if err != nil {
		log.Fatal(err)
	}
	hit, _ := server.Cast(game.Cast{Ray: physics.Ray{Dir: physics.Vec3{X: 1}, Length: 900}})
	fmt.Println(hit.Distance)
	// Output: 88
}
