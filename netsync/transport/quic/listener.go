package quic

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"sync"
	"sync/atomic"
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/internal/udp"
)

// ListenConfig sets up a server. A limit left at zero takes its default.
type ListenConfig struct {
	// Identity is required.
	Identity *Identity
	// MaxConnections bounds connections in all, up to 65,536. Default 1,024.
	MaxConnections int
	// MaxPerAddress bounds the connections and validated handshakes of one IPv4
	// address or IPv6 /64. Default 32. Raise it for a load test or a LAN party.
	MaxPerAddress int
	// MaxHandshakes bounds handshakes in progress. Above an eighth of it, a
	// client must first prove its address with a Retry. Default 256.
	MaxHandshakes int
	// IdleTimeout ends a connection on which nothing is heard, from 1 s to
	// 5 min. Clients follow it, but wait at least 5 s. Default 15 s.
	IdleTimeout time.Duration
	// Browsers, if not nil, lets web pages join too: see [Listener.BrowserHandler].
	Browsers *BrowserConfig
}

const (
	maxLimit       = 1 << 16
	maxIdleTimeout = 5 * time.Minute

	defaultMaxConnections = 1024
	defaultMaxPerAddress  = 32
	defaultMaxHandshakes  = 256
)

func (c ListenConfig) withDefaults() (ListenConfig, error) {
	c.MaxConnections = cmp.Or(c.MaxConnections, defaultMaxConnections)
	c.MaxPerAddress = cmp.Or(c.MaxPerAddress, defaultMaxPerAddress)
	c.MaxHandshakes = cmp.Or(c.MaxHandshakes, defaultMaxHandshakes)
	c.IdleTimeout = cmp.Or(c.IdleTimeout, defaultIdleTimeout)

	switch {
	case c.Identity == nil:
		return c, errors.New("ListenConfig has no Identity: use LoadIdentity, LoadCertificate or NewIdentity")
	case c.MaxConnections < 0 || c.MaxConnections > maxLimit:
		return c, fmt.Errorf("MaxConnections is %d, and must be from 1 to %d", c.MaxConnections, maxLimit)
	case c.MaxPerAddress < 0:
		return c, fmt.Errorf("MaxPerAddress is %d, and must be at least 1", c.MaxPerAddress)
	case c.MaxHandshakes < 0:
		return c, fmt.Errorf("MaxHandshakes is %d, and must be at least 1", c.MaxHandshakes)
	case c.IdleTimeout < time.Second || c.IdleTimeout > maxIdleTimeout:
		return c, fmt.Errorf("IdleTimeout is %v, and must be from 1s to %v", c.IdleTimeout, maxIdleTimeout)
	}
	return c, c.Browsers.validate()
}

// Stats is a listener's present load and its totals since it started.
type Stats struct {
	Connections int // open now
	Handshakes  int // in progress now

	Accepted          uint64
	FailedHandshakes  uint64
	Retries           uint64 // requests to prove an address
	RefusedBusy       uint64 // by MaxHandshakes
	RefusedFull       uint64 // by MaxConnections
	RefusedPerAddress uint64 // by MaxPerAddress

	// Traffic includes QUIC's overhead, but not the UDP and IP headers: another
	// 28 bytes a packet, or 48 with IPv6.
	BytesSent, BytesReceived     uint64
	PacketsSent, PacketsReceived uint64
}

// Listener is a server's UDP port. Its methods are safe for concurrent use.
type Listener struct {
	failed    chan error
	socket    *udp.Server
	endpoint  *quicgo.Transport
	admission admission
	lanes     *lanes
	collects  atomic.Bool // BeginTick has been called since ExpectTick
	accepted  chan transport.Conn
	browsers  *browsers // nil if off

	closing context.Context
	close   context.CancelFunc
	running sync.WaitGroup
	release func() error
}

var _ transport.Listener = (*Listener)(nil)

