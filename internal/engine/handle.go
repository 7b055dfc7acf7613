// Package engine is how a public world reaches the state behind it. game.World is defined as a Handle, so the
// engine's own hosts and labs get at one by a conversion, and a game cannot.
package engine

import (
	"time"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/plumbing/schedule"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/sim/core"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// Handle is one scope's way into a server or a client.
type Handle struct {
	state *State
	// ofCommand is set for the scope that a command's systems get.
	ofCommand bool
}

// NewHandle returns a scope's handle.
func NewHandle(state *State, ofCommand bool) *Handle {
	return &Handle{state: state, ofCommand: ofCommand}
}

// State returns what the handle leads to.
func (h *Handle) State() *State { return h.state }

// OfCommand reports whether what is spawned through the handle belongs to the running command.
func (h *Handle) OfCommand() bool { return h.ofCommand }

// State is a server or a client. Exactly one of the two is set.
type State struct {
	*core.Core
	Server *server.Server
	Client *client.Client
	// Runners are the schedules that a profiler times, and StopProfiling ends its watch on the shifts.
	Runners       []Profiled
	StopProfiling func()
	// Thinking is the server's bot that is deciding, or nil.
	Thinking *player.Bot
	// Scratch for game.Each.
	Lists  [][]world.Entity
	Order  []uint16
	Wanted arche.Mask

	// given is the query that the engine has handed to the game code that is running. It is zero in a game's own systems.
	given space.Query
	// RunTick runs one tick of a server, for a host that follows its Pacer.
	RunTick func(now time.Duration)
}

// Profiled is a schedule that is ready to run.
type Profiled interface{ SetProfiler(*schedule.Profiler) }

// Query returns what the game's code now asks with. A game's calls name no query, and it may make them through any
// scope of a side, such as the server's from inside a command: so the side holds it for them. The engine never reads this.
func (s *State) Query() space.Query {
	switch {
	case s.given.Space != nil:
		return s.given
	case s.Client != nil:
		return s.Client.Screen.Query()
	default:
		return s.Space.Now()
	}
}

// Give sets the query of the game code that is about to run. The caller gives back the result when that code ends.
func (s *State) Give(q space.Query) (before space.Query) {
	before, s.given = s.given, q
	return before
}
