package tick

import (
	"math"

	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/netsync"
)

const (
	// A command runs no sooner than the tick of its number, which stops speed hacks. A burst of late ones
	// catches up at this rate.
	maxCommandsPerTick = 16
	// A player this far behind gives up numbers, so that the inbox always has room for the present.
	maxLagCommands = command.Window * 3 / 4
)

// RunCommands runs the command schedule for every command that is due.
func RunCommands(s *server.Server) func() {
	return func() { s.InTurn(s.Players, server.PrefetchCommands, runCommands) }
}

func runCommands(s *server.Server, _ *server.Worker, p *server.Player) {
	last := &p.Inbox.Last
	if p.Conn == nil {
		if last.Number == s.Tick() {
			p.Counts.Commands++
			s.Commands.RunCommand(predict.Run{Pilot: &p.Pilot, Command: last, Trusted: last.Stamp, Tick: s.Tick(), Seed: seedOf(s, p), Instant: true}, &p.Asked)
		}
		return
	}
	patience := command.Patience{GapTicks: max(s.Ticks(world.MaxGapWait), 1), SilenceTicks: s.Ticks(world.MaxSilence)}
	if s.Off.Has(netsync.NeutralCommands) {
		patience.SilenceTicks = math.MaxInt64
	}
	p.Inbox.SkipTo(s.Tick() - maxLagCommands)
	for range maxCommandsPerTick {
		due, neutral := p.Inbox.Next(s.Tick(), patience)
		if !due {
			break
		}
		counts := &p.Counts
		if neutral {
			p.Counts.NeutralCommands++
			counts = &server.Counts{} // its stamp is the server's own doing
		}
		counts.Commands++
		roundTripTicks := trust(s, p, last, counts)
		noticePush(s, p, neutral)
		s.Commands.RunCommand(predict.Run{
			Pilot: &p.Pilot, Command: last, Trusted: p.Trusted, Clamped: p.Clamped, RoundTripTicks: roundTripTicks, Neutral: neutral,
			HeardTick: p.SentTick.Of(max(p.Trusted.Held.Newest, p.Claimed.Held.Newest)),
			Tick:      s.Tick(), Seed: seedOf(s, p),
		}, (*rationedRequests)(p))
	}
}

func seedOf(s *server.Server, p *server.Player) uint64 {
	if s.Off.Has(netsync.SharedSeed) {
		return p.Seed + 1
	}
	return p.Seed
}

// rationedRequests holds back the requests that exceed a player's rate. They run later: none is lost.
type rationedRequests server.Player

func (p *rationedRequests) NextRequest() *command.Request {
	if p.RequestAllowance < 1 {
		return nil
	}
	request := p.Inbox.NextRequest()
	if request != nil {
		p.RequestAllowance--
	}
	return request
}

// noticePush notes what has happened to a player since its last command, that its prediction could not foresee.
func noticePush(s *server.Server, p *server.Player, neutral bool) {
	if !s.Def.Cameras || !s.Alive(p.First()) || !s.Transform.Has(p.First()) {
		return
	}
	now, left := s.Transform.Get(p.First()), p.Driven[0].Find(p.Inbox.Last.Number-1)
	if left == nil || neutral || left.Origin != now.Origin || left.Velocity != now.Velocity {
		var units, speed float64
		if left != nil {
			units, speed = left.Origin.Dist(now.Origin), left.Velocity.Dist(now.Velocity)
		}
		s.Upset(p, units, speed)
	}
}
