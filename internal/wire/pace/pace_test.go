package pace

import (
	"math/rand/v2"
	"testing"
	"time"
)

const (
	sendRate              = 60
	leastBytes, mostBytes = 64, 8800
)

// link is a bottleneck with no end to its queue, and a sender that always wants more.
type link struct {
	Limit
	rate        float64
	roundTrip   time.Duration
	now, freeAt time.Duration
	answers     []answer
}

type answer struct{ at, roundTrip time.Duration }

// run returns the share of the link that was used, and the mean wait in its queue.
func (l *link) run(span time.Duration) (used float64, wait time.Duration) {
	bytes := 0
	sends := 0
	for end := l.now + span; l.now < end; l.now += time.Second / sendRate {
		for ; len(l.answers) > 0 && l.answers[0].at <= l.now; l.answers = l.answers[1:] {
			l.RoundTrip(l.now, l.answers[0].roundTrip)
		}
		if !l.Admit(l.now, sendRate, leastBytes) {
			continue
		}
		size := l.Budget(sendRate, leastBytes, min(mostBytes, leastBytes+int(l.now/time.Millisecond))) + headerBytes
		l.freeAt = max(l.freeAt, l.now) + time.Duration(float64(size)/l.rate*float64(time.Second))
		l.answers = append(l.answers, answer{l.freeAt + l.roundTrip, l.freeAt + l.roundTrip - l.now})
		bytes = bytes + size
		sends = sends + 1
		wait = wait + l.freeAt - l.now
	}
	return float64(bytes) / l.rate / span.Seconds(), wait / time.Duration(sends)
}

func TestAGreedySenderKeepsAShortQueueForGood(t *testing.T) {
	for _, rate := range []float64{16_000, 25_000, 125_000, 400_000} {
		for _, roundTrip := range []time.Duration{10 * time.Millisecond, 150 * time.Millisecond} {
			l := link{rate: rate, roundTrip: roundTrip}
			l.run(10 * time.Minute)
			used, wait := l.run(time.Minute)
			t.Logf("%v B/s at %v: uses %.2f, and waits %v", rate, roundTrip, used, wait)
			if used < 0.4 || wait > 250*time.Millisecond {
				t.Error("the link is idle or the queue is long")
			}
		}
	}
}

func TestALongerRouteIsAcceptedInTime(t *testing.T) {
	l := link{rate: 1e8, roundTrip: 20 * time.Millisecond}
	l.run(12 * time.Second)
	l.roundTrip = 320 * time.Millisecond
	l.run(2 * time.Second)
	if l.Budget(sendRate, leastBytes, mostBytes) > 200 {
		t.Error("the sender did not back off")
	}
	l.run(30 * time.Second)
	if l.Budget(sendRate, leastBytes, mostBytes) != mostBytes {
		t.Error("the sender did not recover")
	}
}

func TestJitterSpikesAndLightLossLimitNothing(t *testing.T) {
	var l Limit
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 10 * 60 * sendRate {
		sample := 70*time.Millisecond + time.Duration(random.Int64N(80)+random.Int64N(80))*time.Millisecond
		if i%500 == 499 {
			sample += time.Second
		}
		l.RoundTrip(time.Duration(i)*time.Second/sendRate, sample)
		l.Delivered(min(i%20, 1), 1)
		if l.Budget(sendRate, leastBytes, mostBytes) != mostBytes {
			t.Fatalf("limited at sample %d", i)
		}
	}
}

func TestHeavyLossLimitsToWhatTCPWouldSend(t *testing.T) {
	var l Limit
	for i := range 50 {
		l.Delivered(75, 100)
		l.RoundTrip(time.Duration(i)*time.Second/5, 200*time.Millisecond)
	}
	if got := l.Budget(sendRate, leastBytes, mostBytes); got < 180 || got > 210 {
		t.Errorf("the budget is %d", got)
	}
}

func TestASlightlyLongerRouteIsAcceptedWithinSeconds(t *testing.T) {
	l := link{rate: 1e8, roundTrip: 20 * time.Millisecond}
	l.run(12 * time.Second)
	l.roundTrip += 100 * time.Millisecond
	l.run(3 * time.Second)
	if got := l.Budget(sendRate, leastBytes, mostBytes); got != mostBytes {
		t.Errorf("the budget is %d", got)
	}
}

func TestALinkThatNarrowsIsNotTakenForALongerRoute(t *testing.T) {
	for _, rate := range []float64{16_000, 25_000, 50_000, 80_000} {
		l := link{rate: 1e8, roundTrip: 20 * time.Millisecond}
		l.run(2 * time.Second)
		base := l.base.roundTrip
		l.rate = rate
		l.run(7 * time.Second)
		if l.base.roundTrip > base {
			t.Errorf("at %v B/s the least round trip became %v", rate, l.base.roundTrip)
		}
	}
}
