package pacing

import (
	"log/slog"
	"time"

	"github.com/hindsight/hindsight/internal/plumbing/stopwatch"
)

const (
	// An overload is logged once its systems have been timed for so many ticks, and then no more often than this.
	timedTicks   = 8
	reportPeriod = 30 * time.Second
)

// report tells the operator of an overload, and of its likeliest cause.
type report struct {
	log *slog.Logger
	// timing is set while systems are being timed, which is only just before a warning.
	timing   bool
	ticks    int
	systemAt time.Duration
	costs    map[string]time.Duration

	quietUntil time.Duration
	warned     bool
}

// BeginTick comes before a tick's first system.
func (p *Pacer) BeginTick() {
	if p.report.timing {
		p.report.systemAt = stopwatch.Now()
	}
}

// EndSystem comes after each of a tick's systems.
func (p *Pacer) EndSystem(name string) {
	if r := &p.report; r.timing {
		now := stopwatch.Now()
		r.costs[name] += now - r.systemAt
		r.systemAt = now
	}
}

func (r *report) tick(now time.Duration, speedPercent int, load time.Duration) {
	switch {
	case speedPercent == FullSpeed:
		if r.warned {
			r.log.Info("the server is back at full speed")
		}
		r.warned = false
		r.timing = false
	case r.timing:
		r.ticks++
		if r.ticks == timedTicks {
			r.warn(speedPercent, load)
			r.quietUntil = now + reportPeriod
		}
	case now >= r.quietUntil:
		r.timing = true
		r.ticks = 0
		r.costs = map[string]time.Duration{}
	}
}

func (r *report) warn(speedPercent int, load time.Duration) {
	var costliest string
	for name, cost := range r.costs {
		if cost >= r.costs[costliest] {
			costliest = name
		}
	}
	const precision = 100 * time.Microsecond
	r.log.Warn("the server is overloaded, and runs in slow motion", "speed_percent", speedPercent, "tick", load.Round(precision),
		"costliest_system", costliest, "system_time", (r.costs[costliest] / timedTicks).Round(precision))
	r.timing = false
	r.warned = true
}
