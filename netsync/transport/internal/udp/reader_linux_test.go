//go:build amd64 || arm64

package udp

import (
	"bytes"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/net/ipv4"
)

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
	server.Hold(0, time.Hour)
	if server.holdUntil.Load() != 0 {
		t.Error("traffic that would overflow the buffer was held")
	}
	server.Hold(0, time.Hour)
	if server.holdUntil.Load() == 0 {
		t.Error("holding did not resume after the flood")
	}
}

func TestCollectDeliversHeldGamePacketsAndKeepsQUICs(t *testing.T) {
	const sent = maxBatch + 10
	var delivered atomic.Int64
	server := must(Listen("127.0.0.1:0", 1200, func(time.Duration, []byte) { delivered.Add(1) }))
	defer server.Close()
	client := must(net.Dial("udp", server.LocalAddr().String()))
	defer client.Close()
	server.Hold(0, Now()+500*time.Millisecond)
	read := make(chan int)
	messages := batch()
	go func() { read <- must(server.ReadBatch(messages, 0)) }()
	for asleep := false; !asleep; time.Sleep(time.Millisecond) {
		server.reader.mutex.Lock()
		asleep = server.asleep
		server.reader.mutex.Unlock()
	}

	must(client.Write([]byte{quicByte, 7}))
	for range sent {
		must(client.Write([]byte{0}))
	}
	server.Collect()
	if delivered.Load() != sent {
		t.Errorf("%d of %d game packets were collected", delivered.Load(), sent)
	}
	if n := <-read; n != 1 || !bytes.Equal(messages[0].Buffers[0][:messages[0].N], []byte{quicByte, 7}) {
		t.Errorf("QUIC was given %d packets", n)
	}
}

func TestABatchGoesOnPastARefusedPacket(t *testing.T) {
	const sent = maxBatch + 10
	server := must(Listen("127.0.0.1:0", 1200, nil))
	defer server.Close()
	client := must(net.ListenPacket("udp", "127.0.0.1:0"))
	defer client.Close()
	must(0, client.SetReadDeadline(time.Now().Add(10*time.Second)))
	to := client.LocalAddr().(*net.UDPAddr)
	source := net.IPv4(127, 0, 0, 2)
	server.Gather()
	for i := range byte(sent) {
		server.Send([]byte{i}, Source(source), to)
		if i == 3 {
			server.Send([]byte{i}, nil, &net.UDPAddr{IP: to.IP}) // there is no port 0
		}
	}
	server.Flush()
	for i := range byte(sent) {
		p := make([]byte, 2)
		if n, from, err := client.ReadFrom(p); err != nil || n != 1 || p[0] != i || !from.(*net.UDPAddr).IP.Equal(source) {
			t.Fatalf("packet %d is %v from %v: %v", i, p, from, err)
		}
	}
	if total, packets := server.Sent.Load(); total != sent || packets != sent {
		t.Errorf("counted %d bytes in %d packets", total, packets)
	}
}
