package memory

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/internal/queue"
	"github.com/hindsight/hindsight/netsync/transport/internal/shape"
)

const (
	maxDatagrams    = 1024
	maxMessages     = 1024
	maxBacklogBytes = 256 << 10
	// A lost message is sent again after a round trip and this.
	retransmitMargin   = 25 * time.Millisecond
	maxRetransmissions = 64

	never = time.Duration(math.MaxInt64)
)

// pipe is one direction of a connection. Messages have a shaper of their own,
// so that sending one does not change which datagrams are lost.
type pipe struct {
	datagrams, messages           queue.Queue
	datagramShaper, messageShaper shape.Shaper
	roundTrip                     time.Duration
	lastMessageAt                 time.Duration // the latest arrival that is not never

	closeReason  *transport.Closed // the sender's Close, which follows its messages
	closeArrival time.Duration
}

func (p *pipe) seed(seed, direction uint64) {
	p.datagramShaper.Seed(seed, 2*direction)
	p.messageShaper.Seed(seed, 2*direction+1)
}

// set changes the conditions, and sends on whatever an outage held up.
func (p *pipe) set(now time.Duration, conditions transport.Conditions, roundTrip time.Duration) {
	p.datagramShaper.Set(conditions)
	conditions.Burst = 0 // a retransmission comes too late to share a burst
	p.messageShaper.Set(conditions)
	p.roundTrip = roundTrip

	for i := range p.messages.Len() {
		if message := p.messages.Index(i); message.At == never {
			message.At = p.reliableArrival(now)
		}
	}
	if p.closeReason != nil && p.closeArrival == never {
		p.closeArrival = p.reliableArrival(now)
	}
}

func (p *pipe) sendDatagram(now time.Duration, data []byte) {
	arrivals, copies := p.datagramShaper.Pass(now, len(data))
	for _, at := range arrivals[:copies] {
		if p.datagrams.Len() == maxDatagrams {
			if !p.datagrams.Due(now) {
				return
			}
			p.datagrams.Drop() // a reader that fell behind wants the newest
		}
		p.datagrams.Push(at, data)
	}
}

func (p *pipe) sendMessage(now time.Duration, data []byte) error {
	if p.messages.Len() == maxMessages || p.messages.Bytes()+len(data) > maxBacklogBytes {
		return transport.ErrBacklog
	}
	p.messages.Push(p.reliableArrival(now), data)
	return nil
}

func (p *pipe) reliableArrival(sent time.Duration) time.Duration {
	if p.messageShaper.Conditions().Loss == 1 {
		return never
	}
	for tries := 0; tries < maxRetransmissions && p.messageShaper.Lose(); tries++ {
		sent += p.roundTrip + retransmitMargin
	}
	p.lastMessageAt = max(p.lastMessageAt, sent+p.messageShaper.Delay())
	return p.lastMessageAt
}
