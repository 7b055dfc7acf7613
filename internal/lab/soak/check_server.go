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

func (g checkedGame[I]) RunSystems() {
	g.soak.checkCommand(&g.soak.server.Commands.Run)
	g.Game.RunSystems()
}

func (s *soak[I]) watchServer() {
	s.server.Commands.Game = checkedGame[I]{s.server.Commands.Game, s}
	s.server.FrameEnded.Listen(func(struct{}) { s.checkTick() })
	s.match.Tick = func(now time.Duration) time.Duration {
		before := s.report.Ticks
		next := s.match.Server.Advance(now)
		if ran := s.report.Ticks - before; ran > s.server.Ticks(maxCatchUp)+1 {
			s.violate("bounded catch-up", "the server ran %d ticks at once", ran)
		}
		return next
	}
}

func (s *soak[I]) checkCommand(run *predict.Run) {
	last := s.ran[run.Pilot]
	number := run.Command.Number
	if last == nil {
		last = &lastRun{}
		s.ran[run.Pilot] = last
	}
	if number > last.number {
		last.number = number
		last.driven = last.driven[:0]
	}
	if number < last.number || number > s.server.Tick() || slices.Contains(last.driven, run.Self.ID) {
		s.violate("commands in order", "command %d of player %d ran after command %d", number, run.Pilot.ID, last.number)
	}
	last.driven = append(last.driven, run.Self.ID)
	if run.Neutral || run.Instant {
		return
	}
	for _, p := range s.players {
		if p.state.Pilot.ID == run.Pilot.ID && p.state.Pilot.Seed == run.Pilot.Seed {
			s.report.CommandsChecked++
			p.commandRanAt = s.match.Now
			if sent := p.state.Outbox.Find(number); sent == nil || sent.Stamp != run.Command.Stamp || !slices.Equal(sent.Input, run.Command.Input) {
				s.violate("commands as sent", "the server ran %+v for %s, who sent %+v", *run.Command, p.name, sent)
			}
		}
	}
}

func (s *soak[I]) checkTick() {
	server := s.server
	if server.Tick() != s.report.LastTick+1 {
		s.violate("clocks run forward", "the server's tick %d followed %d", server.Tick(), s.report.LastTick)
	}
	s.report.Ticks, s.report.LastTick = s.report.Ticks+1, server.Tick()
	if server.Epoch != s.epoch { // the game changes maps too
		s.epoch = server.Epoch
		s.upsetUntil = max(s.upsetUntil, s.match.Now)
	}
	entities := s.checkWorld(&server.Core, "the server")
	s.report.PeakEntities = max(s.report.PeakEntities, entities)
	s.checkEntities(entities)
	for _, p := range server.Players {
		if p.Inbox.Queued() > command.Window || len(p.Backlog) > maxWaiting {
			s.violate("bounded queues", "%d commands and %d messages wait for %s", p.Inbox.Queued(), len(p.Backlog), p.Name)
		}
		if p.Conn != nil && server.Tick()-p.HeardTick > server.Ticks(maxAbsence) {
			s.violate("no leaked entity", "%s is still in, though last heard at tick %d", p.Name, p.HeardTick)
		}
	}
	if len(server.Away) > server.MaxPlayers || len(server.Handshakes) > server.MaxPlayers || len(server.Posted) > maxWaiting {
		s.violate("bounded queues", "%d players are away, %d greet, and %d events wait", len(server.Away), len(server.Handshakes), len(server.Posted))
	}
	if server.Disconnects[transport.ReasonProtocol]+server.Disconnects[transport.ReasonFlood] > 0 {
		s.violate("honest clients stay", "the server's disconnects are %v", server.Disconnects)
	}
	if server.Tick()%int64(server.TickRate) == 0 {
		s.ledger.forget(server.Tick() - server.Ticks(ledgerSpan))
		maps.DeleteFunc(s.ran, func(pilot *predict.Pilot, _ *lastRun) bool {
			p := server.PlayerByID(pilot.ID)
			return p == nil || &p.Pilot != pilot
		})
	}
}

// checkEntities accounts for each of the server's entities, and copies its state to the ledger.
func (s *soak[I]) checkEntities(entities int) {
	server := s.server
	bound := 0
	players := 0
	for _, slot := range server.Slots {
		e, alive := server.Entity(slot.ID)
		if !alive {
			continue
		}
		bound++
		if server.Connection.Has(e) {
			players++
		}
		if controlled := server.Controlled.Get(e); controlled != nil && server.PlayerByID(controlled.Player) == nil {
			s.violate("no leaked entity", "entity %d is controlled by player %d, who has left", slot.ID, controlled.Player)
		}
		if stored := server.Store.Current(uint32(slot.ID)); stored != nil {
			s.ledger.note(uint32(slot.ID), server.Tick(), &stored.Record)
		}
	}
	if entities-bound > maxWaiting || players != len(server.Players)+len(server.Away) {
		s.violate("no leaked entity", "%d entities have no id, and %d stand for %d players", entities-bound, players, len(server.Players)+len(server.Away))
	}
}

// checkWorld checks what holds on either side between frames, and counts the entities.
func (s *soak[I]) checkWorld(w *core.Core, who string) (entities int) {
	if w.Arche.IsLocked() || w.Commands.Run.Active {
		s.violate("world unlocked", "%s ended a frame inside a query or a command", who)
	}
	for query := range ecs.Query(w.Arche, &everything) {
		e := query.Entity()
		entities++
		if t := w.Transform.Get(e); t != nil && !finite(t.Origin, t.Velocity, t.Angles) {
			s.violate("finite numbers", "entity %d on %s has %+v", w.ID(e), who, *t)
		}
		if d := w.Drawn.Get(e); d != nil && !finite(d.Origin, d.Velocity, d.Angles) {
			s.violate("finite numbers", "%s draws entity %d as %+v", who, w.ID(e), d.Pose)
		}
		if saved := w.SavedState.Get(e); saved != nil && saved.Shifted {
			s.violate("nothing left shifted", "entity %d on %s is still in the past", w.ID(e), who)
		}
	}
	if len(w.Faults) > 0 {
		s.violate("no mistake in the game", "on %s: %v", who, w.Faults[0])
	}
	return entities
}

var everything = arche.All()

func finite(origin, velocity physics.Vec3, angles physics.Angles) bool {
	sum := origin.X + origin.Y + origin.Z + velocity.X + velocity.Y + velocity.Z + angles.Pitch + angles.Yaw
	return !math.IsNaN(sum) && !math.IsInf(sum, 0)
}
