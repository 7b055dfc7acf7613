package soak

import (
	"maps"
	"math"
	"slices"
	"time"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/internal/sim/core"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

const (
	maxCatchUp = 250 * time.Millisecond
	// maxWaiting is far more messages, events or predicted entities than ever wait at once in honest play.
	maxWaiting = 4096
	// maxAbsence is how long a player who has gone may stay on the server: the timeout of a map download, and some.
	maxAbsence = 6 * time.Minute
)

// lastRun is a player's latest command on the server, and the entities that it has run for.
type lastRun struct {
	number int64
	driven []components.ID
}

// checkedGame checks each command before the game runs it.
type checkedGame[I any] struct {
	predict.Game
	soak *soak[I]
}

func (g checkedGame[I]) RunSystems(q space.Query) {
	g.soak.checkCommand(g.soak.server.Commands.Last())
	g.Game.RunSystems(q)
}

func (s *soak[I]) watchServer() {
	s.server.Commands.Game = checkedGame[I]{s.server.Commands.Game, s}
	s.server.FrameEnded.Listen(func(struct{}) { s.checkTick() })
	advance := s.match.Server.Advance
	if s.Overload {
		advance = s.match.Paced(s.tickCost)
	}
	s.match.Tick = func(now time.Duration) time.Duration {
		before := s.report.Ticks
		next := advance(now)
		if ran := s.report.Ticks - before; ran > s.server.World.Ticks(maxCatchUp)+1 {
			s.violate("bounded catch-up", "the server ran %d ticks at once", ran)
		}
		return next
	}
}

func (s *soak[I]) checkCommand(run *predict.Run) {
	last := s.ran[run.Set]
	number := run.Command.Number
	if last == nil {
		last = &lastRun{}
		s.ran[run.Set] = last
	}
	if number > last.number {
		last.number = number
		last.driven = last.driven[:0]
	}
	if number < last.number || number > s.server.World.Tick() || slices.Contains(last.driven, run.Self.ID) {
		s.violate("commands in order", "command %d of player %d ran after command %d", number, run.Set.PlayerID(), last.number)
	}
	last.driven = append(last.driven, run.Self.ID)
	if run.Neutral || run.Bot {
		return
	}
	for _, p := range s.players {
		if p.state.Predicted.PlayerID() == run.Set.PlayerID() && p.state.Predicted.Seed == run.Set.Seed {
			s.report.CommandsChecked++
			p.commandRanAt = s.match.Now
			if sent := p.state.Controls.Outbox().Find(number); sent == nil || sent.Stamp != run.Command.Stamp || !slices.Equal(sent.Input, run.Command.Input) {
				s.violate("commands as sent", "the server ran %+v for %s, who sent %+v", *run.Command, p.name, sent)
			}
		}
	}
}

func (s *soak[I]) checkTick() {
	server := s.server
	if server.World.Tick() != s.report.LastTick+1 {
		s.violate("clocks run forward", "the server's tick %d followed %d", server.World.Tick(), s.report.LastTick)
	}
	s.report.Ticks++
	s.report.LastTick = server.World.Tick()
	s.checkSpeed()
	s.noteLevel() // the game changes maps too
	entities := s.checkWorld(server.Core, "the server")
	s.report.PeakEntities = max(s.report.PeakEntities, entities)
	s.checkEntities(entities)
	for _, p := range server.Roster.All() {
		if p.Link == nil {
			continue
		}
		if p.Inbox.Queued() > command.Window || p.Link.Backlog() > maxWaiting {
			s.violate("bounded queues", "%d commands and %d messages wait for %s", p.Inbox.Queued(), p.Link.Backlog(), p.Name)
		}
		if server.World.Tick()-p.Link.HeardTick() > server.World.Ticks(maxAbsence) {
			s.violate("no leaked entity", "%s is still in, though last heard at tick %d", p.Name, p.Link.HeardTick())
		}
	}
	if len(server.Roster.Away()) > server.Roster.Limits.MaxPlayers || server.Gate.Waiting() > server.Roster.Limits.MaxPlayers || server.Events.Len() > maxWaiting {
		s.violate("bounded queues", "%d players are away, %d greet, and %d events wait", len(server.Roster.Away()), server.Gate.Waiting(), server.Events.Len())
	}
	if server.Roster.Disconnects()[transport.ReasonProtocol]+server.Roster.Disconnects()[transport.ReasonFlood] > 0 {
		s.violate("honest clients stay", "the server's disconnects are %v", server.Roster.Disconnects())
	}
	if server.World.Tick()%int64(server.World.TickRate) == 0 {
		s.ledger.forget(server.World.Tick() - server.World.Ticks(ledgerSpan))
		maps.DeleteFunc(s.ran, func(pilot *predict.Set, _ *lastRun) bool {
			p := server.Roster.ByID(pilot.PlayerID())
			return p == nil || &p.Predicted != pilot
		})
	}
}

// checkEntities accounts for each of the server's entities, and copies its state to the ledger.
func (s *soak[I]) checkEntities(entities int) {
	server := s.server
	bound := 0
	players := 0
	for _, slot := range server.World.Slots {
		e, alive := server.World.Entity(slot.ID)
		if !alive {
			continue
		}
		bound++
		if server.World.Connection.Has(e) {
			players++
		}
		if controlled := server.World.Controlled.Get(e); controlled != nil && server.Roster.ByID(controlled.Player) == nil {
			s.violate("no leaked entity", "entity %d is controlled by player %d, who has left", slot.ID, controlled.Player)
		}
		if stored := server.Entities.Store().Current(uint32(slot.ID)); stored != nil {
			s.ledger.note(uint32(slot.ID), server.World.Tick(), &stored.Record)
		}
	}
	if entities-bound > maxWaiting || players != len(server.Roster.All())+len(server.Roster.Away()) {
		s.violate("no leaked entity", "%d entities have no id, and %d stand for %d players", entities-bound, players, len(server.Roster.All())+len(server.Roster.Away()))
	}
}

// checkWorld checks what holds on either side between frames, and counts the entities.
func (s *soak[I]) checkWorld(w *core.Core, who string) (entities int) {
	if w.World.Arche.IsLocked() || w.Commands.Running() != nil {
		s.violate("world unlocked", "%s ended a frame inside a query or a command", who)
	}
	for query := range ecs.Query(w.World.Arche, &everything) {
		e := query.Entity()
		entities++
		if t := w.World.Transform.Get(e); t != nil && !finite(t.Origin, t.Velocity, t.Angles) {
			s.violate("finite numbers", "entity %d on %s has %+v", w.World.ID(e), who, *t)
		}
		if d := w.World.Drawn.Get(e); d != nil && !finite(d.Origin, d.Velocity, d.Angles) {
			s.violate("finite numbers", "%s draws entity %d as %+v", who, w.World.ID(e), d.Pose)
		}
		if saved := w.World.SavedState.Get(e); saved != nil && saved.Shifted {
			s.violate("nothing left shifted", "entity %d on %s is still in the past", w.World.ID(e), who)
		}
	}
	if len(w.World.Faults()) > 0 {
		s.violate("no mistake in the game", "on %s: %v", who, w.World.Faults()[0])
	}
	return entities
}

var everything = arche.All()

func finite(origin, velocity physics.Vec3, angles physics.Angles) bool {
	sum := origin.X + origin.Y + origin.Z + velocity.X + velocity.Y + velocity.Z + angles.Pitch + angles.Yaw
	return !math.IsNaN(sum) && !math.IsInf(sum, 0)
}
