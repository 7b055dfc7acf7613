package quic

import (
	"fmt"
	"net"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hindsight/hindsight/internal/wire/gamepacket"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/internal/udp"
)

func laneIsOpen(s *session) (open bool) {
	if lane := s.lane.Load(); lane != nil {
		_, open = lane.Budget(udp.Now(), 1, 0, 0)
	}
	return open
}

// awaitLane polls both ends, as a game does, until their lane is open or shut.
func awaitLane(t *testing.T, client *Conn, server transport.Conn, open bool) {
	t.Helper()
	eventually(t, "the lane opens or shuts", func() bool {
		client.ReceiveDatagram()
		server.ReceiveDatagram()
		return laneIsOpen(client.session) == open && laneIsOpen(server.(*session)) == open
	})
}

// awaitByLane sends until a datagram gets through without QUIC.
func awaitByLane(t *testing.T, from *session, to transport.Conn, text string) {
	t.Helper()
	eventually(t, text+" arrives by the lane", func() bool {
		from.ReceiveDatagram()
		from.sendByLane(udp.Now(), []byte(text))
		p, _, _ := to.ReceiveDatagram()
		return string(p) == text
	})
}

func TestDatagramsFallBackToQUICWhileGamePacketsAreDropped(t *testing.T) {
	t.Parallel()
	s := listen(t, ListenConfig{})
	var dropUp, dropDown atomic.Bool
	dropUp.Store(true)
	address, _ := relay(t, s.Addr(), func(p []byte, up bool, send func([]byte)) {
		if !gamepacket.Is(p) || up && !dropUp.Load() || !up && !dropDown.Load() {
			send(p)
		}
	})
	client, server := must(s.dial(t, address, transport.Link{})), s.accept(t)
	for i, drop := range []*atomic.Bool{&dropUp, &dropDown, &dropUp} { // from the start, and then in play
		drop.Store(true)
		awaitDatagram(t, client, server, fmt.Sprint("up ", i))
		awaitDatagram(t, server, client, fmt.Sprint("down ", i))
		awaitLane(t, client, server, false)
		drop.Store(false)
		awaitByLane(t, client.session, server, "up")
		awaitByLane(t, server.(*session), client, "down")
	}
}

func TestEachDatagramArrivesOnceAmongDamagedCopies(t *testing.T) {
	t.Parallel()
	s := listen(t, ListenConfig{})
	address, _ := relay(t, s.Addr(), func(p []byte, _ bool, send func([]byte)) {
		if gamepacket.Is(p) {
			changed := slices.Clone(p)
			changed[len(p)-17] ^= 1
			for _, bad := range [][]byte{changed, p[:len(p)-1], p[:3], p} {
				send(bad)
			}
		}
		send(p)
	})
	client, server := must(s.dial(t, address, transport.Link{})), s.accept(t)
	awaitLane(t, client, server, true)
	for _, ends := range [][2]transport.Conn{{client, server}, {server, client}} {
		for i := range byte(20) {
			ends[0].ReceiveDatagram()
			ends[0].SendDatagram([]byte{i})
			var got []byte
			eventually(t, "a datagram arrives", func() (ok bool) { got, _, ok = ends[1].ReceiveDatagram(); return ok })
			if !slices.Equal(got, []byte{i}) {
				t.Fatalf("got %v for %d", got, i)
			}
		}
	}
}

func TestGamePacketsGoOnlyToTheAddressThatQUICValidated(t *testing.T) {
	t.Parallel()
	s := listen(t, ListenConfig{})
	elsewhere := must(net.ListenPacket("udp", "127.0.0.1:0"))
	defer elsewhere.Close()
	address, _ := relay(t, s.Addr(), func(p []byte, up bool, send func([]byte)) {
		if up && gamepacket.Is(p) {
			_, _ = elsewhere.WriteTo(p, s.Addr())
		} else {
			send(p)
		}
	})
	client, server := must(s.dial(t, address, transport.Link{})), s.accept(t)
	before := server.RemoteAddr()
	awaitByLane(t, client.session, server, "up")
	awaitByLane(t, server.(*session), client, "down")
	must(0, elsewhere.SetReadDeadline(time.Now().Add(50*time.Millisecond)))
	if _, _, err := elsewhere.ReadFrom(make([]byte, 1500)); err == nil || server.RemoteAddr() != before {
		t.Error("the server answered an address that nothing had validated")
	}
}

func TestConnectionNumbersAreFreeAndDoNotCountUp(t *testing.T) {
	const connections = 1000
	l := lanes{sessions: map[uint16]*session{}}
	taken := &session{}
	inOrder := 0
	for range connections {
		number := l.freeNumber()
		if number == 0 || l.sessions[number] != nil {
			t.Fatalf("%d is not free", number)
		}
		if l.sessions[number-1] != nil {
			inOrder++
		}
		l.sessions[number] = taken
	}
	if inOrder > connections/10 {
		t.Errorf("%d numbers follow another", inOrder)
	}
}

func TestATicksDatagramsLeaveWhenItEnds(t *testing.T) {
	t.Parallel()
	s := listen(t, ListenConfig{})
	client, server := s.join(t, transport.Link{})
	awaitLane(t, client, server, true)
	s.BeginTick()
	server.SendDatagram([]byte("gathered"))
	time.Sleep(20 * time.Millisecond)
	_, _, early := client.ReceiveDatagram()
	if early && runtime.GOOS == "linux" {
		t.Fatal("the datagram did not wait")
	}
	s.EndTick()
	if !early {
		eventually(t, "it arrives", func() bool { p, _, _ := client.ReceiveDatagram(); return string(p) == "gathered" })
	}
}

// The bulk flow is QUIC's own stream, under Reno. The game always has more to send than its budget.
func TestABulkFlowKeepsAThirdOfABottleneck(t *testing.T) {
	t.Parallel()
	const rate, warmUp, span = 125_000, 3 * time.Second, 4 * time.Second
	var trials sync.WaitGroup
	defer trials.Wait()
	for _, queue := range []time.Duration{40 * time.Millisecond, 300 * time.Millisecond} {
		link := transport.Symmetric(transport.Conditions{Delay: 20 * time.Millisecond, BytesPerSecond: rate, Queue: queue}, 1)
		client, server := listen(t, ListenConfig{}).join(t, link)
		awaitLane(t, client, server, true)
		trials.Go(func() {
			bulkBytes := 0
			chunk := make([]byte, 1000)
			both := func() int {
				for server.SendMessage(chunk) == nil {
				}
				for p, ok := client.ReceiveMessage(); ok; p, ok = client.ReceiveMessage() {
					bulkBytes += len(p)
				}
				for _, _, more := server.ReceiveDatagram(); more; {
					_, _, more = server.ReceiveDatagram()
				}
				return server.Budget(60)
			}
			stream(client, server, warmUp, both)
			bulkBytes = 0
			_, gameBytes := stream(client, server, span, both)
			bulk := float64(bulkBytes) / rate / span.Seconds()
			game := float64(gameBytes) / rate / span.Seconds()
			t.Logf("with a queue of %v the bulk flow has %.2f of the link, and the game %.2f", queue, bulk, game)
			if bulk < 1.0/3 || game < 0.02 {
				t.Error("the link is not shared")
			}
		})
	}
}
