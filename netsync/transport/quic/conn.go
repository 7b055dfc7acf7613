package quic

import (
	"errors"
	"math"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/hindsight/hindsight/internal/wire/gamepacket"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/internal/udp"
)

const (
	// protocolName changes whenever the framing does.
	protocolName       = "hindsight/1"
	packetBytes        = 1200 // fits every path, so there is nothing to discover
	receiveWindowBytes = 256 << 10
	handshakeSilence   = 5 * time.Second
	defaultIdleTimeout = 15 * time.Second
	closeLinger        = 2 * time.Second
	// Each end opens a stream for messages, and a server then opens its ack stream.
	clientStreams, serverStreams = 1, 2
)

func quicConfig(idleTimeout time.Duration, peerStreams int64) *quicgo.Config {
	return &quicgo.Config{
		EnableDatagrams:                true,
		HandshakeIdleTimeout:           handshakeSilence,
		MaxIdleTimeout:                 idleTimeout,
		KeepAlivePeriod:                time.Second,
		InitialPacketSize:              packetBytes,
		DisablePathMTUDiscovery:        true,
		MaxIncomingStreams:             -1,
		MaxIncomingUniStreams:          peerStreams,
		RequireStreamCreditRelease:     true,
		InitialStreamReceiveWindow:     receiveWindowBytes,
		MaxStreamReceiveWindow:         receiveWindowBytes,
		InitialConnectionReceiveWindow: receiveWindowBytes,
		MaxConnectionReceiveWindow:     receiveWindowBytes,
	}
}

// session is either end of a native connection.
type session struct {
	connQueues
	quic      *quicgo.Conn
	throttle  throttle
	listening *udp.Server // nil on a client
	dialled   *udp.Client // nil on a server

	lane   atomic.Pointer[gamepacket.Lane] // nil until both ends know its number
	detour detour
	number uint16
	source []byte
	packet [transport.MaxDatagramBytes + gamepacket.MaxOverheadBytes]byte
}

func newSession(conn *quicgo.Conn) *session {
	s := &session{quic: conn}
	s.open()
	return s
}

// run returns when the connection and all of its goroutines have ended.
func (s *session) run() {
	var workers sync.WaitGroup
	workers.Go(s.readDatagrams)
	workers.Go(func() {
		if messages, err := s.quic.AcceptUniStream(s.quic.Context()); err == nil {
			if s.listening == nil {
				workers.Go(s.drainAckStream)
			}
			s.readMessages(messages)
		}
	})

	var ackStream *quicgo.SendStream
	messages, err := s.quic.OpenUniStream()
	if _, forbidden := errors.AsType[*quicgo.StreamLimitReachedError](err); forbidden {
		s.Close(transport.ReasonProtocol, "the peer allows no message stream")
	} else if err != nil { // the connection has ended already, as a refused one may have
		s.end(explain(err))
	} else {
		workers.Go(func() { s.writeMessages(messages) })
		if s.listening != nil {
			ackStream = s.openAckStream()
		}
	}
	workers.Go(func() { s.writeDatagrams(ackStream) })

	s.await(s.quic.Context(), explain)
	closed := s.closed.Load()
	_ = s.quic.CloseWithError(quicgo.ApplicationErrorCode(closed.Reason), closed.Text)
	workers.Wait()
}

// RemoteAddr implements [transport.Conn].
func (s *session) RemoteAddr() string { return addrPort(s.quic.RemoteAddr()).String() }

func addrPort(address net.Addr) netip.AddrPort {
	a := address.(*net.UDPAddr).AddrPort()
	return netip.AddrPortFrom(a.Addr().Unmap(), a.Port())
}

// noApplicationProtocol is TLS alert 120 as a QUIC error code.
const noApplicationProtocol = 0x100 + 120

// explain turns the error that ended a QUIC connection into a player's terms.
func explain(err error) *transport.Closed {
	if e, ok := errors.AsType[*quicgo.ApplicationError](err); ok {
		return &transport.Closed{Reason: transport.Reason(min(e.ErrorCode, math.MaxUint8)), Text: e.ErrorMessage, Remote: e.Remote}
	}
	if e, ok := errors.AsType[*quicgo.TransportError](err); ok {
		switch e.ErrorCode {
		case quicgo.ConnectionRefused:
			const text = "it is busy, or has too many connections from your address"
			return &transport.Closed{Reason: transport.ReasonRefused, Text: text, Remote: e.Remote}
		case noApplicationProtocol:
			return &transport.Closed{Reason: transport.ReasonVersion, Text: "it does not speak " + protocolName, Remote: e.Remote}
		}
		return &transport.Closed{Reason: transport.ReasonProtocol, Text: e.Error(), Remote: e.Remote}
	}
	if _, ok := errors.AsType[*quicgo.StatelessResetError](err); ok {
		return &transport.Closed{Reason: transport.ReasonTimeout, Text: "the server has restarted or given up on it", Remote: true}
	}
	if e, ok := errors.AsType[net.Error](err); ok && e.Timeout() {
		return &transport.Closed{Reason: transport.ReasonTimeout}
	}
	return &transport.Closed{Reason: transport.ReasonProtocol, Text: err.Error()}
}
