package tick

import (
	"time"

	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/netsync"
)

const (
	// frameAllowance covers what an honest client adds to its view delay: the age of the frame on screen, and the
	// lead that its commands need.
	frameAllowance = 100 * time.Millisecond
	// A stamp must hold what its client had acknowledged this long before it.
	ackAllowance = 250 * time.Millisecond
)

// trust sets p.Trusted to a command's stamp within what the player's link can explain, and counts each fault.
// It returns the round trip that the command may claim.
func trust(s *server.Server, p *server.Player, c *command.Command, counts *server.Counts) (roundTripTicks int64) {
	stamp := c.Stamp
	number := netsync.AtTick(c.Number)
	p.Clamped = false
	fault := func(count *int64) {
		*count++
		p.Clamped = true
	}
	if eye := rewind.EyeWithinLimit(s.World, stamp.Eye, c.Number); eye != stamp.Eye {
		stamp.Eye = eye
		fault(&counts.BadEyes)
	}
	if stamp.View > number {
		stamp.View = number
		fault(&counts.FutureStamps)
	}
	earlier := c.Number - s.Ticks(ackAllowance)
	ackedBy := p.AckedBy[uint64(earlier)%command.Window]
	switch {
	case !p.Sender.WasSent(stamp.Held.Newest):
		fault(&counts.UnsentStamps)
	case stamp.View < p.Claimed.View || stamp.Held.Newest < p.Claimed.Held.Newest:
		stamp.View = max(stamp.View, p.Claimed.View)
		fault(&counts.BackwardStamps)
	case ackedBy.Command == earlier && stamp.Held.Newest < ackedBy.Seq:
		fault(&counts.OldStamps)
	default:
		p.Claimed = stamp
	}
	// Measured from the command's own number, a stamp's age leaves out how late the command was.
	roundTrip := s.Span(time.Duration((p.AckTrip.Mean+4*p.AckTrip.Deviation)*float64(time.Second))+frameAllowance) + netsync.OneTick
	if oldest := number - roundTrip - s.Span(s.MaxViewDelay); stamp.View < oldest {
		stamp.View = oldest
		fault(&counts.OldStamps)
	}
	if limit := netsync.AtTick(s.Tick()) - s.Span(s.MaxRewind); stamp.View < limit {
		stamp.View = limit
		fault(&counts.LimitedStamps)
	}
	p.Trusted = stamp
	return min(p.SentTick.RoundTripTicks(s.World, c.Number, stamp.Held.Newest), (roundTrip + s.Span(s.MaxViewDelay)).Tick())
}
