// Package shape decides whether and when each packet arrives on a simulated link. It holds
// no packets and reads no clock.
package shape

import (
	"math/rand/v2"
	"time"

	"github.com/hindsight/hindsight/netsync/transport"
)

const (
	// BucketsPerSecond divides a limited rate into what may go at once.
	BucketsPerSecond = 4
	minBucketBytes   = 1500
	udpHeaderBytes   = 28
	reorderDelay     = 60 * time.Millisecond
)

// Shaper is one direction of a link. The zero value is a perfect one.
type Shaper struct {
	// FramingBytes is what a real transport would add to each packet that Pass is given. It counts in a queue.
	FramingBytes int

	conditions transport.Conditions
	random     rand.PCG
	losing     bool // the last packet was lost
	spentBytes float64
	spentAt    time.Duration

	queueing           bool // a packet has met the queue
	backlog, backlogAt time.Duration
}

// MustBeValid panics on a link that is out of range.
func MustBeValid(link transport.Link) {
	if err := link.Validate(); err != nil {
		panic("transport: " + err.Error() + "; check a Link with Validate before using it")
	}
}

// Seed restarts the random sequence. Shapers of one link differ in stream.
func (s *Shaper) Seed(seed, stream uint64) {
	// Drawing the state from a second generator keeps seeds 1, 2, 3 unalike.
	mixer := rand.NewPCG(seed, stream)
	s.random.Seed(mixer.Uint64(), mixer.Uint64())
}

// Set changes the conditions and carries on with the random sequence.
func (s *Shaper) Set(conditions transport.Conditions) {
	if conditions.Loss != s.conditions.Loss {
		s.losing = false
	}
	s.conditions = conditions
	s.queueing = s.queueing && conditions.Queue > 0
}

// Conditions returns what was last set.
func (s *Shaper) Conditions() transport.Conditions { return s.conditions }

// Pass says how many copies arrive of a packet sent at now, and when.
func (s *Shaper) Pass(now time.Duration, bytes int) (arrivals [2]time.Duration, copies int) {
	wait, admitted := s.enter(now, bytes)
	if !admitted || s.Lose() {
		return arrivals, 0
	}

	copies = 1
	if s.chance(s.conditions.Duplicate) {
		copies = 2
	}
	for i := range copies {
		arrivals[i] = now + wait + s.Delay()
		if s.chance(s.conditions.Reorder) {
			arrivals[i] += reorderDelay
		}
	}
	return arrivals, copies
}

// Lose draws whether the next packet is lost, by Gilbert's two-state model.
func (s *Shaper) Lose() bool {
	loss := s.conditions.Loss
	burst := s.conditions.Burst
	switch {
	case burst*(1-loss) <= 1: // independent losses already run this long
		s.losing = s.chance(loss)
	case s.losing:
		s.losing = !s.chance(1 / burst)
	default:
		s.losing = s.chance(loss / (burst * (1 - loss)))
	}
	return s.losing
}

// Delay draws the next packet's time on the way.
func (s *Shaper) Delay() time.Duration {
	delay := s.conditions.Delay
	jitter := s.conditions.Jitter
	if jitter == 0 {
		return delay
	}
	return max(0, delay-jitter+time.Duration(s.random.Uint64()%uint64(2*jitter+1)))
}

func (s *Shaper) chance(share float64) bool {
	return share > 0 && float64(s.random.Uint64()>>11) < share*(1<<53)
}

// enter returns how long a packet takes to get through the link's narrowest point.
func (s *Shaper) enter(now time.Duration, bytes int) (wait time.Duration, admitted bool) {
	c := s.conditions
	if c.Queue == 0 {
		return 0, s.admit(now, bytes)
	}
	if !s.queueing {
		s.queueing = true
		s.backlog = 0
		s.backlogAt = now
	}

	// Other traffic is a steady flow, of which the queue takes what it has room for.
	elapsed := max(now-s.backlogAt, 0)
	otherNanos := float64(elapsed) * float64(c.OtherBytesPerSecond) / float64(c.BytesPerSecond)
	other := time.Duration(min(otherNanos, float64(elapsed+c.Queue)))
	s.backlog = max(s.backlog-elapsed, min(s.backlog-elapsed+other, c.Queue), 0)
	s.backlogAt += elapsed
	if s.backlog > c.Queue {
		return 0, false
	}

	s.backlog += time.Duration(bytes+s.FramingBytes+udpHeaderBytes) * time.Second / time.Duration(c.BytesPerSecond)
	return s.backlog, true
}

// admit is a leaky bucket.
func (s *Shaper) admit(now time.Duration, bytes int) bool {
	rate := float64(s.conditions.BytesPerSecond)
	if rate == 0 {
		return true
	}

	// The conversion stops a fused multiply-add, which would differ by CPU.
	s.spentBytes = max(0, s.spentBytes-float64((now-s.spentAt).Seconds()*rate))
	s.spentAt = now
	if s.spentBytes+float64(bytes) > max(minBucketBytes, rate/BucketsPerSecond) {
		return false
	}
	s.spentBytes += float64(bytes)
	return true
}
