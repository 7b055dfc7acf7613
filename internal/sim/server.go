package sim

import (
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/netsync/control"
	"github.com/hindsight/hindsight/internal/netsync/snapshot"
	"github.com/hindsight/hindsight/internal/spatial"
	"github.com/hindsight/hindsight/internal/version"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

// Server is the state of a server.
type Server struct {
	World
	Hooks
	crew
	Name         string
	MaxPlayers   int
	RejoinWindow time.Duration
	ViewDistance float64
	LineOfSight  bool
	Listener     transport.Listener // may be nil
	Store        *snapshot.Store
	Seed         uint64
	Rand         physics.Rand
	// Now is the host's clock at the start of this tick.
	Now time.Duration

	Players    []*Player // in order of joining
	Away       []*Player
	Handshakes []Handshake
	Epoch      int // counts the levels

	// Reach holds everywhere that each entity with a hitbox can be rewound to, but for those in Unbounded.
	Reach     spatial.Index
	Unbounded []uint32
	// Places holds every entity that is sent by distance, and Everywhere the rest.
	Places     spatial.Index
	Everywhere []components.ID
	// Receivers are the players who are sent this tick; Ranks is scratch for ordering them.
	Receivers []*Player
	Ranks     []int64
	Oversized atomic.Bool
	// Spreading guards the spreads in Facts, which workers make when they first need them.
	Spreading sync.Mutex
	// Touched lists the entities whose audience may have changed in this tick.
	Touched []components.ID
	// Sealed is set from SmoothClients to the end of the tick, when nothing may move.
	Sealed bool

	Posted      []Posted
	PostedWords []int32
	// Flushed is how many of Posted have been sent. They stay until the next tick, for recorders.
	Flushed int
	// MissileThink's results, and its scratch.
	Impacts     []Impact
	Flying      []Entity
	MissileView View
	Caught      []Caught
	// Departed adds up the counts of the players who have left.
	Departed Counts
	// Disconnects counts the connections that have ended, by reason.
	Disconnects map[transport.Reason]int64

	tick     int64
	joins    uint64
	facts    []Facts
	free     []freeSlot // oldest first
	newTypes []arche.ID
}

// Hooks are the game's part in a server. Any may be nil.
type Hooks struct {
	Admit           func(hello *control.Hello, address string) *transport.Closed
	OnJoin, OnLeave func(*Player)
	OnLevel         func()
	Visible         func(*Player, Entity) bool
	GameCoast       func(e Entity, from components.Transform, seconds float64) components.Transform
}

// Handshake is a connection that has not yet said who it is.
type Handshake struct {
	Conn      transport.Conn
	SinceTick int64
}

type freeSlot struct {
	slot int
	tick int64
}

// NewServer returns a server that has run firstTick, with no level and no players.
func NewServer(def *Definition, rules control.Rules, firstTick int64, log *slog.Logger) *Server {
	s := &Server{tick: firstTick, facts: make([]Facts, 1), Disconnects: map[transport.Reason]int64{}}
	s.init(def, log)
	s.Server, s.Rules, s.World.Tick = s, rules, firstTick
	s.Store = snapshot.NewStore(s.Format())
	var singles []arche.ID
	for _, single := range def.Singles {
		singles = append(singles, s.TypeID(single))
	}
	s.NewEntity(singles...) // MatchID
	return s
}

// Tick returns the tick that is running, even during a late command.
func (s *Server) Tick() int64 { return s.tick }

// BeginTick starts the next tick.
func (s *Server) BeginTick(now time.Duration) {
	s.tick++
	s.World.Tick, s.Now, s.Sealed = s.tick, now, false
	s.Posted, s.Flushed = slices.Delete(s.Posted, 0, s.Flushed), 0
	if len(s.Posted) == 0 {
		s.PostedWords = s.PostedWords[:0]
	}
}

// NewEntity makes a replicated entity. A slot rests before it is reused, so that clients finish drawing its last
// tenant; nothing else depends on that, as the generation tells tenants apart.
func (s *Server) NewEntity(with ...arche.ID) Entity {
	slot := len(s.facts)
	switch {
	case len(s.free) > 0 && (s.tick-s.free[0].tick > s.Store.KeepTicks || slot == snapshot.MaxSlots):
		slot = s.free[0].slot
		s.free = slices.Delete(s.free, 0, 1)
	case slot == snapshot.MaxSlots:
		panic(fmt.Sprintf("a server holds at most %d entities: despawn those that are done", snapshot.MaxSlots-1))
	default:
		s.facts = append(s.facts, Facts{})
	}
	facts := &s.facts[slot]
	*facts = Facts{generation: facts.generation, quantiser: facts.quantiser, SpawnTick: s.tick}
	facts.quantiser.only = 0 // its storage serves the next tenant
	s.newTypes = append(append(s.newTypes[:0], s.Identity.ID), with...)
	e := s.Arche.NewEntity(s.newTypes...)
	s.Bind(e, components.ID(facts.generation)<<snapshot.SlotBits|components.ID(slot))
	return e
}

func (s *Server) release(id components.ID) {
	facts := s.Facts(id)
	for _, p := range s.Players {
		if len(p.Seats) > 0 && p.SeatOf(id) != nil {
			p.unseat(id)
		}
	}
	facts.generation++
	facts.Player = nil
	s.Store.Remove(uint32(id))
	s.Reach.Remove(uint32(id))
	s.Places.Remove(uint32(id))
	s.free = append(s.free, freeSlot{snapshot.Slot(uint32(id)), s.tick})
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

// CheckNothingMoved reports a system that moved an entity after its pose was published.
func (s *Server) CheckNothingMoved(system string) {
	for _, slot := range s.Slots {
		if e, alive := s.Entity(slot.ID); alive {
			if t, facts := s.Transform.Get(e), s.Facts(slot.ID); t != nil && facts.Settled && t.Origin.Dist(facts.Transform.Origin) > components.OriginStep {
				s.Fault("moved "+system, fmt.Errorf("%s moves an entity after SmoothClients has published its pose and StoreHistory stores it, "+
					"so clients and rewinds lag a tick behind: add it with no option, or with ecs.Before(systems.SmoothClients)", system))
				return
			}
		}
	}
}
