// Package core joins the parts that a server and a client both have.
package core

import (
	"log/slog"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/prop"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/walk"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/physics"
)

// Core is a world, its space, and the means to walk, rewind and run commands in it.
type Core struct {
	*world.World
	Space    *space.Space
	Walkers  *walk.Walkers
	Shifter  *rewind.Shifter
	Commands *predict.Runner
	Props    *prop.Props

	// SystemEnded hears the name of each system that has run, and FrameEnded the end of each tick or frame.
	SystemEnded world.Signal[string]
	FrameEnded  world.Signal[struct{}]

	side Side
}

// Side is what a server and a client do differently.
type Side interface {
	predict.Side
	// NewBody makes an entity with a Transform, outside the predicted set.
	NewBody() world.Entity
	// RemoveDespawned carries out what Despawn was asked, if now is the time.
	RemoveDespawned()
}

// New returns an empty core. A member's trail remembers trailCommands.
func New(def *world.Definition, rules control.Rules, log *slog.Logger, side Side, trailCommands int) Core {
	w := world.New(def, rules, log)
	s := space.New(w)
	shifter := rewind.NewShifter(s)
	walkers := walk.New(s)
	commands := predict.NewRunner(s, shifter, side, trailCommands)
	return Core{World: w, Space: s, Walkers: walkers, Shifter: shifter, Commands: commands, Props: prop.New(s, walkers, commands), side: side}
}

// Spawn makes an entity with a Transform. One made for the running command is predicted.
func (c *Core) Spawn(origin physics.Vec3, forCommand bool) (e world.Entity) {
	if c.Shifter.Active() {
		panic(rewind.ChangedDuringShift)
	}
	if forCommand && c.Commands.Run.Active {
		e = c.Commands.Spawn()
	} else {
		e = c.side.NewBody()
	}
	*c.Transform.Ensure(e) = components.Transform{Origin: origin}
	c.Changes.Note(e)
	return e
}

// EndSystem follows every system: it catches what the system left wrong, and removes what it despawned.
func (c *Core) EndSystem(system string) {
	if c.Arche.IsLocked() {
		panic(system + " left an Arche query open: run it to its end, Close it, or loop over ecs.Query or game.Each")
	}
	c.Changes.EndSystem(c.Commands.Run.Active)
	c.side.RemoveDespawned()
	c.SystemEnded.Raise(system)
}

// EndFrame follows every tick or frame.
func (c *Core) EndFrame() {
	c.Space.Index.CatchUp() // so that the list of changes stays short in a game that makes no query
	c.FrameEnded.Raise(struct{}{})
	c.CheckRegistered()
}
