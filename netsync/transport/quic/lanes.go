package quic

import (
	"math"
	"math/rand/v2"
	"net"
	"sync"
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/hindsight/hindsight/internal/wire/gamepacket"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/internal/udp"
)

// lanes finds a listener's session by the number in a game packet.
type lanes struct {
	mutex    sync.RWMutex
	sessions map[uint16]*session
}

// add gives a session a lane and returns its number, or zero if there is none to give.
func (l *lanes) add(s *session) uint16 {
	secret, err := exportSecret(s.quic)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if err != nil || len(l.sessions) == math.MaxUint16 {
		return 0
	}

	number := l.freeNumber()
	s.lane.Store(gamepacket.NewServerLane(secret))
	l.sessions[number] = s
	return number
}

// freeNumber starts from a random one, so that a player's own number tells nothing of the others. One must be free.
func (l *lanes) freeNumber() uint16 {
	number := uint16(rand.Uint32())
	for number == 0 || l.sessions[number] != nil {
		number++
	}
	return number
}

func (l *lanes) remove(number uint16) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	delete(l.sessions, number)
}

func (l *lanes) receive(at time.Duration, packet []byte) {
	l.mutex.RLock()
	s := l.sessions[gamepacket.Number(packet)]
	l.mutex.RUnlock()
	if s != nil {
		s.receivePacket(at, packet)
	}
}

func exportSecret(conn *quicgo.Conn) ([]byte, error) {
	state := conn.ConnectionState().TLS
	return state.ExportKeyingMaterial(gamepacket.ExporterLabel, nil, gamepacket.SecretBytes)
}

// joinLane is a client's answer to the number that its server gave it.
func (s *session) joinLane(number uint16) {
	if secret, err := exportSecret(s.quic); err == nil && number != 0 {
		s.lane.Store(gamepacket.NewClientLane(secret, number))
		s.dialled.Receive(s.receivePacket)
	}
}

func (s *session) receivePacket(at time.Duration, packet []byte) {
	if datagram, ok := s.lane.Load().Open(at, packet); ok && len(datagram) <= transport.MaxDatagramBytes {
		s.datagramsIn.displace(at, datagram, maxDatagramsIn)
	}
}

// sendByLane reports false if the datagram must go by QUIC.
func (s *session) sendByLane(now time.Duration, datagram []byte) bool {
	lane := s.lane.Load()
	if lane == nil {
		return false
	}
	if now >= s.detour.reviewAt {
		s.detour.review(now, lane.LastingLoss(), s.quic.ConnectionStats())
	}

	var packet []byte
	mayHaveMoved := s.listening == nil && lane.Overdue(now)
	if !s.detour.taken && !mayHaveMoved {
		packet = lane.Seal(now, s.packet[:], datagram)
	}
	if packet == nil {
		s.probe(now)
		return false
	}
	s.sendPacket(packet)
	return true
}

func (s *session) probe(now time.Duration) {
	if lane := s.lane.Load(); lane != nil && s.closed.Load() == nil {
		if packet := lane.Probe(now, s.packet[:]); packet != nil {
			s.sendPacket(packet)
		}
	}
}

// sendPacket sends only to the address that QUIC has validated, wherever the peer's packets come from.
func (s *session) sendPacket(packet []byte) {
	if s.listening == nil {
		_, _ = s.dialled.WriteTo(packet, nil) // it never fails
		return
	}
	s.listening.Send(packet, s.source, s.quic.RemoteAddr().(*net.UDPAddr))
}

// BeginTick and EndTick go around a server's tick. They are optional, and on Linux save much CPU: BeginTick reads in
// batches what [Listener.ExpectTick] has kept waiting, and datagrams sent before EndTick leave together.
func (l *Listener) BeginTick() {
	l.collects.Store(true)
	l.socket.Collect()
	l.socket.Gather()
}

// EndTick sends the datagrams that have waited since [Listener.BeginTick].
func (l *Listener) EndTick() { l.socket.Flush() }

func sourceOf(conn *quicgo.Conn, socket *udp.Server) []byte {
	if !socket.LocalAddr().(*net.UDPAddr).IP.IsUnspecified() {
		return nil
	}
	return udp.Source(conn.LocalAddr().(*net.UDPAddr).IP)
}
