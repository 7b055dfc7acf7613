// Package engine is how a public world reaches the state behind it. game.World is defined as a Handle, so the
// engine's own hosts and labs get at one by a conversion, and a game cannot.
package engine

import (
	arche "github.com/mlange-42/arche/ecs"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/plumbing/schedule"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/core"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// Handle is one scope's way into a server or a client.
type Handle struct {
	state *State
	// ofCommand is set for the scope that a command's systems get.
	ofCommand bool
}

// State is a server or a client. Exactly one of the two is set.
type State struct {
	*core.Core
	Server *server.Server
	Client *client.Client

	// Runners are the schedules that a profiler times, and StopProfiling ends its watch on the shifts.
	Runners       []Profiled
	StopProfiling func()
	// Scratch for game.Each.
	Lists  [][]world.Entity
	Order  []uint16
	Wanted arche.Mask
}

// Profiled is a schedule that is ready to run.
type Profiled interface{ SetProfiler(*schedule.Profiler) }

// NewHandle returns a scope's handle.
func NewHandle(state *State, ofCommand bool) *Handle {
	return &Handle{state: state, ofCommand: ofCommand}
}

// State returns what the handle leads to.
func (h *Handle) State() *State { return h.state }

// OfCommand reports whether what is spawned through the handle belongs to the running command.
func (h *Handle) OfCommand() bool { return h.ofCommand }
