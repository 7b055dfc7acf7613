package systems

import (
	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/systems/internal/tick"
)

// Engine returns the engine's systems in their order. It is how package game gets them, and is of no use to a game.
func Engine() engine.Systems {
	return engine.Systems{Server: serverTick, Client: clientFrame, WatchForLateMoves: tick.WatchForLateMoves}
}

func after(system, reason string) []ecs.Option {
	return []ecs.Option{ecs.After(system).Because(reason)}
}

func shifting(options []ecs.Option) []ecs.Option { return append(options, ecs.Shifts()) }
