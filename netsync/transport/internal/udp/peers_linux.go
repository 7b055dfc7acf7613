//go:build amd64 || arm64

package udp

import (
	"net"
	"net/netip"
	"sync"
	"time"
)

const (
	maxPeers = 16384
	// A QUIC packet to this server has a flag byte, a connection ID of four, a
	// packet number of at least one, and a tag of sixteen.
	packetOverheadBytes = 22
	// By then QUIC has dealt with what a hold kept back.
	batchLifetime = 50 * time.Millisecond
)

// peers remembers when each address's packets reached the kernel during the last
// hold. quic-go does not say which packet a datagram came in.
type peers struct {
	mutex   sync.Mutex
	known   map[netip.AddrPort]*peer
	batchAt time.Duration
	askedAt time.Duration // by Arrival
}

type peer struct {
	address     *net.UDPAddr // made once, and never changed
	batchAt     time.Duration
	next, count int
	packets     [6]arrival
}

type arrival struct {
	at        time.Duration
	roomBytes int
}

func (p *peers) beginBatch() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.batchAt = Now()
}

func (p *peers) record(from netip.AddrPort, now, waited time.Duration, bytes int) *net.UDPAddr {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	sender := p.known[from]
	if sender == nil {
		if p.known == nil || len(p.known) == maxPeers {
			p.known = map[netip.AddrPort]*peer{}
		}
		sender = &peer{address: net.UDPAddrFromAddrPort(from)}
		p.known[from] = sender
	}

	if sender.batchAt != p.batchAt {
		sender.batchAt = p.batchAt
		sender.next = 0
		sender.count = 0
	}

	if now-p.batchAt < batchLifetime && sender.count < len(sender.packets) {
		sender.packets[sender.count] = arrival{now - waited, bytes - packetOverheadBytes}
		sender.count++
	}
	return sender.address
}

// Arrival is when a datagram that QUIC has just delivered reached the machine:
// the time of the sender's first held packet that has room left for it. A
// datagram as short as an acknowledgement can get a neighbour's time.
func (s *Server) Arrival(from netip.AddrPort, payloadBytes int) time.Duration {
	p := &s.peers
	now := Now()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.askedAt = now

	sender := p.known[from]
	if sender == nil || now-sender.batchAt >= batchLifetime {
		return now
	}

	for i := sender.next; i < sender.count; i++ {
		if packet := &sender.packets[i]; packet.roomBytes > payloadBytes {
			packet.roomBytes -= payloadBytes + 1
			sender.next = i
			return packet.at
		}
	}
	return now
}

// LastArrival is when QUIC last delivered a datagram.
func (s *Server) LastArrival() time.Duration {
	s.peers.mutex.Lock()
	defer s.peers.mutex.Unlock()
	return s.peers.askedAt
}
