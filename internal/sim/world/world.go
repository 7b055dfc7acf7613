// Package world holds what every part of a server or a client works on: the game's types, the Arche world with its
// ids and columns, and the list of what has changed.
package world

import (
	"log/slog"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/level"
	"github.com/hindsight/hindsight/internal/wire/control"
)

// World is one side's entities and level.
type World struct {
	Arche *arche.World
	Columns
	Def *Definition
	control.Rules
	Level *level.Level
	// LevelEpoch counts a server's changes of level.
	LevelEpoch int
	Log        *slog.Logger
	// Replica is set on a client.
	Replica bool
	// HasRewoundMissiles is set from the first such launch on. Until then nothing is kept for them.
	HasRewoundMissiles bool
	Slots              []Slot
	Changes            Changes
	// Unbound hears of every id that is freed.
	Unbound Signal[components.ID]

	tick       int64
	replicated []arche.ID // by schema index
	types      typeTable
	locals     []local
	faults     []error
	faultKinds map[string]bool
	doomed     []Entity
}

// New returns an empty world on a game's bare level.
func New(def *Definition, rules control.Rules, log *slog.Logger) *World {
	entities := arche.NewWorld(16)
	w := &World{Arche: &entities, Def: def, Rules: rules, Level: def.BareLevel(), Log: log, faultKinds: map[string]bool{}}
	for _, t := range def.Schema.Types {
		w.replicated = append(w.replicated, w.register(t.Go))
	}
	for _, goType := range def.Local {
		w.register(goType)
	}
	w.bindColumns()
	w.types.count = len(arche.ComponentIDs(w.Arche))
	return w
}

// Tick returns a server's tick, or the newest that a client has predicted. A command has a tick of its own, which it
// carries in its query.
func (w *World) Tick() int64 { return w.tick }

// SetTick is for whoever moves the world on: a server's tick, a client's prediction, or a replay.
func (w *World) SetTick(tick int64) { w.tick = tick }
