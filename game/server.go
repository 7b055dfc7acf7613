package game

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"time"

	"github.com/hindsight/hindsight/internal/engine/replay"

	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/plumbing/alarm"
	"github.com/hindsight/hindsight/internal/plumbing/schedule"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/server/pacing"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/sim/missile"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

// firstTick leaves room to rewind into, and keeps zero free to mean "never".
const firstTick = 1024

// Server runs a match. One goroutine owns it.
type Server struct {
	*World
	side          *server.Server
	engineSystems []func()
	runner        *schedule.Runner[*Server]
	replays       *replay.Recorder
	newBot        func(*player.Player) func(q space.Query, input []int32)
	rand          physics.Rand
	// batching is the listener, if that can take a tick's packets together.
	batching tickListener
	// expecting is the listener, if that wants to know when the next tick is due.
	expecting pacedListener

	// The next tick is due ticksRun ticks after epoch, on the host's clock.
	started  bool
	epoch    time.Duration
	ticksRun int64

	warned      map[string]bool // the maps, by hash, whose faults have been logged
	itemClasses []string
}

// NewServer starts a match that players join through a listener, which may be nil for bots alone.
func NewServer[I any](g *Game[I], listener transport.Listener, config ServerConfig) (*Server, error) {
	if err := cmp.Or(g.registry.Err(), config.Validate(), replay.CheckLength(g.ReplayLength)); err != nil {
		return nil, err
	}
	s := &Server{warned: map[string]bool{}, itemClasses: g.ItemClasses}
	chosen := serverConfigOf(g, s, listener, &config)
	side := server.New(g.definition(), config.rules(), chosen, orSilent(config.Logger))
	s.World = newWorld(&engine.State{Core: side.Core, Server: side}, false)
	s.side = side
	s.state().RunTick = s.runLoneTick
	s.engineSystems = engine.MakeAll(engineSystems.Server, side)
	s.rand = physics.NewRand(chosen.Seed, 0)
	s.batching, _ = listener.(tickListener)
	s.expecting, _ = listener.(pacedListener)
	s.newBot = botMaker(g, s)
	listen(g, s, &config)
	if g.ReplayLength > 0 {
		s.replays = replay.Record(side.Space, side.Commands, side.Roster, side.Relevancy, g.ReplayLength)
	}

	order, err := g.Server.Order()
	if err != nil {
		return nil, err
	}
	s.runner, err = inner(g.Server).Build(afterEachSystem(order, side))
	if err != nil {
		return nil, err
	}
	s.state().Runners = append(s.state().Runners, s.runner)
	if _, err := g.Client.Order(); err != nil {
		return nil, err
	}
	if err := bindCommands(g, s.state(), s); err != nil {
		return nil, err
	}
	if name := cmp.Or(config.Map, g.DefaultMap); name == "" {
		s.Reset()
	} else if err := s.ChangeMap(name); err != nil {
		return nil, err
	}
	for i := range config.Bots {
		if _, err := s.AddBot(fmt.Sprintf("Bot %d", i+1)); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// Advance runs the ticks that are due by now, a time on any clock that does not run backwards, and returns when
// the next is due. It never slows the match down: only Run does.
func (s *Server) Advance(now time.Duration) (next time.Duration) {
	if !s.started || now-s.due() > pacing.MaxCatchUp {
		s.epoch = now
		s.ticksRun = 0
		if s.started {
			s.epoch -= pacing.MaxCatchUp
		}
		s.started = true
	}
	if s.batching != nil && s.due() <= now {
		s.batching.BeginTick()
		defer s.batching.EndTick()
	}
	for ; s.due() <= now; s.ticksRun++ {
		s.runTick(now)
	}
	return s.due()
}

func (s *Server) runTick(now time.Duration) {
	s.side.BeginTick(now)
	s.runner.Run(s)
	s.side.EndFrame()
}

// runLoneTick runs a tick, and sends its packets before any other.
func (s *Server) runLoneTick(now time.Duration) {
	if s.batching != nil {
		s.batching.BeginTick()
		defer s.batching.EndTick()
	}
	s.runTick(now)
}

// tickListener reads and sends the packets of a tick together.
type tickListener interface {
	BeginTick()
	EndTick()
}

type pacedListener interface {
	ExpectTick(in time.Duration)
}

func (s *Server) due() time.Duration {
	rate := int64(s.entities().TickRate)
	return s.epoch + time.Duration(s.ticksRun/rate)*time.Second + time.Duration(s.ticksRun%rate)*time.Second/time.Duration(rate)
}

// Run advances the server in real time until the context ends. between, which may be nil, runs after each tick:
// it is the only safe place for other goroutines' work on the server.
//
// A short stall is made up. If ticks keep taking too long, the match runs in slow motion: see Speed.
func (s *Server) Run(ctx context.Context, between func()) {
	start := time.Now()
	sleeper := alarm.New()
	defer sleeper.Close()
	defer context.AfterFunc(ctx, sleeper.Close)()
	pacer := s.side.Pacer
	pacer.Restart()
	for ctx.Err() == nil {
		now := time.Since(start)
		pacer.Skip(now)
		if pacer.Due() <= now {
			s.runLoneTick(now)
			if between != nil {
				between()
			}
			pacer.Ran(time.Since(start) - now)
		}
		if s.expecting != nil {
			s.expecting.ExpectTick(pacer.Due() - time.Since(start))
		}
		sleeper.Sleep(pacer.Due() - time.Since(start))
	}
}

// Speed returns how fast the match runs beside real time: 1, or less while Run finds the server overloaded.
func (s *Server) Speed() float64 { return float64(s.side.Pacer.SpeedPercent()) / pacing.FullSpeed }

// Rand returns the server's random numbers, which follow from ServerConfig.Seed.
func (s *Server) Rand() *physics.Rand { return &s.rand }

// Reset starts the level afresh: it despawns everything but each Player.Entity and the singletons, then calls OnLevel.
// Everyone stays connected, but has no body until OnLevel hands one out. Call it from a server system or between ticks.
func (s *Server) Reset() { s.side.SetLevel(s.entities().Level) }

// ChangeMap is Reset on another map, named as in ServerConfig.Map. Clients that lack it download it. After an
// error the match goes on as it was.
func (s *Server) ChangeMap(name string) error {
	source, err := s.entities().Def.FindMap(name)
	if err != nil {
		return err
	}
	level, err := s.entities().Def.LoadLevel(source)
	if err != nil {
		return err
	}
	if skipped := level.Skipped(s.itemClasses); skipped != "" && !s.warned[level.SHA256] {
		s.warned[level.SHA256] = true
		s.entities().Log.Warn("part of the map is flawed or not played", "map", level.Name, "skipped", skipped)
	}
	s.side.SetLevel(level)
	return nil
}

// Impact is the end of a missile.
type Impact struct {
	// Missile can still be read. The engine despawns it.
	Missile Entity
	Hit
	// Expired is set if it met nothing in its time.
	Expired bool
	// PresentPoint is Point, moved along with the entity that was hit. The missile met that entity in the past, and the
	// entity has moved since. Push a prop here.
	PresentPoint physics.Vec3

	splash []missile.Caught
}

// Caught is an entity within a missile's splash, at the place where lag compensation put it for that missile.
type Caught struct {
	Entity   Entity
	Distance float64 // from the impact to its hitbox
	Origin   physics.Vec3
}

// Splash visits those within the missile's SplashRadius and in clear line of it, but for the entity that it hit.
func (i Impact) Splash() iter.Seq[Caught] {
	return func(yield func(Caught) bool) {
		for _, caught := range i.splash {
			if !yield(Caught(caught)) {
				return
			}
		}
	}
}

// Impacts visits the missiles that ended in this tick, including those that expired. Call it from a server system between
// MissileThink and SmoothClients, which is where a system runs by default. No entity is rewound then.
func (s *Server) Impacts() iter.Seq[Impact] {
	return func(yield func(Impact) bool) {
		for _, impact := range s.side.Missiles.Impacts() {
			if !yield(Impact{impact.Missile, Hit(impact.Hit), impact.Expired, impact.PresentPoint, impact.Splash}) {
				return
			}
		}
	}
}
