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

// World is one side's entities, level and present tick.
type World struct {
	Arche *arche.World
	Columns
	Def *Definition
	control.Rules
	Level *level.Level
	Log   *slog.Logger

	// Tick is the server's tick; during a command, that command's number.
	Tick int64
	// Replica is set on a client.
	Replica bool

	Slots   []Slot
	Changes Changes
	// Unbound hears of every id that is freed.
	Unbound Signal[components.ID]
	// Faults holds the first of each kind of mistake that the game has made and survived.
	Faults []error

	replicated []arche.ID // by schema index
	types      typeTable
	locals     []local
	faultKinds map[string]bool
	doomed     []Entity
}

// New returns an empty world on a game's bare level.
func New(def *Definition, rules control.Rules, log *slog.Logger) *World {
	entities := arche.NewWorld(16)
	w := &World{Arche: &entities, Def: def, Rules: rules, Level: level.Bare(def.Collision), Log: log, faultKinds: map[string]bool{}}
	for _, t := range def.Schema.Types {
		w.replicated = append(w.replicated, w.register(t.Go))
	}
	for _, goType := range def.Local {
		w.register(goType)
	}
	w.bindAll(w.Arche)
	w.types.count = len(arche.ComponentIDs(w.Arche))
	w.Changes.watched = [...]arche.ID{w.Transform.ID, w.Hitbox.ID, w.Attached.ID, w.Trajectory.ID, w.Mover.ID, w.Zones.ID, w.Animation.ID, w.OnJoint.ID}
	return w
}
