//go:build amd64 || arm64

package udp

import (
	"bytes"
	"net"
	"testing"
	"time"

	"golang.org/x/net/ipv4"
)

// quicByte starts a QUIC packet with a short header.
const quicByte = 0x40

func batch() []ipv4.Message {
	messages := make([]ipv4.Message, maxBatch)
	for i := range messages {
		messages[i].Buffers = [][]byte{make([]byte, 1500)}
	}
	return messages
}

func TestHeldPacketsKeepTheirTimeOfArrival(t *testing.T) {
	for _, address := range []string{"127.0.0.1:0", "[::1]:0"} {
		t.Run(address, func(t *testing.T) {
			server, err := Listen(address, 1200, nil)
			if err != nil {
				t.Skipf("no such loopback: %v", err)
			}
			defer server.Close()
			client := must(net.Dial("udp", server.LocalAddr().String()))
			defer client.Close()
			time.Sleep(100 * time.Millisecond) // the kernel turns stamping on in the background

			var sentBetween [4]time.Duration
			for i, size := range []int{30, 130, 130} { // an acknowledgement and two datagrams
				sentBetween[i] = Now()
				time.Sleep(2 * time.Millisecond)
				must(client.Write(bytes.Repeat([]byte{quicByte}, size)))
				time.Sleep(2 * time.Millisecond)
			}
			sentBetween[3] = Now()
			until := Now() + 200*time.Millisecond
			server.Hold(0, until)
			messages := batch()
			if n := must(server.ReadBatch(messages, 0)); n != 3 || Now() < until {
				t.Fatalf("read %d packets, %v before the hold ended", n, until-Now())
			}
			from := messages[0].Addr.(*net.UDPAddr)
			for i := 1; i < 3; i++ {
				if at := server.Arrival(from.AddrPort(), 100); at < sentBetween[i] || at > sentBetween[i+1] {
					t.Errorf("packet %d arrived at %v, but was sent between %v", i, at, sentBetween[i:i+2])
				}
			}
			must(server.WriteTo([]byte("reply"), from))
			if n := must(client.Read(make([]byte, 10))); n != len("reply") {
				t.Errorf("the reply has %d bytes", n)
			}
		})
	}
}

func TestAFloodIsNotHeld(t *testing.T) {
	server := must(Listen("127.0.0.1:0", 1200, nil))
	defer server.Close()
	must(0, server.SetReadBuffer(16<<10))
	client := must(net.Dial("udp", server.LocalAddr().String()))
	defer client.Close()
	for range 20 {
		must(client.Write(bytes.Repeat([]byte{quicByte}, 1200)))
		must(server.ReadBatch(batch(), 0))
	}
	if server.Hold(0, time.Hour); server.holdUntil.Load() != 0 {
		t.Error("traffic that would overflow the buffer was held")
	}
	if server.Hold(0, time.Hour); server.holdUntil.Load() == 0 {
		t.Error("holding did not resume after the flood")
	}
}
