package server

import (
	"errors"
	"slices"
	"time"

	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/wire/clock"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/internal/wire/pace"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
)

// maxBacklog bounds the reliable messages that wait for a slow client.
const maxBacklog = 512

// Link is what the server has measured of one connection.
type Link struct {
	Ready       bool          // the client has the level
	MapOffset   int           // of a download, or -1
	ReadAt      time.Duration // when its packets were last read
	HeardTick   int64
	Backlog     [][]byte
	Receipt     snapshot.Receipt
	EchoArrival netsync.Time
	NewestEcho  int64

	NewestAck int64
	// Ping leaves out the waits for a tick or a frame; AckTrip holds the client's. Both are in seconds.
	Ping, AckTrip clock.Average
	Pace          pace.Limit
	// Claimed is the newest stamp that was believed; Trusted is what the last command ran with.
	Claimed, Trusted command.Stamp
	Clamped          bool

	// Allowances fill each tick and drain with use.
	DatagramAllowance, MessageAllowance, RequestAllowance float64

	*Recent
}

// Recent is what a server remembers of a connection's last packets.
type Recent struct {
	// AckedBy is a ring, by command, of the newest datagram that the client had acknowledged when it sent that.
	AckedBy  [command.Window]struct{ Command, Seq int64 }
	SentAt   [512]time.Duration // by datagram
	SentTick rewind.SeqTicks
}

// Budget is the bytes that a snapshot may take: what the transport allows, and less while delay is high.
func (p *Player) Budget(snapshotRate int) int {
	return p.Pace.Budget(snapshotRate, transport.MinBudgetBytes, p.Conn.Budget(snapshotRate))
}

// SendMessage sends a reliable message, now or as soon as the link takes it, and keeps the bytes.
func (p *Player) SendMessage(message []byte) {
	if len(p.Backlog) == maxBacklog {
		p.Conn.Close(transport.ReasonTimeout, "the client does not read its messages")
		return
	}
	p.Counts.BytesDown += int64(len(message))
	p.Backlog = append(p.Backlog, message)
	p.Flush()
}

// Flush sends what it can of the backlog.
func (p *Player) Flush() {
	for len(p.Backlog) > 0 && !errors.Is(p.Conn.SendMessage(p.Backlog[0]), transport.ErrBacklog) {
		p.Backlog = slices.Delete(p.Backlog, 0, 1)
	}
}
