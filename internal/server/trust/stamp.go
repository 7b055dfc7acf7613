// Package trust decides how far to believe a client. What a client says of its picture, its stamp and its camera, is
// believed only as far as its link and what has happened to it explain. Every check on a lying client is here, but for
// the rates of its packets, which package link limits.
package trust

import (
	"time"

	"github.com/hindsight/hindsight/internal/plumbing/prefetch"
	"github.com/hindsight/hindsight/internal/server/entities"
	"github.com/hindsight/hindsight/internal/server/link"
	"github.com/hindsight/hindsight/internal/server/player"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/netsync"
)

const (
	// frameAllowance covers what an honest client adds to its view delay: the age of the frame on screen, and the
	// lead that its commands need.
	frameAllowance = 100 * time.Millisecond
	// A stamp must hold what its client had acknowledged this long before it.
	ackAllowance = 250 * time.Millisecond
	// burstLateness is more than jitter and a few lost packets explain.
	burstLateness = 100 * time.Millisecond
)

// Judge checks what a server's clients claim.
type Judge struct {
	world   *world.World
	space   *space.Space
	extents *rewind.Extents
	roster  *player.Roster
	records *player.Table[record]
	// A command that is later than burstTicks belongs to a burst.
	burstTicks int64
	nearby     []world.Entity // scratch
}

// record is what the judge remembers of one player.
type record struct {
	// claimed is the newest stamp that was believed as it came, and ruling is about the last command.
	claimed      command.Stamp
	ruling       Ruling
	disturbances disturbances
	// lateTick is the last in which a command of a burst ran.
	lateTick int64
}

// Ruling is what a command is believed about.
type Ruling struct {
	// Stamp is the command's within the limits. Clamped says whether that has changed it.
	Stamp   command.Stamp
	Clamped bool
	// RoundTripTicks is the latency that the command may claim.
	RoundTripTicks int64
	// HeardTick is that of the newest snapshot that the client is known to have had.
	HeardTick int64
}

// NewJudge returns the judge of a roster that is still empty.
func NewJudge(s *space.Space, extents *rewind.Extents, roster *player.Roster, table *entities.Table) *Judge {
	j := &Judge{world: s.World, space: s, extents: extents, roster: roster, records: player.NewTable[record](roster)}
	j.burstTicks = min(s.World.Ticks(burstLateness), s.World.SilenceTicks()-1)
	if s.World.Def.Cameras {
		table.Overruled.Listen(j.noteOverruled)
	}
	return j
}

// Last returns the ruling on a client's last command.
func (j *Judge) Last(p *player.Player) *Ruling { return &j.records.Of(p).ruling }

// Prefetch asks for what Rule reads.
func (j *Judge) Prefetch(p *player.Player) { prefetch.Value(j.records.Of(p)) }

// Rule checks the command that a client's inbox has just made its last, and counts each fault. A neutral command's
// stamp is the server's own doing, so its faults are not counted.
func (j *Judge) Rule(p *player.Player, neutral bool) Ruling {
	w := j.world
	known := j.records.Of(p)
	last := &p.Inbox.Last
	check := stampCheck{world: w, link: p.Link, number: last.Number, stamp: last.Stamp, counts: &p.Counts}
	if neutral {
		check.counts = &player.Counts{}
	}

	if w.Tick()-last.Number > j.burstTicks {
		j.noteLate(p, known)
	}
	check.limitEye()
	check.refuseFuture()
	if check.followsOn(known.claimed) {
		known.claimed = check.stamp
	}
	explained := explainedAge(w, p.Link)
	check.limitView(netsync.AtTick(last.Number)-explained, &check.counts.OldStamps)
	check.limitView(netsync.AtTick(w.Tick())-w.Span(w.MaxRewind), &check.counts.LimitedStamps)

	sent := p.Link.SentTicks()
	newestSeq := check.stamp.Held.Newest
	known.ruling = Ruling{
		Stamp: check.stamp, Clamped: check.clamped,
		RoundTripTicks: min(sent.RoundTripTicks(w, last.Number, newestSeq), explained.Tick()),
		HeardTick:      sent.Of(max(newestSeq, known.claimed.Held.Newest)),
	}
	if w.Def.Cameras {
		j.noticePush(p, neutral)
	}
	return known.ruling
}

// noteLate counts a burst of late commands once, however many it holds and whether they came or were given up. A lag
// switch makes such bursts, and so does a link that stalls.
func (j *Judge) noteLate(p *player.Player, known *record) {
	if j.world.Tick()-known.lateTick > j.burstTicks && p.Link.Ready() && p.Counts.Commands > 0 {
		p.Counts.LateBursts++
	}
	known.lateTick = j.world.Tick()
}

// explainedAge returns how far before its command's number a link explains a view. Measured from there, a stamp's age
// leaves out how late the command was.
func explainedAge(w *world.World, connection *link.Link) netsync.Time {
	return w.Span(connection.SlowAckTrip()+frameAllowance) + netsync.OneTick + w.Span(w.MaxViewDelay)
}

// stampCheck is one command's stamp on its way through the checks.
type stampCheck struct {
	world   *world.World
	link    *link.Link
	counts  *player.Counts
	number  int64
	stamp   command.Stamp
	clamped bool
}

func (c *stampCheck) fault(count *int64) {
	*count++
	c.clamped = true
}

func (c *stampCheck) limitEye() {
	if eye := rewind.EyeWithinLimit(c.world, c.stamp.Eye, c.number); eye != c.stamp.Eye {
		c.stamp.Eye = eye
		c.fault(&c.counts.BadEyes)
	}
}

func (c *stampCheck) refuseFuture() {
	if now := netsync.AtTick(c.number); c.stamp.View > now {
		c.stamp.View = now
		c.fault(&c.counts.FutureStamps)
	}
}

// followsOn reports whether the stamp names datagrams that were sent, is no older than an earlier stamp, and holds
// what the client has long acknowledged.
func (c *stampCheck) followsOn(earlier command.Stamp) bool {
	newestSeq := c.stamp.Held.Newest
	switch {
	case !c.link.Sender().WasSent(newestSeq):
		c.fault(&c.counts.UnsentStamps)
	case c.stamp.View < earlier.View || newestSeq < earlier.Held.Newest:
		c.stamp.View = max(c.stamp.View, earlier.View)
		c.fault(&c.counts.BackwardStamps)
	case newestSeq < c.link.AckedBy(c.number-c.world.Ticks(ackAllowance)):
		c.fault(&c.counts.OldStamps)
	default:
		return true
	}
	return false
}

func (c *stampCheck) limitView(oldest netsync.Time, count *int64) {
	if c.stamp.View < oldest {
		c.stamp.View = oldest
		c.fault(count)
	}
}
