package quic

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"strconv"

	quicgo "github.com/quic-go/quic-go"

	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/internal/udp"
)

// DialConfig sets up a client. The server is verified by Fingerprint if that is
// given, else by a certificate authority, else by the known-servers file.
type DialConfig struct {
	// Fingerprint is the server's [Identity.Fingerprint]. With it, no other key
	// is accepted and no file is read or written.
	Fingerprint string
	// RootCAs are the trusted authorities. Default: the system's.
	RootCAs *x509.CertPool
	// KnownServersFile remembers each server's key from the first visit. Default:
	// hindsight/known_servers under [os.UserConfigDir].
	KnownServersFile string
	// Logger is told when a key is trusted on first use. Default: slog.Default().
	Logger *slog.Logger
	// Link simulates a bad network below QUIC, which feels it as a real one.
	Link transport.Link
}

// Conn is a client's connection.
type Conn struct {
	*session
	done chan struct{}
}

var _ transport.Conn = (*Conn)(nil)

// Dial connects to host:port and verifies the server. It gives up after 5 s
// without an answer. ctx bounds only the attempt.
//
// The error wraps [ErrUntrusted] if the server's key was not accepted, and a
// [*transport.Closed] if the server refused. A refusal can also come just after
// Dial has returned, through Err.
func Dial(ctx context.Context, address string, config DialConfig) (*Conn, error) {
	conn, err := dial(ctx, address, config)
	if err != nil {
		return nil, fmt.Errorf("cannot connect to %s: %w", address, err)
	}
	return conn, nil
}

func dial(ctx context.Context, address string, config DialConfig) (*Conn, error) {
	if err := config.Link.Validate(); err != nil {
		return nil, err
	}
	host, port, err := splitAddress(address)
	if err != nil {
		return nil, err
	}
	trust, err := newVerifier(host, port, config)
	if err != nil {
		return nil, err
	}

	ip, err := resolve(ctx, host)
	if err != nil {
		return nil, err
	}

	server := netip.AddrPortFrom(ip, port)
	socket, err := udp.Dial(server, config.Link)
	if err != nil {
		return nil, err
	}

	endpoint := &quicgo.Transport{Conn: socket}
	release := func() {
		_ = socket.Close()
		_ = endpoint.Close()
	}

	secure := &tls.Config{
		ServerName: host,
		NextProtos: []string{protocolName},
		// The standard check knows only authorities. VerifyConnection replaces it.
		InsecureSkipVerify: true,
		VerifyConnection:   trust.verify,
	}
	limits := quicConfig(maxIdleTimeout, serverStreams) // the shorter of the two ends' timeouts applies
	conn, err := endpoint.Dial(ctx, net.UDPAddrFromAddrPort(server), secure, limits)
	if err != nil {
		release()
		return nil, explainDial(err)
	}
	// Only a finished handshake proves that the server holds the key it showed.
	if err := trust.remember(); err != nil {
		_ = conn.CloseWithError(quicgo.ApplicationErrorCode(transport.ReasonLeft), "")
		release()
		return nil, err
	}

	c := &Conn{session: newSession(conn), done: make(chan struct{})}
	c.dialled = socket
	go func() {
		c.run()
		release()
		close(c.done)
	}()
	return c, nil
}

// Done is closed when the connection has ended and freed its socket. Wait for
// it between Close and the program's exit, so that the server hears of it. That
// takes a round trip, and at most 3 s.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Link returns the simulated link.
func (c *Conn) Link() transport.Link { return c.dialled.Link() }

// SetLink changes the simulated link for packets sent from now on. It panics on a link that fails Validate, so check
// what a person typed first.
func (c *Conn) SetLink(link transport.Link) { c.dialled.SetLink(link) }

func splitAddress(address string) (host string, port uint16, err error) {
	host, portText, err := net.SplitHostPort(address)
	if err != nil {
		return "", 0, errors.New("an address is HOST:PORT, with an IPv6 host in [brackets]")
	}
	number, err := strconv.ParseUint(portText, 10, 16)
	if err != nil || number == 0 {
		return "", 0, fmt.Errorf("the port %q is not a number from 1 to 65535", portText)
	}
	// A listener's wildcard address means this machine.
	if ip, _ := netip.ParseAddr(host); host == "" || ip.IsUnspecified() {
		host = "127.0.0.1"
	}
	return host, uint16(number), nil
}

// resolve prefers IPv4, as the net package does.
func resolve(ctx context.Context, host string) (netip.Addr, error) {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.Unmap(), nil
	}
	ips, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return netip.Addr{}, err
	}
	for _, ip := range ips {
		if ip.Unmap().Is4() {
			return ip.Unmap(), nil
		}
	}
	return ips[0], nil
}

type noAnswerError struct{ cause error }

func (e noAnswerError) Unwrap() error { return e.cause }
func (noAnswerError) Error() string {
	return "no answer; check the address, that the server is running, and that its UDP port is open"
}

func explainDial(err error) error {
	if distrust, ok := errors.AsType[*trustError](err); ok {
		return distrust
	}
	if errors.Is(err, context.Canceled) {
		return err
	}
	closed := explain(err)
	if closed.Reason == transport.ReasonTimeout {
		return noAnswerError{err}
	}
	return closed
}
