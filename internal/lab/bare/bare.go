// Package bare makes a server and a client that run no systems, for the tests of their parts.
package bare

import (
	"log/slog"
	"reflect"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/level"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/physics"
)

// FirstTick is the tick of a new server.
const FirstTick = 100

// Event is the type of the one event that the game has, which is an int32.
const Event = world.EngineEvents

var rules = control.Rules{TickRate: 60, SnapshotRate: 60, MaxRewind: time.Second, MaxViewDelay: time.Second}

func definition() *world.Definition {
	registry := world.NewRegistry(reflect.TypeFor[struct{}]())
	registry.AddEvent(reflect.TypeFor[struct{ Value int32 }](), world.OnArrival)
	return &world.Definition{Registry: registry, Shelf: level.Shelf{Move: physics.DefaultMoveConfig()}}
}

// Server returns a server whose level is a floor, with its top at Z = 0.
func Server(config server.Config) *server.Server {
	config.FirstTick = FirstTick
	s := server.New(definition(), rules, config, slog.New(slog.DiscardHandler))
	floor := physics.Box{Min: physics.Vec3{X: -9000, Y: -9000, Z: -64}, Max: physics.Vec3{X: 9000, Y: 9000}}
	s.SetLevel(level.Bare(physics.NewWorld([]physics.Brush{physics.BoxBrush(floor, physics.LayerSolid)})))
	return s
}

// Client returns a client with no connection.
func Client() *client.Client {
	return client.New(definition(), nil, control.Hello{}, slog.New(slog.DiscardHandler))
}

// Ball adds a target of some radius to a server.
func Ball(s *server.Server, origin physics.Vec3, radius float64) world.Entity {
	e := s.Spawn(origin, false)
	*s.World.Hitbox.Ensure(e) = components.Hitbox{Shape: physics.Sphere(radius), Layers: physics.LayerTarget | physics.LayerBody}
	return e
}
