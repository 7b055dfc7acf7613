// Package server puts a server's parts together. Each part is a package in this folder, and owns its state. A system
// is given the parts that it uses, never the whole.
package server

import (
	"log/slog"
	"time"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/internal/plumbing/workers"
	"github.com/hindsight/hindsight/internal/server/admission"
	"github.com/hindsight/hindsight/internal/server/entities"
	"github.com/hindsight/hindsight/internal/server/events"
	"github.com/hindsight/hindsight/internal/server/lagcomp"
	"github.com/hindsight/hindsight/internal/server/link"
	"github.com/hindsight/hindsight/internal/server/pacing"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/server/relevancy"
	"github.com/hindsight/hindsight/internal/server/trust"
	"github.com/hindsight/hindsight/internal/sim/core"
	"github.com/hindsight/hindsight/internal/sim/missile"
	"github.com/hindsight/hindsight/internal/sim/walk"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/netsync/transport"
)

// trailCommands covers the oldest eye that a command may name.
const trailCommands = 16

// Server holds the parts of a server.
type Server struct {
	*core.Core
	Clock     *link.Clock
	Pacer     *pacing.Pacer
	Workers   *workers.Pool
	Entities  *entities.Table
	Roster    *player.Roster
	Gate      *admission.Gate
	Judge     *trust.Judge
	Relevancy *relevancy.Rules
	Views     *lagcomp.Views
	Events    *events.Outbox
	Missiles  *missile.Flights
	// Coast is Config.Coast.
	Coast walk.CoastFunc
	// LevelStarted hears of each start of a level.
	LevelStarted world.Signal[struct{}]
}

// Config is what a host and a game have chosen, beside the rules that clients share.
type Config struct {
	Listener  transport.Listener // may be nil
	Limits    player.Limits
	Relevancy relevancy.Config
	// Coast, if set, extrapolates a late player's entity that is no walker.
	Coast walk.CoastFunc
	Seed  uint64
	// FirstTick is taken to have run.
	FirstTick int64
}

// New returns a server with no level and no players.
func New(def *world.Definition, rules control.Rules, config Config, log *slog.Logger) *Server {
	w := world.New(def, rules, log)
	w.SetTick(config.FirstTick)
	s := &Server{Clock: &link.Clock{}, Workers: workers.NewPool(), Entities: entities.NewTable(w), Coast: config.Coast}
	s.Pacer = pacing.New(rules.TickRate, log)
	s.Core = core.New(w, side{s}, trailCommands)
	store := s.Entities.Store()
	s.Roster = player.NewRoster(w, s.Entities, s.Members, config.Seed, config.Limits)
	s.Gate = admission.NewGate(w, s.Roster, store, s.Clock, config.Listener)
	s.Judge = trust.NewJudge(s.Space, s.Extents, s.Roster, s.Entities)
	s.Relevancy = relevancy.New(config.Relevancy, relevancy.Parts{
		Space: s.Space, Walkers: s.Walkers, Props: s.Props, Entities: s.Entities, Roster: s.Roster, Judge: s.Judge,
	}, s.Workers.Size())
	s.Views = lagcomp.NewViews(s.Space, store, s.Judge, s.Relevancy, s.Roster)
	s.Events = events.NewOutbox(w, store, s.Relevancy, s.Workers.Size())
	s.Missiles = missile.NewFlights(w, s.Sweeper)

	var singles []arche.ID
	for _, single := range def.Singles {
		singles = append(singles, w.TypeID(single))
	}
	s.Entities.New(singles...) // the first entity is world.MatchID
	return s
}

// BeginTick starts the next tick, at a time on the host's clock.
func (s *Server) BeginTick(now time.Duration) {
	s.World.SetTick(s.World.Tick() + 1)
	s.Clock.Now = now
	s.Clock.SlowdownPercent = pacing.FullSpeed - s.Pacer.SpeedPercent()
	s.Pacer.BeginTick()
	s.Events.DropSent()
}
