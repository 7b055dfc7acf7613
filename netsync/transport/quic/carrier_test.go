package quic

import (
	"testing"

	"github.com/hindsight/hindsight/internal/wire/gamepacket"
	"github.com/hindsight/hindsight/netsync/transport"
)

func TestAcknowledgementsRideWithAServersDatagrams(t *testing.T) {
	s := listen(t, ListenConfig{})
	address, _ := relay(t, s.Addr(), func(p []byte, _ bool, send func([]byte)) {
		if !gamepacket.Is(p) {
			send(p)
		}
	})
	client, server := must(s.dial(t, address, transport.Link{})), s.accept(t)
	pass := func(from, to transport.Conn) {
		from.SendDatagram(make([]byte, 100))
		eventually(t, "a datagram arrives", func() bool { _, _, ok := to.ReceiveDatagram(); return ok })
	}
	const exchanges = 200
	before := s.Stats().PacketsSent
	for range exchanges {
		pass(client, server)
		pass(server, client)
	}
	if packets := s.Stats().PacketsSent - before; packets > exchanges*5/4 {
		t.Errorf("%d datagrams took %d packets; with bare acknowledgements they take half as many again", exchanges, packets)
	}
}
