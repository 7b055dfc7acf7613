package gamepacket

import (
	"bytes"
	"slices"
	"testing"
	"time"
)

const tick = time.Second / 60

// pair returns two ends that have opened their lane, at time zero.
func pair(t testing.TB, seed byte) (client, server *Lane) {
	t.Helper()
	secret := make([]byte, SecretBytes)
	for i := range secret {
		secret[i] = seed + byte(i)
	}
	client, server = NewClientLane(secret, 7), NewServerLane(secret)
	if server.Probe(time.Hour, nil) != nil || client.Seal(0, nil, nil) != nil {
		t.Fatal("an end did not wait for the other")
	}
	probeBothWays(0, client, server)
	if !client.isOpen(0) || !server.isOpen(0) {
		t.Fatal("three probes did not open the lane")
	}
	return client, server
}

func probeBothWays(now time.Duration, client, server *Lane) {
	for range 2 {
		server.Open(now, client.Probe(now, nil))
		client.Open(now, server.Probe(now, nil))
	}
}

// state is all that a packet could change.
type state struct {
	window                  window
	reported, epoch         uint64
	arrived, reportedArrive uint16
	newestAt, confirmedAt   time.Duration
	urgent                  bool
}

func stateOf(l *Lane) state {
	return state{l.window, l.reported, l.in.current.epoch, l.arrived, l.reportedArrived, l.newestAt, l.confirmedAt, l.urgent}
}

func wantRefused(t *testing.T, l *Lane, what string, packet []byte) {
	t.Helper()
	before := stateOf(l)
	limit := l.limit
	if _, ok := l.Open(time.Hour, slices.Clone(packet)); ok || stateOf(l) != before || l.limit != limit {
		t.Fatalf("%s was taken, or changed something: %x", what, packet)
	}
}

func wantTaken(t *testing.T, l *Lane, at time.Duration, packet []byte, want string) {
	t.Helper()
	if got, ok := l.Open(at, slices.Clone(packet)); !ok || string(got) != want {
		t.Fatalf("got %q, %v for %q", got, ok, want)
	}
}

func TestAPacketHidesItsDatagramAndAddsWhatIsStated(t *testing.T) {
	const text = "a datagram"
	client, server := pair(t, 0)
	up, down := client.Seal(0, nil, []byte(text)), server.Seal(0, nil, []byte(text))
	if len(up) != len(text)+UpOverheadBytes || len(down) != len(text)+DownOverheadBytes || bytes.Contains(up, []byte(text)) {
		t.Errorf("got %x and %x", up, down)
	}
	if !Is(up) || !Is(down) || Is([]byte{0x40}) || Is([]byte{0x80}) || Is(nil) || Number(up) != 7 {
		t.Error("packets are not told apart")
	}
	wantTaken(t, server, 0, up, text)
	wantTaken(t, client, 0, down, text)
	buffer := make([]byte, 100)
	if testing.AllocsPerRun(10, func() { client.Open(0, server.Seal(0, buffer, up)) }) != 0 {
		t.Error("a packet allocates")
	}
}

func TestForgedTruncatedAndReplayedPacketsChangeNothing(t *testing.T) {
	kinds := map[string]func(*Lane) []byte{
		"plain":     func(l *Lane) []byte { return l.Seal(0, nil, []byte("datagram")) },
		"reporting": func(l *Lane) []byte { return l.Seal(reportInterval, nil, []byte("datagram")) },
		"probe":     func(l *Lane) []byte { return l.Probe(probeInterval, nil) },
	}
	for name, build := range kinds {
		for _, up := range []bool{true, false} {
			from, to := pair(t, 0)
			stranger, other := pair(t, 1)
			if !up {
				from, to = to, from
				stranger = other
			}
			packet := build(from)
			for bit := range 8 * len(packet) {
				forged := slices.Clone(packet)
				forged[bit/8] ^= 1 << (bit % 8)
				wantRefused(t, to, "a changed packet", forged)
				wantRefused(t, to, "a truncated packet", packet[:bit/8])
			}
			wantRefused(t, to, "a lengthened packet", append(slices.Clone(packet), 0))
			wantRefused(t, to, "another connection's packet", build(stranger))
			wantRefused(t, from, "a reflected packet", packet)
			before := stateOf(to)
			to.Open(tick, slices.Clone(packet))
			if stateOf(to) == before {
				t.Fatalf("the real %s packet was not taken", name)
			}
			wantRefused(t, to, "a replayed packet", packet)
		}
	}
}

func TestAnOvertakenPacketIsTakenOnceWithinTheWindow(t *testing.T) {
	client, server := pair(t, 0)
	var packets [][]byte
	for range 3 * windowPackets {
		packets = append(packets, server.Seal(0, nil, []byte("x")))
	}
	for _, packet := range packets[:windowPackets] { // fills the window, which must then forget them
		wantTaken(t, client, 0, packet, "x")
	}
	for age := range len(packets) {
		packet := packets[len(packets)-1-age]
		if age < windowPackets {
			wantTaken(t, client, 0, packet, "x")
		}
		wantRefused(t, client, "an old or repeated packet", packet)
	}
}

