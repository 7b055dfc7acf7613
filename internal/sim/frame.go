package sim

import "github.com/hindsight/hindsight/ecs"

// System is one of the engine's systems.
type System[C any] struct {
	Name    string
	Run     func(C)
	Options []ecs.Option
}

// Package systems fills these in, so that it need not export functions that no game could call.
var (
	ServerFrame []System[*Server]
	ClientFrame []System[*Client]
)
