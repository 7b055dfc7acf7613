package quic

import (
	"testing"
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/hindsight/hindsight/netsync/transport"
)

func TestBudgetFollowsTheWindow(t *testing.T) {
	for _, c := range []struct {
		window    uint64
		roundTrip time.Duration
		want      int
	}{
		{6000, 100 * time.Millisecond, 660},
		{24000, 100 * time.Millisecond, 3340}, // all but 3,000 bytes of it, or it would never grow
		{2400, time.Second, transport.MinBudgetBytes},
		{1 << 20, 0, maxBudgetBytes},
	} {
		got := new(throttle).budget(0, quicgo.ConnectionStats{CongestionWindow: c.window, SmoothedRTT: c.roundTrip}, 60)
		if got < c.want-1 || got > c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

// admitted counts the datagrams let through in a second of 10 ms ticks.
func admitted(th *throttle, second time.Duration, stats *quicgo.ConnectionStats, leaving, answered bool) (count int) {
	for i := range time.Duration(100) {
		if th.admit(second*time.Second+i*10*time.Millisecond, *stats, 200) {
			count++
		}
		if leaving && th.queuedBytes > 0 {
			stats.BytesSent += uint64(th.queuedBytes) + 25
			stats.PacketsSent++
		}
		if answered {
			stats.PacketsReceived++
		}
	}
	return count
}

func TestThrottle(t *testing.T) {
	var th throttle
	var stats quicgo.ConnectionStats
	for second, c := range []struct {
		name              string
		leaving, answered bool
		least, most       int
	}{
		{"a good link", true, true, 100, 100},
		{"a full window", false, true, 4, 5},
		{"the window opens", true, true, 99, 100},
		{"the peer falls silent", true, false, 20, 25},
		{"it stays silent", true, false, 4, 4},
		{"it is back", true, true, 99, 100},
	} {
		if got := admitted(&th, time.Duration(second), &stats, c.leaving, c.answered); got < c.least || got > c.most {
			t.Errorf("%s: %d of 100 were sent", c.name, got)
		}
	}
}
