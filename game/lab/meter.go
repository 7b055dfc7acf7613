package lab

import (
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/plumbing/stopwatch"
)

// tickMeter times a server's ticks, and nothing between them.
type tickMeter struct {
	server *game.Server
	ticks  []time.Duration
	// With countAllocs, allocs adds up those made during ticks. No other goroutine may allocate then.
	countAllocs bool
	allocs      uint64

	state  *engine.State
	since  time.Duration
	memory runtime.MemStats
}

// advance stands in for Server.Advance, which may run several ticks or none.
func (m *tickMeter) advance(now time.Duration) (next time.Duration) {
	if m.state == nil {
		m.state = (*engine.Handle)(m.server.World).State()
		m.state.FrameEnded.Listen(func(struct{}) {
			ended := stopwatch.Now()
			m.ticks = append(m.ticks, ended-m.since)
			m.since = ended
		})
	}
	m.ticks = slices.Grow(m.ticks, m.state.World.TickRate)
	before := m.mallocs()
	m.since = stopwatch.Now()
	next = m.server.Advance(now)
	m.allocs += m.mallocs() - before
	return next
}

func (m *tickMeter) mallocs() uint64 {
	if m.countAllocs {
		runtime.ReadMemStats(&m.memory)
	}
	return m.memory.Mallocs
}

func (m *tickMeter) meanMicros() float64 {
	var sum time.Duration
	for _, took := range m.ticks {
		sum += took
	}
	return 1000 * millis(sum) / float64(max(len(m.ticks), 1))
}

func (m *tickMeter) quantileMicros(q float64) float64 {
	if len(m.ticks) == 0 {
		return 0
	}
	slices.Sort(m.ticks)
	return float64(m.ticks[int(math.Ceil(q*float64(len(m.ticks))))-1]) / float64(time.Microsecond)
}
