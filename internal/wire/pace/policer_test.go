package pace

import (
	"math/rand/v2"
	"testing"
	"time"
)

// dropper is a link with no queue, and a sender that wants wantedBytes in each packet.
type dropper struct {
	Limit
	rate, randomLoss float64
	random           *rand.Rand

	now           time.Duration
	tokens        float64
	sent, arrived int // since the last report
}

const wantedBytes = 400

func newDropper(rate, randomLoss float64) *dropper {
	return &dropper{rate: rate, randomLoss: randomLoss, random: rand.New(rand.NewPCG(1, 2))}
}

// run returns the bytes a second that were sent, and that were delivered.
func (d *dropper) run(span time.Duration) (sentRate, deliveredRate float64) {
	const burstBytes, packetsPerReport = 3000, 12
	for end := d.now + span; d.now < end; d.now += time.Second / sendRate {
		payload := d.Budget(sendRate, leastBytes, wantedBytes)
		d.Sent(d.now, payload)
		size := float64(payload + headerBytes)
		sentRate += size / span.Seconds()
		d.sent++

		d.tokens = min(d.tokens+d.rate/sendRate, burstBytes)
		if d.tokens >= size && d.random.Float64() >= d.randomLoss {
			d.tokens -= size
			deliveredRate += size / span.Seconds()
			d.arrived++
		}
		if d.sent == packetsPerReport {
			d.Delivered(d.arrived, d.sent)
			d.RoundTrip(d.now, 40*time.Millisecond)
			d.sent = 0
			d.arrived = 0
		}
	}
	return sentRate, deliveredRate
}

func TestASenderKeepsToTheRateOfALinkThatDrops(t *testing.T) {
	for _, rate := range []float64{8000, 12_000, 20_000} {
		d := newDropper(rate, 0)
		d.run(5 * time.Second)
		sent, delivered := d.run(5 * time.Minute)
		t.Logf("%.0f B/s into %v: %.0f are delivered", sent, rate, delivered)
		if delivered < 0.85*sent || delivered < 0.85*rate {
			t.Error("the loss is heavy, or the link is idle")
		}

		d.rate = 1e8
		d.run(15 * time.Second)
		if got := d.Budget(sendRate, leastBytes, mostBytes); got != mostBytes {
			t.Errorf("the budget is still %d", got)
		}
	}
}

func TestRandomLossCostsLittleMoreThanTheRateOfTCP(t *testing.T) {
	for _, loss := range []float64{0.05, 0.15, 0.25} {
		sent, _ := newDropper(1e8, loss).run(10 * time.Minute)
		share := sent / (sendRate * (wantedBytes + headerBytes))
		t.Logf("at a loss of %v the sender has %.2f of what it wants", loss, share)
		if share < 0.9 {
			t.Error("that is too little")
		}
	}
}

func TestAnOutageIsNoLastingLoss(t *testing.T) {
	for start := time.Duration(0); start < spanTime; start += spanTime / 10 {
		d := newDropper(1e8, 0)
		d.run(5*time.Second + start)
		d.randomLoss = 1
		d.run(900 * time.Millisecond)
		d.randomLoss = 0
		for range 20 {
			d.run(200 * time.Millisecond)
			if d.LastingLoss() != 0 || d.policer.ceiling != 0 {
				t.Fatalf("an outage at %v left %+v", start, d.policer)
			}
		}
	}
}
