package quic

import (
	"context"
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/internal/udp"
)

const (
	maxDatagramsIn  = 128
	maxDatagramsOut = 32
)

// SendDatagram implements [transport.Conn].
func (s *session) SendDatagram(p []byte) {
	if len(p) > transport.MaxDatagramBytes || s.closed.Load() != nil {
		return
	}

	now := udp.Now()
	if s.sendByLane(now, p) {
		return
	}
	if s.throttle.admit(now, s.quic.ConnectionStats(), len(p)) {
		s.datagramsOut.displace(now, p, maxDatagramsOut)
		s.datagramsOut.wake()
	}
}

// Budget implements [transport.Conn]. It falls as delay rises and under heavy loss. While datagrams go by QUIC, it
// follows the congestion window.
func (s *session) Budget(sendsPerSecond int) int {
	if lane := s.lane.Load(); lane != nil && !s.detour.taken {
		if bytes, open := lane.Budget(udp.Now(), sendsPerSecond, transport.MinBudgetBytes, maxBudgetBytes); open {
			return bytes
		}
	}
	return s.throttle.budget(udp.Now(), s.quic.ConnectionStats(), sendsPerSecond)
}

// ReceiveDatagram implements [transport.Conn].
func (s *session) ReceiveDatagram() (p []byte, waited time.Duration, ok bool) {
	p, waited, ok = s.connQueues.ReceiveDatagram()
	if !ok {
		s.probe(udp.Now())
	}
	return p, waited, ok
}

func (s *session) readDatagrams() {
	for {
		data, err := s.quic.ReceiveDatagram(context.Background())
		if err != nil {
			return
		}
		if len(data) <= transport.MaxDatagramBytes {
			s.datagramsIn.displace(s.arrival(len(data)), data, maxDatagramsIn)
		}
	}
}

func (s *session) arrival(bytes int) time.Duration {
	if s.listening == nil {
		return udp.Now()
	}
	return s.listening.Arrival(addrPort(s.quic.RemoteAddr()), bytes)
}

func (s *session) writeDatagrams(ackStream *quicgo.SendStream) {
	for s.datagramsOut.wait(s.closing) {
		piggybackAck(ackStream)
		for packet, ok := s.datagramsOut.take(); ok; packet, ok = s.datagramsOut.take() {
			// An error is the end of the connection, which run reports, or a
			// peer that takes no datagram of this size.
			_ = s.quic.SendDatagram(packet.Data)
		}
	}
}
