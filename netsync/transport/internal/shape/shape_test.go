package shape

import (
	"math"
	"testing"
	"time"

	"github.com/hindsight/hindsight/netsync/transport"
)

const packets = 400_000

func shaper(conditions transport.Conditions) *Shaper {
	var s Shaper
	s.Seed(1, 0)
	s.Set(conditions)
	return &s
}

func near(t *testing.T, name string, got, want float64) {
	t.Helper()
	if math.Abs(got-want) > 0.05*want {
		t.Errorf("%s is %.4g, want %.4g", name, got, want)
	}
}

func TestLossAndBurstLength(t *testing.T) {
	for _, c := range []struct{ loss, burst, wantRun float64 }{{0.05, 0, 1 / 0.95}, {0.05, 3, 3}, {0.2, 10, 10}, {0.9, 2, 10}, {1, 3, packets}} {
		s := shaper(transport.Conditions{Loss: c.loss, Burst: c.burst})
		var lost, runs float64
		for i, before := 0, false; i < packets; i++ {
			_, copies := s.Pass(0, 100)
			if copies == 0 {
				lost++
				if !before {
					runs++
				}
			}
			before = copies == 0
		}
		near(t, "loss", lost/packets, c.loss)
		near(t, "the mean run", lost/runs, c.wantRun)
	}
}

func TestJitterIsUniform(t *testing.T) {
	s := shaper(transport.Conditions{Delay: 50 * time.Millisecond, Jitter: 20 * time.Millisecond})
	counts := map[time.Duration]float64{}
	for range packets {
		counts[(s.Delay()-1).Truncate(10*time.Millisecond)]++
	}
	if len(counts) != 4 {
		t.Errorf("delays fall in %v", counts)
	}
	for from := 30 * time.Millisecond; from < 70*time.Millisecond; from += 10 * time.Millisecond {
		near(t, "the share from "+from.String(), counts[from]/packets, 0.25)
	}
}

func TestDuplicatesAndReordering(t *testing.T) {
	s := shaper(transport.Conditions{Duplicate: 0.1, Reorder: 0.2})
	var twice, held float64
	for range packets {
		arrivals, copies := s.Pass(0, 100)
		twice += float64(copies - 1)
		held += float64(arrivals[0] / reorderDelay)
	}
	near(t, "duplicates", twice/packets, 0.1)
	near(t, "reordering", held/packets, 0.2)
}

func TestAQueueDelaysAndThenDrops(t *testing.T) {
	const bytes, each = 100 - udpHeaderBytes, 10 * time.Millisecond
	link := transport.Conditions{BytesPerSecond: 10_000, Queue: time.Second}
	s := shaper(link)
	for i := range 150 {
		arrivals, copies := s.Pass(time.Hour, bytes)
		if fits := i <= 100; fits != (copies == 1) || fits && arrivals[0] != time.Hour+time.Duration(i+1)*each {
			t.Fatalf("packet %d has %d copies, at %v", i, copies, arrivals[0])
		}
	}
	now := 2 * time.Hour
	for _, step := range []struct {
		other      int
		span, wait time.Duration
	}{
		{0, 0, each}, {15_000, time.Second, 520 * time.Millisecond}, {15_000, time.Minute, time.Second + each}, {5000, time.Second, 520 * time.Millisecond},
	} {
		link.OtherBytesPerSecond = step.other
		now = now + step.span
		s.Set(link)
		if arrivals, _ := s.Pass(now, bytes); arrivals[0]-now != step.wait {
			t.Errorf("after %+v a packet waits %v", step, arrivals[0]-now)
		}
	}
}
