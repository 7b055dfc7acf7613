package memory

import (
	"time"

	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/internal/shape"
)

// ampleBytesPerSecond sets the budget of a link with no limit.
const ampleBytesPerSecond = 1 << 20

// Conn is one end of a connection on a [Network].
type Conn struct {
	wire    *wire
	out, in *pipe
	remote  string
	err     *transport.Closed
}

var _ transport.Conn = (*Conn)(nil)

// SendDatagram implements [transport.Conn].
func (c *Conn) SendDatagram(p []byte) {
	if len(p) <= transport.MaxDatagramBytes && c.Err() == nil {
		c.out.sendDatagram(c.wire.network.now, p)
	}
}

// ReceiveDatagram implements [transport.Conn].
func (c *Conn) ReceiveDatagram() (p []byte, waited time.Duration, ok bool) {
	now := c.wire.network.now
	if !c.in.datagrams.Due(now) || c.Err() != nil {
		return nil, 0, false
	}
	packet := c.in.datagrams.Pop()
	return packet.Data, now - packet.At, true
}

// SendMessage implements [transport.Conn].
func (c *Conn) SendMessage(p []byte) error {
	if err := c.Err(); err != nil {
		return err
	}
	if len(p) > transport.MaxMessageBytes {
		return transport.ErrTooLarge
	}
	return c.out.sendMessage(c.wire.network.now, p)
}

// ReceiveMessage implements [transport.Conn].
func (c *Conn) ReceiveMessage() (p []byte, ok bool) {
	if !c.in.messages.Due(c.wire.network.now) {
		return nil, false
	}
	if closedHere := c.Err() != nil && !c.err.Remote; closedHere {
		return nil, false
	}
	return c.in.messages.Pop().Data, true
}

// Budget implements [transport.Conn]. It follows the link's BytesPerSecond, unless that has a Queue: a sender must
// then find the rate from the delay, as on a real link.
func (c *Conn) Budget(sendsPerSecond int) int {
	conditions := c.out.datagramShaper.Conditions()
	rate := conditions.BytesPerSecond
	if rate == 0 || conditions.Queue > 0 {
		rate = ampleBytesPerSecond
	}
	return max(transport.MinBudgetBytes, rate/max(sendsPerSecond, shape.BucketsPerSecond))
}

// RemoteAddr implements [transport.Conn].
func (c *Conn) RemoteAddr() string { return c.remote }

// Close implements [transport.Conn].
func (c *Conn) Close(reason transport.Reason, text string) {
	c.wire.catchUp()
	c.close(c.wire.network.now, reason, text)
}

// Err implements [transport.Conn].
func (c *Conn) Err() error {
	c.wire.catchUp()
	if c.err == nil {
		return nil
	}
	return c.err
}

// Link returns the simulated link.
func (c *Conn) Link() transport.Link { return c.wire.link }

// SetLink changes the simulated link for packets sent from now on. It panics on a link that fails Validate, so check
// what a person typed first.
func (c *Conn) SetLink(link transport.Link) {
	c.wire.catchUp()
	c.wire.setLink(link)
}

func (c *Conn) close(now time.Duration, reason transport.Reason, text string) {
	if c.err != nil {
		return
	}
	text = text[:min(len(text), transport.MaxCloseTextBytes)]
	c.err = &transport.Closed{Reason: reason, Text: text}
	c.out.closeReason = &transport.Closed{Reason: reason, Text: text, Remote: true}
	c.out.closeArrival = c.out.reliableArrival(now)
}

// closeIfDue ends this side if the peer's Close or a timeout has come by now.
func (c *Conn) closeIfDue(now time.Duration) {
	switch {
	case c.err != nil:
	case c.in.closeReason != nil && c.in.closeArrival <= min(now, c.wire.timeoutAt):
		c.err = c.in.closeReason
	case c.wire.timeoutAt <= now:
		c.err = &transport.Closed{Reason: transport.ReasonTimeout}
	}
}
