package udp

import (
	"net"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/hindsight/hindsight/netsync/transport"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// quicByte starts a QUIC packet with a short header.
const quicByte = 0x40

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestClientLosesAndDelaysRealPackets(t *testing.T) {
	const delay, sent, last = 20 * time.Millisecond, 200, 1
	for _, direction := range []string{"up", "down"} {
		peer := must(net.ListenPacket("udp", "127.0.0.1:0"))
		defer peer.Close()
		client := must(Dial(peer.LocalAddr().(*net.UDPAddr).AddrPort(), transport.Link{}))
		defer client.Close()
		bad := transport.Conditions{Delay: delay, Loss: 0.3}
		link := transport.Link{Up: bad, Seed: 3}
		from := net.PacketConn(client)
		to := peer
		if direction == "down" {
			link = transport.Link{Down: bad, Seed: 3}
			from = peer
			to = client
		}
		client.SetLink(link)
		start := time.Now()
		for i := range sent + 20 {
			must(from.WriteTo([]byte{quicByte | byte(i/sent)}, to.LocalAddr()))
		}
		received := 0
		for p := []byte{0}; ; received++ {
			if _, _, err := to.ReadFrom(p); err != nil || time.Since(start) < delay {
				t.Fatalf("%s: a packet came after %v: %v", direction, time.Since(start), err)
			}
			if p[0] == quicByte|last {
				break
			}
		}
		if received < 120 || received > 160 {
			t.Errorf("%s: %d of %d came through 30%% loss", direction, received, sent)
		}
	}
}
