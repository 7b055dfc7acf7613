package engine

import (
	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// System is one of the engine's systems, for a server or a client S.
type System[S any] struct {
	Name    string
	Options []ecs.Option
	// Make returns what runs for one side.
	Make func(S) (run func())
}

// Systems are the engine's, in order.
type Systems struct {
	Server []System[*server.Server]
	Client []System[*client.Client]
	// WatchForLateMoves returns a check for after each of a game's systems that runs once poses are published.
	WatchForLateMoves func(*world.World) func(system string)
}

// MakeAll returns what each of some systems runs for one side.
func MakeAll[S any](systems []System[S], side S) (runs []func()) {
	for _, system := range systems {
		runs = append(runs, system.Make(side))
	}
	return runs
}
