package systems

import (
	"math"

	"github.com/hindsight/hindsight/internal/netsync/command"
	"github.com/hindsight/hindsight/internal/sim"
	"github.com/hindsight/hindsight/netsync"
)

const (
	// A command runs no sooner than the tick of its number, which stops speed hacks. A burst of late ones
	// catches up at this rate.
	maxCommandsPerTick = 16
	// A player this far behind gives up numbers, so that the inbox always has room for the present.
	maxLagCommands = command.Window * 3 / 4
)

func runCommands(s *sim.Server) {
	patience := command.Patience{GapTicks: max(s.Ticks(sim.MaxGapWait), 1), SilenceTicks: s.Ticks(sim.MaxSilence)}
	if s.Off.Has(netsync.NeutralCommands) {
		patience.SilenceTicks = math.MaxInt64
	}
	for _, p := range s.Players {
		last := &p.Inbox.Last
		if p.Conn == nil {
			if last.Number == s.Tick() {
				p.Counts.Commands++
				s.RunCommand(sim.Run{Pilot: &p.Pilot, Command: last, Trusted: last.Stamp, Instant: true}, nil)
			}
			continue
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
				counts = &sim.Counts{} // its stamp is the server's own doing
			}
			counts.Commands++
			roundTripTicks := trust(s, p, last, counts)
			s.RunCommand(sim.Run{
				Pilot: &p.Pilot, Command: last, Trusted: p.Trusted, Clamped: p.Clamped, RoundTripTicks: roundTripTicks, Neutral: neutral,
			}, (*rationedRequests)(p))
		}
	}
}

// rationedRequests holds back the requests that exceed a player's rate. They run later: none is lost.
type rationedRequests sim.Player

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
