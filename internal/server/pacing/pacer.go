// Package pacing decides when a server's ticks run in real time. A short stall is made up. If ticks keep taking longer
// than they should, the match runs in even slow motion, at a speed that clients are told.
package pacing

import (
	"log/slog"
	"slices"
	"time"
)

const (
	// FullSpeed is the speed, in percent, of a server that keeps up.
	FullSpeed = 100
	// MaxCatchUp is how much of a stall a server makes up. The rest is lost, and clients' clocks follow.
	MaxCatchUp = 250 * time.Millisecond

	// The load is judged by the ticks of the last judgedSpan, and at least by judgedTicks.
	judgedSpan  = 500 * time.Millisecond
	judgedTicks = 4
	// slowMotionShare is how much of its time a server in slow motion fills with ticks. The rest evens them out.
	slowMotionShare = 0.93
	// Slow motion speeds up only by at least this share, so that it stays even.
	leastRise = 0.04
)

// Pacer schedules the ticks of one server. It is told the time, on any clock that does not run backwards.
type Pacer struct {
	// Share is how much of the host's time is for ticks. It is less than 1 if the same thread also draws.
	Share float64

	interval        time.Duration // at full speed
	speedPercent    int
	started, slowed bool
	due             time.Duration
	recent          []pastTick // oldest first
	report          report
}

type pastTick struct{ cost, period time.Duration }

// New returns a pacer at full speed.
func New(tickRate int, log *slog.Logger) *Pacer {
	return &Pacer{
		Share: 1, interval: time.Second / time.Duration(tickRate), speedPercent: FullSpeed,
		recent: make([]pastTick, 0, tickRate+judgedTicks), report: report{log: log},
	}
}

// SpeedPercent returns how fast the match runs, from 1 to FullSpeed.
func (p *Pacer) SpeedPercent() int { return p.speedPercent }

// Due returns when the next tick should start.
func (p *Pacer) Due() time.Duration { return p.due }

func (p *Pacer) period() time.Duration { return p.interval * FullSpeed / time.Duration(p.speedPercent) }

// Restart lets the next tick be due at once, on a new clock.
func (p *Pacer) Restart() { p.started = false }

// Skip gives up the ticks that are too long overdue. It comes before a look at Due.
func (p *Pacer) Skip(now time.Duration) {
	switch {
	case !p.started:
		p.started = true
		p.due = now
	case p.slowed: // the delay that led to that is not made up
		p.due = max(p.due, now)
		p.slowed = false
	default:
		p.due = max(p.due, now-MaxCatchUp)
	}
}

// Ran notes that the tick that was due has run, and what it cost.
func (p *Pacer) Ran(cost time.Duration) {
	p.remember(pastTick{cost, max(cost, p.period())})
	load := p.load()
	needed := float64(load) / p.Share
	wanted := int(min(max(FullSpeed*slowMotionShare*float64(p.interval)/max(needed, 1), 1), FullSpeed))
	behind := needed > float64(p.period())
	if behind || wanted == FullSpeed || float64(wanted) > float64(p.speedPercent)*(1+leastRise) {
		p.slowed = wanted < p.speedPercent
		p.speedPercent = wanted
	}
	p.due += p.period()
	p.report.tick(p.due, p.speedPercent, load)
}

func (p *Pacer) remember(tick pastTick) {
	p.recent = append(p.recent, tick)
	var span time.Duration
	first := len(p.recent)
	for first > 0 && (span < judgedSpan || len(p.recent)-first < judgedTicks) {
		first--
		span += p.recent[first].period
	}
	p.recent = slices.Delete(p.recent, 0, first)
}

// load returns what a tick costs of late. It leaves out the costliest, as one stall is no overload, and it rises at once
// if the last few were all costly.
func (p *Pacer) load() time.Duration {
	if len(p.recent) < judgedTicks {
		return 0
	}
	var sum, most time.Duration
	for _, tick := range p.recent {
		sum += tick.cost
		most = max(most, tick.cost)
	}
	leastOfLast := most
	for _, tick := range p.recent[len(p.recent)-judgedTicks:] {
		leastOfLast = min(leastOfLast, tick.cost)
	}
	return max((sum-most)/time.Duration(len(p.recent)-1), leastOfLast)
}
