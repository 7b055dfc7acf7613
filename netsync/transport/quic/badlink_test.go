package quic

import (
	"encoding/binary"
	"fmt"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/internal/udp"
)

// stream sends time-stamped snapshots down and 100-byte commands up, at 60 Hz.
// It returns the age on arrival of each datagram down, sorted, and their bytes.
func stream(client, server transport.Conn, duration time.Duration, bytesPerTick func() int) (ages []time.Duration, bytes int) {
	payload := make([]byte, transport.MaxDatagramBytes)
	ticker := time.NewTicker(time.Second / 60)
	defer ticker.Stop()
	for start := udp.Now(); udp.Now() < start+duration; <-ticker.C {
		binary.BigEndian.PutUint64(payload, uint64(udp.Now()))
		for left := bytesPerTick(); left >= 8; left -= len(payload) {
			server.SendDatagram(payload[:min(left, len(payload))])
		}
		client.SendDatagram(payload[:min(100, client.Budget(60))])
		for p, waited, ok := client.ReceiveDatagram(); ok; p, waited, ok = client.ReceiveDatagram() {
			if len(p) < 8 {
				continue // left over from awaitDatagram
			}
			ages = append(ages, udp.Now()-waited-time.Duration(binary.BigEndian.Uint64(p)))
			bytes += len(p)
		}
	}
	slices.Sort(ages)
	return ages, bytes
}

func TestAFiveSecondOutageIsSurvived(t *testing.T) {
	t.Parallel()
	client, server := listen(t, ListenConfig{}).join(t, transport.Link{})
	budget := func() int { return min(400, server.Budget(60)) }
	stream(client, server, 200*time.Millisecond, budget)
	client.SetLink(transport.Symmetric(transport.Conditions{Loss: 1}, 0))
	must(0, server.SendMessage([]byte("kept")))
	stream(client, server, 5*time.Second, budget)
	if got := server.Budget(60); got != transport.MinBudgetBytes {
		t.Errorf("the budget is %d during the outage", got)
	}
	client.SetLink(transport.Link{})
	if stale, _ := stream(client, server, 300*time.Millisecond, budget); len(stale) > 4 && stale[len(stale)-4] > time.Second {
		t.Errorf("stale datagrams piled up: %v", stale)
	}
	awaitDatagram(t, client, server, "up again")
	awaitDatagram(t, server, client, "down again")
	eventually(t, "the message arrives", func() bool { p, _ := client.ReceiveMessage(); return string(p) == "kept" })
}

func TestALongOutageTimesOutAtBothEnds(t *testing.T) {
	t.Parallel()
	client, server := listen(t, ListenConfig{IdleTimeout: time.Second}).join(t, transport.Link{})
	client.SetLink(transport.Symmetric(transport.Conditions{Loss: 1}, 0))
	for range 10_000 { // far more than quic-go would queue without blocking
		server.SendDatagram(make([]byte, 1000))
	}
	for _, conn := range []transport.Conn{server, client} {
		if got := awaitClosed(t, conn); got.Reason != transport.ReasonTimeout {
			t.Errorf("got %+v", got)
		}
	}
}

func TestTheBudgetShrinksOnALossyLink(t *testing.T) {
	t.Parallel()
	client, server := listen(t, ListenConfig{}).join(t, transport.Link{})
	awaitDatagram(t, server, client, "clean")
	if got := server.Budget(60); got < transport.MaxDatagramBytes {
		t.Errorf("the budget on a clean link is %d", got)
	}
	client.SetLink(transport.Symmetric(transport.Conditions{Delay: 75 * time.Millisecond, Loss: 0.2}, 1))
	eventually(t, "the budget shrinks", func() bool {
		stream(client, server, 100*time.Millisecond, func() int { return server.Budget(60) })
		return server.Budget(60) < 600 && server.Budget(60) > transport.MinBudgetBytes
	})
}

