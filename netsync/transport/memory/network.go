// Package memory is a network inside one process, on virtual time. It starts no
// goroutine, and the same seeds and calls always give the same result.
//
// Each direction of a connection holds at most 1,024 datagrams, and at most
// 1,024 messages or 256 KiB of them. An outage (a Loss of 1 either way) that
// lasts 15 s times the connection out. Messages bypass a link's rate and queue.
package memory

import (
	"net/netip"
	"slices"
	"time"

	"github.com/hindsight/hindsight/netsync/transport"
)

const maxUnaccepted = 4096

// Network is a server's [transport.Listener] and the clock of its connections.
//
// Different connections may be used in parallel, but not the two ends of one,
// and none during a call to the Network.
type Network struct {
	now        time.Duration
	dialled    uint32
	unaccepted []*Conn
	closed     bool
	closedAt   time.Duration
}

var _ transport.Listener = (*Network)(nil)

// NewNetwork returns a network at time zero.
func NewNetwork() *Network { return &Network{} }

// SetTime moves the clock. It panics if time runs backwards.
func (n *Network) SetTime(now time.Duration) {
	if now < n.now {
		panic("memory: SetTime went from " + n.now.String() + " back to " + now.String() + "; pass a time that only grows")
	}
	n.now = now
}

// Dial returns the client's end of a new connection, which Accept offers at
// once. Each client has an IP address of its own. Dial panics on a link that
// fails Validate.
func (n *Network) Dial(link transport.Link) *Conn {
	n.dialled++
	host := netip.AddrFrom4([4]byte{10, byte(n.dialled >> 16), byte(n.dialled >> 8), byte(n.dialled)})
	w := newWire(n, link, netip.AddrPortFrom(host, 1).String())
	switch {
	case n.closed:
		w.client.err = &transport.Closed{Reason: transport.ReasonShutdown, Remote: true}
	case len(n.unaccepted) >= maxUnaccepted:
		w.server.Close(transport.ReasonFull, "")
	default:
		n.unaccepted = append(n.unaccepted, &w.server)
	}
	return &w.client
}

// Accept returns the server's end of the oldest connection not yet accepted.
func (n *Network) Accept() (transport.Conn, bool) {
	if len(n.unaccepted) == 0 {
		return nil, false
	}
	conn := n.unaccepted[0]
	n.unaccepted = slices.Delete(n.unaccepted, 0, 1)
	return conn, true
}

// Close ends every connection with [transport.ReasonShutdown]. Time still runs,
// so that clients can hear of it.
func (n *Network) Close() error {
	if !n.closed {
		n.closed = true
		n.closedAt = n.now
		n.unaccepted = nil
	}
	return nil
}
