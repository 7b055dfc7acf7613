//go:build !linux || !(amd64 || arm64)

package udp

import (
	"net"
	"net/netip"
	"time"

	"golang.org/x/net/ipv4"

	"github.com/hindsight/hindsight/internal/wire/gamepacket"
)

// socket is the standard library's.
type socket struct {
	*net.UDPConn
	batches *ipv4.PacketConn
}

func (s *Server) open(conn *net.UDPConn) error {
	s.socket = socket{conn, ipv4.NewPacketConn(conn)}
	return nil
}

// ReadBatch is how quic-go reads on Unix.
func (s *Server) ReadBatch(messages []ipv4.Message, flags int) (int, error) {
	n, err := s.batches.ReadBatch(messages, flags)
	for i := range n {
		message := &messages[i]
		s.Received.add(message.N, 1)
		if packet := message.Buffers[0][:message.N]; gamepacket.Is(packet) {
			s.game(Now(), packet)
			message.N = 0 // which quic-go skips
		}
	}
	return n, err
}

// WriteMsgUDP is how quic-go writes on Unix.
func (s *Server) WriteMsgUDP(p, control []byte, to *net.UDPAddr) (n, controlBytes int, err error) {
	_, _, err = s.UDPConn.WriteMsgUDP(p, control, to)
	n, err = s.sent(len(p), err)
	return n, len(control), err
}

// ReadFrom is how quic-go reads elsewhere.
func (s *Server) ReadFrom(p []byte) (int, net.Addr, error) {
	for {
		n, from, err := s.UDPConn.ReadFrom(p)
		if err != nil {
			return n, from, err
		}
		s.Received.add(n, 1)
		if !gamepacket.Is(p[:n]) {
			return n, from, nil
		}
		s.game(Now(), p[:n])
	}
}

// Send sends a game packet, with a control message from Source.
func (s *Server) Send(p, source []byte, to *net.UDPAddr) { _, _, _ = s.WriteMsgUDP(p, source, to) }

// Collect does nothing here, since nothing is held.
func (*Server) Collect() {}

// Gather does nothing here: each packet takes a system call.
func (*Server) Gather() {}

// Flush does nothing here.
func (*Server) Flush() {}

// WriteTo is how quic-go writes elsewhere.
func (s *Server) WriteTo(p []byte, to net.Addr) (int, error) {
	_, err := s.UDPConn.WriteTo(p, to)
	return s.sent(len(p), err)
}

// Hold does nothing here: a held packet's time of arrival would be unknown.
func (*Server) Hold(from, until time.Duration) {}

// Arrival is now, since nothing is held.
func (*Server) Arrival(from netip.AddrPort, payloadBytes int) time.Duration { return Now() }

// LastArrival is of no use where nothing is held.
func (*Server) LastArrival() time.Duration { return 0 }
