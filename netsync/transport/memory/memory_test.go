package memory_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/netsync/transport/memory"
)

const tick = time.Second / 60

var (
	bad    = transport.Symmetric(transport.Conditions{Delay: 75 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.2, Burst: 3}, 7)
	outage = transport.Symmetric(transport.Conditions{Loss: 1}, 0)
)

func Example() {
	network := memory.NewNetwork()
	client := network.Dial(transport.Symmetric(transport.Conditions{Delay: 50 * time.Millisecond}, 1))
	server, _ := network.Accept()

	client.SendDatagram([]byte("hello"))
	network.SetTime(60 * time.Millisecond)
	p, waited, _ := server.ReceiveDatagram()
	fmt.Println(string(p), waited)
	// Output: hello 10ms
}

func connect(link transport.Link) (*memory.Network, *memory.Conn, transport.Conn) {
	network := memory.NewNetwork()
	client := network.Dial(link)
	server, _ := network.Accept()
	return network, client, server
}

func wantClosed(t *testing.T, conn transport.Conn, want transport.Closed) {
	t.Helper()
	if got, ok := errors.AsType[*transport.Closed](conn.Err()); !ok || *got != want {
		t.Errorf("got %#v, want %#v", conn.Err(), want)
	}
}

func TestASeedRepeats(t *testing.T) {
	arrivals := func(seed uint64) (times []time.Duration) {
		link := bad
		link.Seed = seed
		network, client, server := connect(link)
		for now := time.Duration(0); now < 5*time.Second; now += tick {
			network.SetTime(now)
			client.SendDatagram(nil)
			for _, waited, ok := server.ReceiveDatagram(); ok; _, waited, ok = server.ReceiveDatagram() {
				times = append(times, now-waited)
			}
		}
		return times
	}
	if first := arrivals(1); !slices.IsSorted(first) || !slices.Equal(first, arrivals(1)) || slices.Equal(first, arrivals(2)) {
		t.Error("arrivals must be in order of time, and follow from the seed")
	}
}

func TestMessagesOutlastLossAndAnOutageAndPrecedeTheClose(t *testing.T) {
	network, client, server := connect(bad)
	for i := range 200 {
		if i == 100 {
			client.SetLink(outage)
		}
		if err := server.SendMessage([]byte{byte(i)}); err != nil {
			t.Fatal(err)
		}
	}
	server.Close(transport.ReasonKicked, "idle")
	received := 0
	for now := time.Duration(0); client.Err() == nil && now < time.Minute; now += tick {
		network.SetTime(now)
		if now == 300*tick {
			if received != 100 {
				t.Errorf("%d messages came before the outage ended", received)
			}
			client.SetLink(bad)
		}
		for p, ok := client.ReceiveMessage(); ok; p, ok = client.ReceiveMessage() {
			if int(p[0]) != received {
				t.Fatalf("message %d came in place of %d", p[0], received)
			}
			received++
		}
	}
	if received != 200 {
		t.Errorf("%d messages came", received)
	}
	wantClosed(t, client, transport.Closed{Reason: transport.ReasonKicked, Text: "idle", Remote: true})
	wantClosed(t, server, transport.Closed{Reason: transport.ReasonKicked, Text: "idle"})
}

func TestALongOutageTimesOut(t *testing.T) {
	network, client, server := connect(outage)
	network.SetTime(14 * time.Second)
	if err := client.Err(); err != nil {
		t.Fatal(err)
	}
	network.SetTime(16 * time.Second)
	client.SetLink(bad)
	wantClosed(t, client, transport.Closed{Reason: transport.ReasonTimeout})
	wantClosed(t, server, transport.Closed{Reason: transport.ReasonTimeout})
}

func TestShutdown(t *testing.T) {
	network, client, server := connect(bad)
	network.Close()
	network.SetTime(10 * time.Second)
	wantClosed(t, client, transport.Closed{Reason: transport.ReasonShutdown, Remote: true})
	wantClosed(t, server, transport.Closed{Reason: transport.ReasonShutdown})
	wantClosed(t, network.Dial(bad), transport.Closed{Reason: transport.ReasonShutdown, Remote: true})
}

func TestTheBudgetFitsAndTheExcessIsDropped(t *testing.T) {
	const rate, seconds = 12_000, 20
	for _, factor := range []int{1, 3} {
		network, client, server := connect(transport.Link{Down: transport.Conditions{BytesPerSecond: rate}})
		received := 0
		for i := range 60 * seconds {
			network.SetTime(time.Duration(i) * tick)
			server.SendDatagram(make([]byte, factor*server.Budget(60)))
			p, _, _ := client.ReceiveDatagram()
			received += len(p)
		}
		if received < rate*seconds || received > rate*seconds+rate/4 {
			t.Errorf("%d bytes came at %d times the budget", received, factor)
		}
	}
}

func TestQueuesAreBounded(t *testing.T) {
	_, client, server := connect(transport.Link{})
	taken := 0
	for i := range 5000 {
		client.SendDatagram(fmt.Append(nil, i))
		if err := client.SendMessage(make([]byte, 1024)); err == nil {
			taken++
		} else if !errors.Is(err, transport.ErrBacklog) {
			t.Fatal(err)
		}
	}
	if p, _, _ := server.ReceiveDatagram(); string(p) != "3976" || taken != 256 {
		t.Errorf("the oldest datagram is %s, and %d messages were taken", p, taken)
	}
	server.ReceiveMessage()
	if err := client.SendMessage(make([]byte, 1024)); err != nil {
		t.Errorf("after a read: %v", err)
	}
}

// busyNetwork returns one tick of traffic among so many clients, warmed up.
func busyNetwork(clients int) (step func()) {
	network := memory.NewNetwork()
	var conns []transport.Conn
	for range clients {
		client := network.Dial(bad)
		server, _ := network.Accept()
		conns = append(conns, client, server)
	}
	now := time.Duration(0)
	payload := make([]byte, 200)
	step = func() {
		now += tick
		network.SetTime(now)
		for _, conn := range conns {
			conn.SendDatagram(payload)
			for ok := true; ok; {
				_, _, ok = conn.ReceiveDatagram()
			}
		}
	}
	for range 1000 {
		step()
	}
	return step
}

func TestSteadyTrafficAllocatesNothing(t *testing.T) {
	if allocations := testing.AllocsPerRun(1000, busyNetwork(4)); allocations != 0 {
		t.Errorf("%v allocations a tick", allocations)
	}
}

func BenchmarkTickOf1000Clients(b *testing.B) {
	step := busyNetwork(1000)
	b.ReportAllocs()
	for b.Loop() {
		step()
	}
}
