// Package link is a server's end of one client's connection: it reads the client's packets within their rates, measures
// the round trip, and sends messages, the map and snapshots.
package link

import (
	"time"

	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/clock"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/internal/wire/pace"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
)

// Clock relates the host's time to the tick that is running. All of a server's links share one.
type Clock struct {
	// Now is the host's time at the start of the tick.
	Now time.Duration
	// SlowdownPercent is by how much the match runs slower than that clock.
	SlowdownPercent int
}

// inMatch returns how much of the match's time passes in some of the host's.
func (c *Clock) inMatch(span time.Duration) time.Duration {
	return span * time.Duration(100-c.SlowdownPercent) / 100
}

// maxBacklog bounds the reliable messages that wait for a slow client.
const maxBacklog = 512

// Link is one client's connection.
type Link struct {
	world  *world.World
	clock  *Clock
	conn   transport.Conn
	sender *snapshot.Sender

	// ready is set once the client has the level. mapOffset is how far a download has got, or notDownloading.
	ready     bool
	mapOffset int
	backlog   [][]byte

	readAt    time.Duration // when its packets were last read
	heardTick int64
	allowed   allowances
	traffic   Traffic
	renaming  renaming

	// The newest command that a packet has brought, and when. The next snapshot echoes it, for the client's clock.
	newestEcho, echoed int64
	echoArrival        netsync.Time
	newestAck          int64
	// ping leaves out the waits for a tick or a frame; ackTrip holds the client's. Both are in seconds.
	ping, ackTrip clock.Average
	pace          pace.Limit
	recent        *recent
}

const notDownloading = -1

// recent is what a link remembers of its last packets. It is large, so it lies apart from what every tick reads.
type recent struct {
	// ackedBy is a ring, by command, of the newest datagram that the client had acknowledged when it sent that.
	ackedBy  [command.Window]struct{ command, seq int64 }
	sentAt   [512]time.Duration // by datagram
	sentTick rewind.SeqTicks
}

func (r *recent) sentAtOf(seq int64) *time.Duration {
	return &r.sentAt[uint64(seq)%uint64(len(r.sentAt))]
}

// Traffic is what a link has counted, beside its sender's figures.
type Traffic struct {
	MessageBytesDown, BytesUp int64
	// ExcessPackets were over the rate. UnsentAcks named a datagram that was never sent.
	ExcessPackets, UnsentAcks int64
}

// New returns the link of a client that has been admitted.
func New(w *world.World, clock *Clock, conn transport.Conn, sender *snapshot.Sender) *Link {
	return &Link{
		world: w, clock: clock, conn: conn, sender: sender, recent: &recent{},
		readAt: clock.Now, heardTick: w.Tick(), allowed: fullAllowances,
	}
}

// Conn returns the connection.
func (l *Link) Conn() transport.Conn { return l.conn }

// Sender returns what replicates entities over the link.
func (l *Link) Sender() *snapshot.Sender { return l.sender }

// Ready reports whether the client has the level, and so is sent snapshots.
func (l *Link) Ready() bool { return l.ready }

// Traffic returns the link's counts.
func (l *Link) Traffic() Traffic { return l.traffic }

// Backlog returns how many messages wait to be sent.
func (l *Link) Backlog() int { return len(l.backlog) }

// HeardTick returns when the client last showed that it is there.
func (l *Link) HeardTick() int64 { return l.heardTick }

// PingSeconds returns the mean round trip, without the waits for a tick or a frame.
func (l *Link) PingSeconds() float64 { return l.ping.Mean }

// AckTrip returns, in seconds, how long the client takes to acknowledge a datagram.
func (l *Link) AckTrip() *clock.Average { return &l.ackTrip }

// SlowAckTrip returns a time within which the client acknowledges nearly every datagram.
func (l *Link) SlowAckTrip() time.Duration {
	const deviations = 4
	return time.Duration((l.ackTrip.Mean + deviations*l.ackTrip.Deviation) * float64(time.Second))
}

// SentTicks returns the ticks of the link's recent datagrams.
func (l *Link) SentTicks() *rewind.SeqTicks { return &l.recent.sentTick }

// AckedBy returns the newest datagram that the client had acknowledged when it sent a recent command, or zero.
func (l *Link) AckedBy(number int64) (seq int64) {
	if acked := l.recent.ackedBy[uint64(number)%command.Window]; acked.command == number {
		return acked.seq
	}
	return 0
}