// relay is a NAT for one client. rebind moves it to a new port and closes the old. pass decides what becomes
// of each packet.
func relay(t *testing.T, server net.Addr, pass func(p []byte, up bool, send func([]byte))) (address string, rebind func()) {
	inside := must(net.ListenPacket("udp", "127.0.0.1:0"))
	var outside atomic.Pointer[net.UDPConn]
	var client atomic.Pointer[net.UDPAddr]
	var running sync.WaitGroup
	forward := func(from net.PacketConn, send func([]byte, net.Addr)) {
		running.Go(func() {
			p := make([]byte, 1500)
			for n, sender, err := from.ReadFrom(p); err == nil; n, sender, err = from.ReadFrom(p) {
				send(p[:n], sender)
			}
		})
	}
	rebind = func() {
		next := must(net.ListenPacket("udp", "127.0.0.1:0")).(*net.UDPConn)
		if old := outside.Swap(next); old != nil {
			old.Close()
		}
		forward(next, func(p []byte, _ net.Addr) {
			pass(p, false, func(p []byte) { _, _ = inside.WriteTo(p, client.Load()) })
		})
	}
	rebind()
	forward(inside, func(p []byte, sender net.Addr) {
		client.Store(sender.(*net.UDPAddr))
		pass(p, true, func(p []byte) { _, _ = outside.Load().WriteTo(p, server) })
	})
	t.Cleanup(func() { inside.Close(); outside.Load().Close(); running.Wait() })
	return inside.LocalAddr().String(), rebind
}

func TestAChangeOfAddressIsSurvived(t *testing.T) {
	t.Parallel()
	s := listen(t, ListenConfig{})
	address, rebind := relay(t, s.Addr(), func(p []byte, _ bool, send func([]byte)) { send(p) })
	client, server := must(s.dial(t, address, transport.Link{})), s.accept(t)
	for i := range 3 {
		awaitLane(t, client, server, true)
		before := server.RemoteAddr()
		rebind()
		awaitDatagram(t, client, server, fmt.Sprint("up ", i))
		awaitDatagram(t, server, client, fmt.Sprint("down ", i))
		if server.RemoteAddr() == before {
			t.Errorf("the address is still %s", before)
		}
		awaitByLane(t, server.(*session), client, "by the lane")
	}
}

// BenchmarkAddedLatency measures how much later than the link's own delay
// datagrams arrive, when the server wants to send 1,100 bytes a tick.
func BenchmarkAddedLatency(b *testing.B) {
	const duration = 12 * time.Second
	for _, link := range []transport.Link{transport.Symmetric(transport.Conditions{Delay: 75 * time.Millisecond, Loss: 0.05}, 1), transport.Symmetric(transport.Conditions{Delay: 150 * time.Millisecond, Loss: 0.2}, 1)} {
		for _, policy := range []string{"budget", "full"} {
			b.Run(fmt.Sprintf("%v,%v,%s", 2*link.Up.Delay, link.Up.Loss, policy), func(b *testing.B) {
				client, server := listen(b, ListenConfig{}).join(b, transport.Link{})
				client.SetLink(link)
				for b.Loop() {
					ages, bytes := stream(client, server, duration, func() int {
						if policy == "full" {
							return transport.MaxDatagramBytes
						}
						return min(transport.MaxDatagramBytes, server.Budget(60))
					})
					b.ReportMetric(1000*(ages[len(ages)/2]-link.Down.Delay).Seconds(), "p50-ms")
					b.ReportMetric(1000*(ages[len(ages)*99/100]-link.Down.Delay).Seconds(), "p99-ms")
					b.ReportMetric(float64(len(ages))/duration.Seconds(), "datagrams/s")
					b.ReportMetric(float64(bytes/len(ages)), "B/datagram")
				}
			})
		}
	}
}

// BenchmarkOutageRecovery measures how long after a five-second outage datagrams
// flow both ways again.
func BenchmarkOutageRecovery(b *testing.B) {
	for _, loss := range []float64{0, 0.05, 0.2} {
		b.Run(fmt.Sprint("150ms,", loss), func(b *testing.B) {
			link := transport.Symmetric(transport.Conditions{Delay: 75 * time.Millisecond, Loss: loss}, 1)
			client, server := listen(b, ListenConfig{}).join(b, link)
			budget := func() int { return min(400, server.Budget(60)) }
			for b.Loop() {
				stream(client, server, 4*time.Second, budget)
				client.SetLink(transport.Symmetric(transport.Conditions{Loss: 1}, 0))
				stream(client, server, 5*time.Second, budget)
				client.SetLink(link)
				start := time.Now()
				awaitDatagram(b, client, server, "up")
				awaitDatagram(b, server, client, "down")
				b.ReportMetric(time.Since(start).Seconds(), "recovery-s")
			}
		})
	}
}