// Listen opens a UDP address such as ":27960". Port 0 picks a free one.
func Listen(address string, config ListenConfig) (*Listener, error) {
	config, err := config.withDefaults()
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %w", address, err)
	}

	numbered := &lanes{sessions: map[uint16]*session{}}
	socket, err := udp.Listen(address, packetBytes, numbered.receive)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %w", address, err)
	}

	silenceBufferWarning()
	l := &Listener{
		socket:    socket,
		lanes:     numbered,
		admission: admission{config: config, byAddress: map[netip.Prefix]int{}},
		accepted:  make(chan transport.Conn, config.MaxConnections),
	}
	l.endpoint = &quicgo.Transport{
		Conn:                socket,
		StatelessResetKey:   config.Identity.resetKey(socket.LocalAddr().String()),
		VerifySourceAddress: l.admission.mustValidate,
		ConnContext:         l.admission.begin,
		MaxTokenAge:         time.Minute,
	}
	l.release = sync.OnceValue(func() error { return errors.Join(l.endpoint.Close(), socket.Close()) })

	secure := &tls.Config{
		Certificates:           []tls.Certificate{config.Identity.certificate},
		NextProtos:             []string{protocolName},
		SessionTicketsDisabled: true,
	}
	limits := quicConfig(config.IdleTimeout, clientStreams)
	if config.Browsers != nil {
		l.welcomeBrowsers(*config.Browsers, secure, limits)
	}
	handshakes, err := l.endpoint.Listen(secure, limits)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %w", address, errors.Join(err, l.release()))
	}

	l.failed = make(chan error, 1)
	l.closing, l.close = context.WithCancel(context.Background())
	l.running.Go(func() { l.admit(handshakes) })
	return l, nil
}

// silenceBufferWarning uses the only switch that quic-go has.
func silenceBufferWarning() {
	const name = "QUIC_GO_DISABLE_RECEIVE_BUFFER_WARNING"
	if _, set := os.LookupEnv(name); !set {
		_ = os.Setenv(name, "true")
	}
}

func (l *Listener) admit(handshakes *quicgo.Listener) {
	defer handshakes.Close()
	for {
		conn, err := handshakes.Accept(l.closing)
		if err != nil {
			if l.closing.Err() == nil {
				l.failed <- err
			}
			return
		}

		hasRoom := len(l.accepted) < cap(l.accepted)
		if refusal := l.admission.complete(conn.Context(), hasRoom); refusal != nil {
			l.running.Go(func() { _ = conn.CloseWithError(quicgo.ApplicationErrorCode(refusal.Reason), refusal.Text) })
			continue
		}
		if conn.ConnectionState().TLS.NegotiatedProtocol != protocolName {
			l.running.Go(func() { l.serveHTTP3(conn) })
			continue
		}

		s := newSession(conn)
		s.listening = l.socket
		s.source = sourceOf(conn, l.socket)
		s.number = l.lanes.add(s)
		l.running.Go(func() {
			defer l.lanes.remove(s.number)
			defer context.AfterFunc(l.closing, func() { s.Close(transport.ReasonShutdown, "") })()
			s.run()
		})
		select {
		case l.accepted <- s:
		default: // a browser took the last place
			s.Close(transport.ReasonFull, "")
		}
	}
}

// Failed yields the error of a socket that can no longer be read. No one is heard after that.
func (l *Listener) Failed() <-chan error { return l.failed }

// Accept implements [transport.Listener].
func (l *Listener) Accept() (transport.Conn, bool) {
	select {
	case s := <-l.accepted:
		return s, true
	default:
		return nil, false
	}
}

// ExpectTick says how long it is until the server next reads its connections.
// Calling it before each sleep is optional, and saves much CPU on Linux: packets
// then wait in the kernel, for 20 ms at most, and are handled together just
// before that tick. ReceiveDatagram still counts from their real arrival, but
// QUIC's own round trip, and so Budget, includes the wait.
func (l *Listener) ExpectTick(in time.Duration) {
	const (
		maxHold           = 20 * time.Millisecond
		timerSlack        = 1500 * time.Microsecond
		timePerConnection = 15 * time.Microsecond
	)
	lead := timerSlack + timePerConnection*time.Duration(l.admission.snapshot().Connections)
	// BeginTick reads game packets for itself. Unless datagrams are coming by QUIC, the reader can sleep through the tick.
	if l.collects.Swap(false) && udp.Now()-l.socket.LastArrival() > time.Second {
		lead = -maxHold / 2
	}
	until := udp.Now() + in - lead
	l.socket.Hold(until-maxHold, until)
}

// Addr is the address that the listener is bound to, a *net.UDPAddr.
func (l *Listener) Addr() net.Addr { return l.socket.LocalAddr() }

// Stats returns the current counts.
func (l *Listener) Stats() Stats {
	stats := l.admission.snapshot()
	stats.BytesSent, stats.PacketsSent = l.socket.Sent.Load()
	stats.BytesReceived, stats.PacketsReceived = l.socket.Received.Load()
	return stats
}

// Close tells every client that the server is shutting down, waits up to 2 s
// for them to hear it, and frees the port.
func (l *Listener) Close() error {
	l.close()
	l.browsers.stop()
	l.running.Wait()
	return l.release()
}
