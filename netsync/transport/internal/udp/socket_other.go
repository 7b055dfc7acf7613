//go:build !linux || !(amd64 || arm64)

package udp

import (
	"net"
	"net/netip"
	"time"

	"golang.org/x/net/ipv4"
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
		s.Received.add(messages[i].N, 1)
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
	n, from, err := s.UDPConn.ReadFrom(p)
	if err == nil {
		s.Received.add(n, 1)
	}
	return n, from, err
}

// WriteTo is how quic-go writes elsewhere.
func (s *Server) WriteTo(p []byte, to net.Addr) (int, error) {
	_, err := s.UDPConn.WriteTo(p, to)
	return s.sent(len(p), err)
}

// Hold does nothing here: a held packet's time of arrival would be unknown.
func (*Server) Hold(from, until time.Duration) {}

// Arrival is now, since nothing is held.
func (*Server) Arrival(from netip.AddrPort, payloadBytes int) time.Duration { return Now() }
