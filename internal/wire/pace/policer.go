package pace

import (
	"slices"
	"time"
)

const (
	// Loss is measured over spans of at least this long and this many packets.
	spanTime    = time.Second
	spanPackets = 30
	// An outage spoils two spans at most, so loss in this many in a row is lasting.
	lastingSpans = 3
	// A longer pause between packets is time in which the sender had nothing to send.
	maxSendGap = 250 * time.Millisecond

	// settleTime lets the reports of packets sent before a trial come in.
	settleTime = 500 * time.Millisecond
	// retryTime is the wait after a trial that did not help.
	retryTime = 15 * time.Second

	// A ceiling grows by a share in each span. The share doubles while loss is below slightLoss.
	leastGrowth, mostGrowth = 0.05, 1.0
	slightLoss              = 0.02
)

// span is what was sent and delivered since a time.
type span struct {
	since         time.Duration
	sending       time.Duration // the part of it in which the sender was busy
	bytes         int
	sent, arrived int // packets
}

// policer finds the rate of a link that drops what is too much, and does not queue it. No delay gives such a link
// away, and a radio loses as much whatever is sent. So under lasting loss the sender tries the rate that was delivered,
// and keeps to it only if the loss falls (RFC 8085, 3.1).
type policer struct {
	ceiling float64 // bytes a second, with headers; zero is none
	growth  float64

	span   span
	sentAt time.Duration
	losses [lastingSpans]float64 // the newest first

	trial   trial
	retryAt time.Duration
}

// trial is a lower ceiling whose effect is not yet known.
type trial struct {
	running                   bool
	ceilingBefore, lossBefore float64
}

func (p *policer) noteSent(now time.Duration, bytes int) {
	if gap := now - p.sentAt; now >= p.span.since && gap <= maxSendGap {
		p.span.sending += gap
		p.span.bytes += bytes
	}
	p.sentAt = now
}

func (p *policer) noteDelivered(arrived, sent int) {
	now := p.sentAt
	if now < p.span.since {
		return
	}
	p.span.sent += sent
	p.span.arrived += arrived
	if now-p.span.since < spanTime || p.span.sent < spanPackets {
		return
	}

	ended := p.span
	p.span = span{since: now}
	loss := max(1-float64(ended.arrived)/float64(ended.sent), 0)
	copy(p.losses[1:], p.losses[:])
	p.losses[0] = loss
	if ended.sending >= spanTime/2 {
		p.adjust(now, float64(ended.bytes)/ended.sending.Seconds(), loss)
	}
}

func (p *policer) lastingLoss() float64 { return slices.Min(p.losses[:]) }

func (p *policer) adjust(now time.Duration, sentRate, loss float64) {
	// Once a link has shown a ceiling, one span is enough to believe that it has been passed again.
	believedLoss := p.lastingLoss()
	if p.ceiling != 0 {
		believedLoss = loss
	}

	switch {
	case p.trial.running:
		p.judgeTrial(now, sentRate, loss)
	case believedLoss > heavyLoss && now >= p.retryAt:
		p.trial = trial{running: true, ceilingBefore: p.ceiling, lossBefore: believedLoss}
		p.ceiling = sentRate * (1 - believedLoss)
		p.span.since = now + settleTime
	case p.ceiling != 0:
		p.raise(sentRate, loss)
	}
}

// judgeTrial keeps the ceiling if the loss fell at least half as far as it would have on a link of that rate.
func (p *policer) judgeTrial(now time.Duration, sentRate, loss float64) {
	expectedLoss := max(1-p.ceiling/sentRate, 0)
	if loss >= (p.trial.lossBefore+expectedLoss)/2 {
		p.ceiling = p.trial.ceilingBefore
		p.retryAt = now + retryTime
	}
	p.trial = trial{}
	p.growth = 0
}

// raise lifts the ceiling altogether once it is far above what the sender wants.
func (p *policer) raise(sentRate, loss float64) {
	const farAbove = 4
	if loss < slightLoss {
		p.growth = min(max(2*p.growth, leastGrowth), mostGrowth)
	} else {
		p.growth = leastGrowth
	}
	p.ceiling *= 1 + p.growth
	if p.ceiling > farAbove*sentRate && p.growth == mostGrowth {
		p.ceiling = 0
	}
}
