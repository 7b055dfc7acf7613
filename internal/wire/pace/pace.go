// Package pace decides how fast a sender may go, from the round trips and the losses that it measures. It reads no
// clock and sends nothing.
//
// Whatever a round trip takes beyond the recent minimum is time spent in a queue. A sender may keep queuedBytes in that
// queue, so its rate is at most queuedBytes over that time. A long queue all but stops the sender, while a short one
// that others keep filled costs it little. The limit falls at once and rises slowly.
//
// A link that drops packets and does not queue them has a limit of its own: see policer.
package pace

import (
	"math"
	"time"
)

const (
	queuedBytes = 3000
	// A delay within calmDelay, and so many times the jitter, is no queue.
	calmDelay    = 25 * time.Millisecond
	jitterCover  = 8
	maxJitter    = 25 * time.Millisecond
	jitterWeight = 16

	// A round lasts this long, and two samples. Only its least round trip counts, so a spike changes nothing.
	roundSpan = 100 * time.Millisecond
	// The limit doubles in about this time, or in four round trips if that is longer.
	doublingTime = 500 * time.Millisecond

	// The least round trip is measured anew this often, as routes change. Before a longer one is believed, the sender
	// halves its rate for drainSpan, in case the queue is its own.
	baseSpan  = 10 * time.Second
	drainSpan = time.Second

	// A round trip that rises within stepSpan, by no more than longQueue, and then stays level for as long, looks like
	// a new route. It is put to the same test at once.
	stepSpan = time.Second

	// Loss below heavyLoss is taken for a radio's, and above it for congestion.
	heavyLoss  = 0.1
	lossWeight = 256 // packets
	// TCP sends about tcpBytes / (round trip * sqrt(loss)): Mathis and others, 1997.
	tcpBytes        = 1460
	minTCPRoundTrip = 100 * time.Millisecond

	// Above this rate, in bytes a second, there is no limit.
	ampleRate = 2 << 20

	// However low the limit, a sender may send this often, so that it keeps measuring.
	maxPause = 100 * time.Millisecond
	// A queue this long spoils averages of the round trip.
	longQueue = 200 * time.Millisecond

	// What a datagram costs beyond its payload, and its largest payload.
	headerBytes, datagramBytes = 48, 1100
)

// Limit is one sender's. The zero value limits nothing.
type Limit struct {
	rate    float64 // bytes a second, with headers; zero is no limit
	loss    float64
	policer policer
	step    step

	base, nextBase least
	draining       bool
	round          least
	flooded        bool // there has been a long queue since the last calm round
	sentAt         time.Duration

	last, lastStep, jitter time.Duration
}

// step is a level that the round trip has held since a time.
type step struct {
	calmAt           time.Duration // the end of the last round with no queue
	roundTrip, since time.Duration
	testing          bool
}

// least is the shortest round trip since a time.
type least struct {
	roundTrip, since time.Duration
	samples          int
}

func (l *least) add(now, roundTrip time.Duration) {
	l.samples++
	if l.samples == 1 {
		l.roundTrip = roundTrip
		l.since = now
	}
	l.roundTrip = min(l.roundTrip, roundTrip)
}

// RoundTrip takes a sample, which leaves out the time that the peer held its answer. It reports whether a long
// queue has just emptied, so that the samples before this one no longer describe the link.
func (l *Limit) RoundTrip(now, sample time.Duration) (emptied bool) {
	sample = max(sample, 0)
	l.noteJitter(sample)
	l.base.add(now, sample)
	l.nextBase.add(now, sample)
	l.round.add(now, sample)
	if l.round.samples < 2 || now-l.round.since < roundSpan {
		return false
	}

	calm := calmDelay + jitterCover*l.jitter
	l.renewBase(now, calm)
	l.followStep(now, calm)
	l.grow(now - l.round.since)
	if queue := l.round.roundTrip - l.base.roundTrip; queue > calm {
		l.lowerTo(queuedBytes / queue.Seconds())
		l.flooded = l.flooded || queue > longQueue
	} else {
		emptied = l.flooded
		l.flooded = false
	}

	if l.loss > heavyLoss {
		l.lowerTo(tcpBytes / (max(l.round.roundTrip, minTCPRoundTrip).Seconds() * math.Sqrt(l.loss)))
	}

	l.round = least{}
	l.round.add(now, sample)
	return emptied
}

