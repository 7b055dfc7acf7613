package quic

import (
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/hindsight/hindsight/netsync/transport"
)

const (
	// Sending this share of what the congestion window allows leaves room for
	// the cut that follows a loss, and for messages.
	windowShare = 0.7
	// quic-go widens the window only while at most three packets of it are unused.
	maxUnusedBytes        = 5 * packetBytes / 2
	datagramOverheadBytes = 40
	// quic-go paces bursts of more than ten packets.
	maxBudgetBytes = 8 * transport.MaxDatagramBytes
	// No packet spends less on its header and tag.
	minPacketOverheadBytes = 19

	maxSendWait     = 40 * time.Millisecond
	silenceMargin   = 200 * time.Millisecond
	trickleInterval = 250 * time.Millisecond
)

// throttle keeps datagrams out of quic-go's send queue when they would go stale
// there. That queue cannot be read or flushed, so its length is inferred from
// the bytes that have left, erring towards empty.
type throttle struct {
	stats quicgo.ConnectionStats // as last seen

	queuedBytes int
	// The first oldestBytes of the queue have waited since oldestAt or before.
	oldestBytes int
	oldestAt    time.Duration

	unanswered   bool // nothing has come since the send at unansweredAt
	unansweredAt time.Duration
	lastSendAt   time.Duration
}

// admit reports whether to send a datagram now, and counts it if so.
func (t *throttle) admit(now time.Duration, stats quicgo.ConnectionStats, bytes int) bool {
	t.observe(stats)
	if t.oldestBytes > 0 && now-t.oldestAt > maxSendWait {
		return false
	}
	// Filling the window during an outage would leave only QUIC's probes, which
	// back off, to find that the link is back: as long again as the outage.
	if t.silent(now) && now-t.lastSendAt < trickleInterval {
		return false
	}

	t.queuedBytes += bytes
	if t.oldestBytes == 0 {
		t.oldestBytes = t.queuedBytes
		t.oldestAt = now
	}
	if !t.unanswered {
		t.unanswered = true
		t.unansweredAt = now
	}
	t.lastSendAt = now
	return true
}

func (t *throttle) budget(now time.Duration, stats quicgo.ConnectionStats, sendsPerSecond int) int {
	t.observe(stats)
	if t.silent(now) {
		return transport.MinBudgetBytes
	}

	sendsPerRoundTrip := max(1, stats.SmoothedRTT.Seconds()*float64(sendsPerSecond))
	window := float64(stats.CongestionWindow)
	bytes := int(max(windowShare*window, window-maxUnusedBytes) / sendsPerRoundTrip)
	bytes -= datagramOverheadBytes * (1 + bytes/(transport.MaxDatagramBytes+datagramOverheadBytes))
	return min(max(bytes, transport.MinBudgetBytes), maxBudgetBytes)
}

func (t *throttle) observe(stats quicgo.ConnectionStats) {
	leastOverhead := minPacketOverheadBytes * int(stats.PacketsSent-t.stats.PacketsSent)
	left := max(0, int(stats.BytesSent-t.stats.BytesSent)-leastOverhead)
	t.queuedBytes = max(0, t.queuedBytes-left)
	t.oldestBytes -= left
	if t.oldestBytes <= 0 {
		t.oldestBytes = t.queuedBytes
		t.oldestAt = t.lastSendAt
	}
	if stats.PacketsReceived != t.stats.PacketsReceived {
		t.unanswered = false
	}
	t.stats = stats
}

func (t *throttle) silent(now time.Duration) bool {
	return t.unanswered && now-t.unansweredAt > t.stats.SmoothedRTT+silenceMargin
}
