package udp

import (
	"errors"
	"net"
	"net/netip"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hindsight/hindsight/internal/wire/gamepacket"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/internal/queue"
	"github.com/hindsight/hindsight/netsync/transport/internal/shape"
)

const (
	maxDelayedPackets = 8192
	maxCloseWait      = time.Second
	clientBufferBytes = 1 << 20
)

// Client is a socket that talks to one server through a simulated link. On a
// perfect link, packets pass straight through. It has no deadlines: Close ends
// a read.
type Client struct {
	socket     *net.UDPConn
	server     netip.AddrPort
	serverAddr net.Addr
	game       atomic.Pointer[Receiver]

	mutex    sync.Mutex
	link     transport.Link
	up, down shape.Shaper
	outbound queue.Queue
	timer    *time.Timer // fires when the front of outbound is due

	inbound     queue.Queue // only ReadFrom uses these two
	hasDeadline bool
}

// Dial opens a socket. It is not connected, so that it outlives a change of the
// machine's address.
func Dial(server netip.AddrPort, link transport.Link) (*Client, error) {
	network := "udp6"
	local := &net.UDPAddr{}
	if server.Addr().Is4() {
		network = "udp4"
	}
	if server.Addr() == netip.IPv6Loopback() || server.Addr() == netip.AddrFrom4([4]byte{127, 0, 0, 1}) {
		local.IP = server.Addr().AsSlice()
	}

	socket, err := net.ListenUDP(network, local)
	if err != nil {
		return nil, err
	}
	_ = socket.SetReadBuffer(clientBufferBytes) // the default works too

	c := &Client{socket: socket, server: server, serverAddr: net.UDPAddrFromAddrPort(server)}
	c.timer = time.AfterFunc(time.Hour, c.sendDue)
	c.timer.Stop()
	c.seed(0)
	c.SetLink(link)
	return c, nil
}

// Link returns the simulated link.
func (c *Client) Link() transport.Link {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.link
}

// SetLink changes the simulated link. It panics on an invalid one.
func (c *Client) SetLink(link transport.Link) {
	shape.MustBeValid(link)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if link.Seed != c.link.Seed {
		c.seed(link.Seed)
	}
	c.link = link
	c.up.Set(link.Up)
	c.down.Set(link.Down)
}

func (c *Client) seed(seed uint64) {
	c.up.Seed(seed, 0)
	c.down.Seed(seed, 1)
}

// WriteTo sends to the server. It never fails: quic-go would end the connection
// on an error, and a network that is unreachable now may be back in a moment.
func (c *Client) WriteTo(p []byte, _ net.Addr) (int, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.link.Up == (transport.Conditions{}) {
		_, _ = c.socket.WriteToUDPAddrPort(p, c.server)
	} else {
		delay(&c.outbound, &c.up, p)
		c.sendDueLocked()
	}
	return len(p), nil
}

func (c *Client) sendDue() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.sendDueLocked()
}

func (c *Client) sendDueLocked() {
	for c.outbound.Due(Now()) {
		_, _ = c.socket.WriteToUDPAddrPort(c.outbound.Pop().Data, c.server)
	}
	if c.outbound.Len() > 0 {
		c.timer.Reset(c.outbound.Index(0).At - Now())
	}
}

// Receive says where game packets go from now on. Until then they are dropped.
func (c *Client) Receive(game Receiver) { c.game.Store(&game) }

// ReadFrom returns the next QUIC packet to get through. It names the server as
// the sender of all, as QUIC goes by keys and not by addresses.
func (c *Client) ReadFrom(p []byte) (int, net.Addr, error) {
	for {
		n, err := c.read(p)
		if err != nil || !gamepacket.Is(p[:n]) {
			return n, c.serverAddr, err
		}
		if game := c.game.Load(); game != nil {
			(*game)(Now(), p[:n])
		}
	}
}

func (c *Client) read(p []byte) (int, error) {
	for !c.inbound.Due(Now()) {
		c.wakeWhenDue()
		n, _, err := c.socket.ReadFromUDPAddrPort(p)
		if errors.Is(err, os.ErrDeadlineExceeded) {
			continue
		}
		if err != nil || !c.hold(p[:n]) {
			return n, err
		}
	}
	return copy(p, c.inbound.Pop().Data), nil
}

func (c *Client) wakeWhenDue() {
	// These fail only on a closed socket, which the read reports.
	if c.inbound.Len() > 0 {
		_ = c.socket.SetReadDeadline(epoch.Add(c.inbound.Index(0).At))
	} else if c.hasDeadline {
		_ = c.socket.SetReadDeadline(time.Time{})
	}
	c.hasDeadline = c.inbound.Len() > 0
}

// hold reports whether the simulated link took the packet.
func (c *Client) hold(p []byte) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.link.Down == (transport.Conditions{}) {
		return false
	}
	delay(&c.inbound, &c.down, p)
	return true
}

func delay(packets *queue.Queue, shaper *shape.Shaper, p []byte) {
	arrivals, copies := shaper.Pass(Now(), len(p))
	for _, at := range arrivals[:copies] {
		if packets.Len() < maxDelayedPackets {
			packets.Push(at, p)
		}
	}
}

// Close gives delayed packets up to a second to leave, then frees the socket.
func (c *Client) Close() error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for deadline := Now() + maxCloseWait; c.outbound.Due(deadline); {
		wait := c.outbound.Index(0).At - Now()
		c.mutex.Unlock()
		time.Sleep(wait)
		c.mutex.Lock()
		c.sendDueLocked()
	}
	c.outbound = queue.Queue{}
	c.timer.Stop()
	return c.socket.Close()
}

// LocalAddr implements net.PacketConn.
func (c *Client) LocalAddr() net.Addr { return c.socket.LocalAddr() }

// SetDeadline is not supported.
func (*Client) SetDeadline(time.Time) error { return os.ErrNoDeadline }

// SetReadDeadline is not supported.
func (*Client) SetReadDeadline(time.Time) error { return os.ErrNoDeadline }

// SetWriteDeadline is not supported.
func (*Client) SetWriteDeadline(time.Time) error { return os.ErrNoDeadline }

// SetReadBuffer declines quic-go's request for a server-sized buffer.
func (*Client) SetReadBuffer(int) error { return nil }

// SetWriteBuffer declines quic-go's request for a server-sized buffer.
func (*Client) SetWriteBuffer(int) error { return nil }