// noteJitter counts only steps that undo the one before, as a queue that fills or drains moves one way.
func (l *Limit) noteJitter(sample time.Duration) {
	step := sample - l.last
	undone := time.Duration(0)
	if l.base.samples > 1 && (step < 0) != (l.lastStep < 0) {
		undone = min(step.Abs(), l.lastStep.Abs(), 4*maxJitter)
	}

	weight := time.Duration(min(l.base.samples+1, jitterWeight))
	l.jitter = min(l.jitter+(undone-l.jitter)/weight, maxJitter)
	l.last = sample
	l.lastStep = step
}

func (l *Limit) renewBase(now, calm time.Duration) {
	age := now - l.nextBase.since
	rose := l.nextBase.roundTrip-l.base.roundTrip > calm/2
	switch {
	case age < baseSpan:
	case rose && !l.draining:
		l.draining = true
		l.rate /= 2
	case !rose || age > baseSpan+drainSpan+l.round.roundTrip:
		l.base = l.nextBase
		l.nextBase = least{}
		l.draining = false
	}
}

// followStep takes a level round trip for the new least, if halving the rate does not shorten it.
func (l *Limit) followStep(now, calm time.Duration) {
	s := &l.step
	roundTrip := l.round.roundTrip
	queue := roundTrip - l.base.roundTrip
	level := (roundTrip - s.roundTrip).Abs() <= calm/3
	held := now - s.since

	switch {
	case queue <= calm:
		*s = step{calmAt: now}
	case !level || queue > longQueue:
		*s = step{calmAt: s.calmAt, roundTrip: roundTrip, since: now}
	case s.since-s.calmAt > stepSpan || held < stepSpan:
	case !s.testing:
		s.testing = true
		l.rate /= 2
	case held > stepSpan+drainSpan+roundTrip:
		*s = step{calmAt: now}
		l.base = l.round
		l.nextBase = least{}
		l.draining = false
		l.rate = 0
	}
}

func (l *Limit) grow(elapsed time.Duration) {
	if l.draining || l.step.testing {
		return
	}
	share := min(elapsed.Seconds()/max(doublingTime, 4*l.round.roundTrip).Seconds(), 1)
	l.rate *= 1 + float64(share*math.Ln2)
	if l.rate > ampleRate {
		l.rate = 0
	}
}

func (l *Limit) lowerTo(rate float64) {
	if l.rate == 0 || rate < l.rate {
		l.rate = rate
	}
}

// Sent notes a packet's payload. A sender on a transport that answers loss itself need not call it, nor Delivered.
func (l *Limit) Sent(now time.Duration, bytes int) { l.policer.noteSent(now, bytes+headerBytes) }

// LastingLoss is the least share of packets that was lost in any of the last three seconds, or longer spans if few were
// sent. One outage does not raise it.
func (l *Limit) LastingLoss() float64 { return l.policer.lastingLoss() }

// Delivered notes how many of some packets arrived.
func (l *Limit) Delivered(arrived, sent int) {
	l.policer.noteDelivered(arrived, sent)
	// Reordering makes one count too low and the next too high, so neither is clamped.
	l.loss += (float64(sent-arrived) - float64(l.loss*float64(sent))) / float64(max(sent, lossWeight))
}

// Budget lowers the payload that each of so many sends a second may carry, but not below leastBytes.
func (l *Limit) Budget(sendsPerSecond, leastBytes, mostBytes int) int {
	rate := l.rate
	if ceiling := l.policer.ceiling; rate == 0 || ceiling != 0 && ceiling < rate {
		rate = ceiling
	}
	if rate == 0 {
		return mostBytes
	}
	bytes := int(rate) / max(sendsPerSecond, 1)
	bytes -= headerBytes * (1 + bytes/(datagramBytes+headerBytes))
	return min(max(bytes, leastBytes), mostBytes)
}

// Admit reports whether to send now, and notes it if so. It leaves sends out where even the least is too much.
func (l *Limit) Admit(now time.Duration, sendsPerSecond, leastBytes int) bool {
	cost := float64(leastBytes + headerBytes)
	tooMany := l.rate != 0 && l.rate < cost*float64(sendsPerSecond)
	since := now - l.sentAt
	if tooMany && since < maxPause && since.Seconds()*l.rate < cost {
		return false
	}
	l.sentAt = now
	return true
}
