package quic

import (
	"sync/atomic"
	"testing"
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/hindsight/hindsight/internal/wire/gamepacket"
	"github.com/hindsight/hindsight/netsync/transport"
)

func TestADetourIsTakenOnlyWhileQUICDoesBetter(t *testing.T) {
	for _, c := range []struct{ laneLoss, quicLoss, leastShare, mostShare float64 }{
		{0.5, 0, 1, 1},
		{0.5, 0.05, 1, 1},
		{0.5, 0.5, 0, 0.02},
		{0.2, 0, 0, 0},
	} {
		const sends = 60 * 300
		var d detour
		byQUIC := 0
		for i := range sends {
			if now := time.Duration(i) * time.Second / 60; now >= d.reviewAt {
				d.review(now, c.laneLoss, quicgo.ConnectionStats{PacketsSent: uint64(byQUIC), PacketsLost: uint64(float64(byQUIC) * c.quicLoss)})
			}
			if d.taken {
				byQUIC++
			}
		}
		if share := float64(byQUIC) / sends; share < c.leastShare || share > c.mostShare {
			t.Errorf("%+v: %v went by QUIC", c, share)
		}
	}
}

func TestDatagramsGoByQUICWhileHalfOfGamePacketsAreDropped(t *testing.T) {
	t.Parallel()
	s := listen(t, ListenConfig{})
	var packetsDown atomic.Int64
	address, _ := relay(t, s.Addr(), func(p []byte, up bool, send func([]byte)) {
		if up || !gamepacket.Is(p) || packetsDown.Add(1)%2 == 1 {
			send(p)
		}
	})
	client, server := must(s.dial(t, address, transport.Link{})), s.accept(t)
	eventually(t, "the server takes the detour", func() bool {
		stream(client, server, 100*time.Millisecond, func() int { return 100 })
		return server.(*session).detour.taken
	})
	if server.(*session).sendByLane(server.(*session).detour.spanStart, nil) {
		t.Error("a datagram went by the lane")
	}
}

func TestTheBudgetFollowsTheCongestionWindowOnlyOnADetour(t *testing.T) {
	t.Parallel()
	client, conn := listen(t, ListenConfig{}).join(t, transport.Link{})
	server := conn.(*session)
	// So many sends share the window that each gets the least. A lane without loss or delay has no limit.
	const sendsPerSecond = 1_000_000_000
	eventually(t, "the budget is the lane's", func() bool {
		stream(client, server, 100*time.Millisecond, func() int { return 100 })
		return server.Budget(sendsPerSecond) == maxBudgetBytes
	})

	server.detour.taken = true
	if bytes := server.Budget(sendsPerSecond); bytes != transport.MinBudgetBytes {
		t.Errorf("on the detour the budget is %d bytes", bytes)
	}
}
