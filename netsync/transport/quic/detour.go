package quic

import (
	"time"

	quicgo "github.com/quic-go/quic-go"
)

const (
	// detourLoss is the lasting loss of game packets at which QUIC is tried in their place.
	detourLoss = 0.3
	// QUIC is no better if it loses half as much, and at least detourLostPackets, within one detourSpan.
	detourLostPackets = 4
	detourSpan        = 5 * time.Second
	// detourRetry is the wait after QUIC was no better.
	detourRetry = time.Minute
	// detourInterval is how often the choice is made.
	detourInterval = 200 * time.Millisecond
)

// detour sends datagrams by QUIC while a network drops many game packets but spares QUIC's. The lane's probes go on
// meanwhile, and show when its loss has ended.
type detour struct {
	taken    bool
	reviewAt time.Duration

	spanStart   time.Duration
	statsAtSpan quicgo.ConnectionStats
}

func (d *detour) review(now time.Duration, laneLoss float64, stats quicgo.ConnectionStats) {
	d.reviewAt = now + detourInterval
	if !d.taken || now-d.spanStart > detourSpan {
		d.spanStart = now
		d.statsAtSpan = stats
	}
	d.taken = laneLoss > detourLoss

	sent := float64(stats.PacketsSent - d.statsAtSpan.PacketsSent)
	lost := float64(stats.PacketsLost) - float64(d.statsAtSpan.PacketsLost) // the count can fall
	if d.taken && lost >= detourLostPackets && lost > sent*laneLoss/2 {
		d.taken = false
		d.reviewAt = now + detourRetry
	}
}
