// Package core puts together the parts that a server and a client both have.
package core

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/missile"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/prop"
	"github.com/hindsight/hindsight/internal/sim/proppredict"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/walk"
	"github.com/hindsight/hindsight/internal/sim/wayfind"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

// Core is a world, its space, and the means to walk, rewind and run commands in it. It only holds the parts: a system
// takes those that it uses.
type Core struct {
	World     *world.World
	Space     *space.Space
	Walkers   *walk.Walkers
	Wayfinder *wayfind.Wayfinder
	// Extents is nil on a client.
	Extents   *rewind.Extents
	Shifter   *rewind.Shifter
	Sweeper   *missile.Sweeper
	Members   *predict.Members
	Commands  *predict.Runner
	Props     *prop.Props
	PropFader *proppredict.Fader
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
	// RemoveDespawned carries out what Despawn was asked outside any command.
	RemoveDespawned()
}

// New returns the core of an empty world. A member's trail remembers trailCommands.
func New(w *world.World, side Side, trailCommands int) *Core {
	c := &Core{World: w, Space: space.New(w), Members: predict.NewMembers(trailCommands), side: side}
	if !w.Replica {
		c.Extents = rewind.NewExtents(c.Space)
	}
	c.Shifter = rewind.NewShifter(c.Space, c.Extents)
	c.Sweeper = missile.NewSweeper(w, c.Shifter)
	c.Walkers = walk.New(c.Space)
	c.Wayfinder = wayfind.New(c.Space)
	c.Commands = predict.NewRunner(c.Space, c.Shifter, c.Members, side)
	c.Props = prop.New(c.Space, c.Walkers)
	c.PropFader = proppredict.NewFader(w, c.Members)
	return c
}

// Spawn makes an entity with a Transform. One made for the running command is predicted.
func (c *Core) Spawn(origin physics.Vec3, forCommand bool) (e world.Entity) {
	if c.Shifter.Active() {
		panic(rewind.ChangedDuringShift)
	}
	if forCommand && c.Commands.Running() != nil {
		e = c.Commands.Spawn()
	} else {
		e = c.side.NewBody()
	}
	*c.World.Transform.Ensure(e) = components.Transform{Origin: origin}
	c.World.Changes.Note(e)
	return e
}

// EndSystem follows every system: it catches what the system left wrong, and removes what it despawned.
func (c *Core) EndSystem(system string) {
	if c.World.Arche.IsLocked() {
		panic(system + " left an Arche query open: run it to its end, Close it, or loop over ecs.Query or game.Each")
	}
	inCommand := c.Commands.Running() != nil
	c.World.Changes.EndSystem(inCommand)
	if !inCommand { // a command's later systems may still read what an earlier one despawned
		c.side.RemoveDespawned()
	}
	c.SystemEnded.Raise(system)
}

// EndFrame follows every tick or frame.
func (c *Core) EndFrame() {
	c.Space.CatchUp()
	c.FrameEnded.Raise(struct{}{})
	c.World.CheckRegistered()
}