func TestAnOvertakenReportChangesNothing(t *testing.T) {
	client, server := pair(t, 0)
	var reports [2][]byte
	for i := range reports {
		now := time.Duration(i+1) * reportInterval
		client.Open(now, server.Seal(now, nil, nil))
		reports[i] = client.Seal(now, nil, nil)
	}
	wantTaken(t, server, time.Second, reports[1], "")
	reported := server.reported
	confirmedAt := server.confirmedAt
	limit := server.limit
	wantTaken(t, server, 2*time.Second, reports[0], "")
	if server.reported != reported || server.confirmedAt != confirmedAt || server.limit != limit {
		t.Error("the older report counted")
	}
}

func TestKeysChangeBeforeTheirLimit(t *testing.T) {
	client, server := pair(t, 0)
	server.sent = 1<<epochBits - 1000 // as if all those had been lost
	if server.Seal(0, nil, nil) != nil {
		t.Fatal("a short counter was used far ahead of the peer")
	}
	server.reported = server.sent - 1
	now := time.Second
	client.Open(now, server.Probe(now, nil))
	probeBothWays(now, client, server)
	first := server.out.current
	var packets [][]byte
	for server.sent < 1<<epochBits+5 {
		packets = append(packets, server.Seal(now, nil, []byte("x")))
	}
	for _, packet := range slices.Backward(packets[len(packets)-10:]) {
		wantTaken(t, client, now, packet, "x")
	}
	sealed := func(k key) []byte { return k.aead.Seal(nil, first.iv[:], nil, nil) }
	if client.in.current.epoch != 1 || bytes.Equal(sealed(first), sealed(server.out.current)) {
		t.Error("the key is the same")
	}
}

func TestRefusingAnotherEpochDerivesNoKey(t *testing.T) {
	_, server := pair(t, 0)
	for _, epoch := range []uint64{1, 2, 1 << 30} {
		forged := header{probe, epoch<<epochBits + 1}.appendTo(nil, 7)
		forged = append(forged, make([]byte, reportBytes+tagBytes)...)
		wantRefused(t, server, "a forged probe", forged)
		if allocations := testing.AllocsPerRun(10, func() { server.Open(0, forged) }); allocations != 0 {
			t.Errorf("epoch %d costs %v allocations", epoch, allocations)
		}
	}
}

func TestALaneShutsWhileEitherWayIsBlocked(t *testing.T) {
	for blocked := range 2 {
		client, server := pair(t, 0)
		ends := []*Lane{client, server}
		now := time.Duration(0)
		play := func(span time.Duration, blocked int, wantOpen bool) {
			t.Helper()
			for end := now + span; now < end; now += tick {
				for i, from := range ends {
					for _, packet := range [][]byte{from.Seal(now, nil, nil), from.Probe(now, nil)} {
						if i != blocked {
							ends[1-i].Open(now, packet)
						}
					}
				}
			}
			if client.isOpen(now) != wantOpen || server.isOpen(now) != wantOpen {
				t.Fatalf("at %v the ends are open: %v and %v", now, client.isOpen(now), server.isOpen(now))
			}
		}
		play(20*time.Minute, -1, true) // the counters in reports wrap
		play(1400*time.Millisecond, blocked, false)
		play(30*time.Minute, blocked, false) // so do those in headers
		play(700*time.Millisecond, -1, true)
	}
}

// exchange sends a datagram each way in each tick, and delivers the packets that pass.
func exchange(now *time.Duration, span time.Duration, client, server *Lane, passes func(from *Lane) bool) {
	for end := *now + span; *now < end; *now += tick {
		for _, way := range [][2]*Lane{{client, server}, {server, client}} {
			from, to := way[0], way[1]
			for _, packet := range [][]byte{from.Seal(*now, nil, nil), from.Probe(*now, nil)} {
				if packet != nil && passes(from) {
					to.Open(*now, packet)
				}
			}
		}
	}
}

func always(*Lane) bool { return true }

func TestASenderSoonLearnsThatItsPacketsAloneAreDropped(t *testing.T) {
	for _, up := range []bool{true, false} {
		client, server := pair(t, 0)
		blocked := server
		if up {
			blocked = client
		}
		var now time.Duration
		exchange(&now, 5*time.Second, client, server, always)
		exchange(&now, 150*time.Millisecond, client, server, func(from *Lane) bool { return from != blocked })
		if blocked.isOpen(now) {
			t.Errorf("up is %v, and the lane is still open", up)
		}
		exchange(&now, 700*time.Millisecond, client, server, always)
		if !client.isOpen(now) || !server.isOpen(now) {
			t.Errorf("up is %v, and the lane stays shut", up)
		}
	}
}

func TestOnlyAStreamThatStopsIsOverdue(t *testing.T) {
	client, server := pair(t, 0)
	var now time.Duration
	exchange(&now, 5*time.Second, client, server, always)
	packets := 0
	losesATenth := func(*Lane) bool {
		packets++
		return packets%20 >= 2
	}
	for range 1000 {
		exchange(&now, tick, client, server, losesATenth)
		if client.Overdue(now) || !client.isOpen(now) || !server.isOpen(now) {
			t.Fatal("light loss raised the alarm at", now)
		}
	}
	if !client.Overdue(now + 100*time.Millisecond) {
		t.Error("100 ms of silence went unnoticed")
	}
}

func FuzzOpen(f *testing.F) {
	stranger, _ := pair(f, 1)
	f.Add(stranger.Seal(0, nil, []byte("datagram")))
	f.Add(stranger.Probe(time.Second, nil))
	client, server := pair(f, 0)
	f.Fuzz(func(t *testing.T, packet []byte) {
		Number(packet)
		wantRefused(t, client, "noise", packet)
		wantRefused(t, server, "noise", packet)
	})
}
