// Package server holds a server's state, in parts by concern. Package tick runs the frame on it.
package server

import (
	"context"
	"log/slog"
	"time"

	arche "github.com/mlange-42/arche/ecs"
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/plumbing/version"
	"github.com/hindsight/hindsight/internal/sim/core"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

// trailCommands covers the oldest eye that a command may name.
const trailCommands = 16

// Server is the state of a server.
type Server struct {
	core.Core
	Config
	Hooks
	Roster
	Audiences
	Mail
	Impacts
	crew

	// Store holds the recent states of every entity, for all senders to share.
	Store *snapshot.Store
	Rand  physics.Rand
	// Now is the host's clock at the start of this tick.
	Now time.Duration
	// Epoch counts the levels.
	Epoch int

	tick    int64
	tenancy tenancy
	nearby  []world.Entity // scratch
}

// Config is what a host and a game have chosen, beside the rules that clients share.
type Config struct {
	Name         string
	MaxPlayers   int
	RejoinWindow time.Duration
	ViewDistance float64
	LineOfSight  bool
	Listener     transport.Listener // may be nil
	Seed         uint64
}

// Hooks are the game's part in a server. Any may be nil.
type Hooks struct {
	Admit           func(hello *control.Hello, address string) *transport.Closed
	Verify          func(hello *control.Hello, address string) (verdict context.Context)
	OnJoin, OnLeave func(*Player)
	OnLevel         func()
	Visible         func(*Player, world.Entity) bool
	ThroughWalls    func(*Player, world.Entity) bool
	Coast           func(e world.Entity, from components.Transform, seconds float64) components.Transform
}

// New returns a server that has run firstTick, with no level and no players.
func New(def *world.Definition, rules control.Rules, config Config, firstTick int64, log *slog.Logger) *Server {
	s := &Server{Config: config, Rand: physics.NewRand(config.Seed, 0), tick: firstTick}
	s.Core = core.New(def, rules, log, (*side)(s), trailCommands)
	s.World.Tick, s.Store = firstTick, snapshot.NewStore(s.Format())
	s.Shifter.Extents = rewind.NewExtents(s.Space)
	s.Disconnects = map[transport.Reason]int64{}
	s.Places.QueryUnits = 2 * config.ViewDistance
	s.tenancy.tenants = make([]tenant, 1) // slot zero is no entity
	s.Unbound.Listen(s.release)

	var singles []arche.ID
	for _, single := range def.Singles {
		singles = append(singles, s.TypeID(single))
	}
	s.NewEntity(singles...) // world.MatchID
	return s
}

// Tick returns the tick that is running, even during a late command.
func (s *Server) Tick() int64 { return s.tick }

// BeginTick starts the next tick.
func (s *Server) BeginTick(now time.Duration) {
	s.tick++
	s.World.Tick = s.tick
	s.Now = now
	s.dropSent()
}

// Info describes the server.
func (s *Server) Info() control.Info {
	info := control.Info{
		Protocol: control.Protocol, Version: version.String(), Game: s.Def.Name, Name: s.Name, Map: s.Level.Name,
		MaxPlayers: s.MaxPlayers, Rules: s.Rules,
	}
	for _, p := range s.Players {
		if p.Conn == nil {
			info.Bots++
		} else {
			info.Players++
		}
	}
	return info
}
