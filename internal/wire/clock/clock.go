// Package clock estimates the server's time from the arrival of packets. All values are in ticks, as float64,
// which resolves a microsecond after a century.
package clock

import "math"

// Average follows a noisy value and its mean deviation, and starts afresh when the value plainly steps.
type Average struct {
	Mean, Deviation float64
	count           int
	strays          int // consecutive samples far out on one side, signed
}

const (
	averageSamples = 32
	straysToStep   = 4
)

// Ready reports whether there has been a sample.
func (a *Average) Ready() bool { return a.count > 0 }

// Add takes a sample. One more than stray beyond the usual spread is ignored, unless several in a row agree.
func (a *Average) Add(sample, stray float64) {
	off := sample - a.Mean
	if a.count >= straysToStep*2 && math.Abs(off) > stray+4*a.Deviation {
		side := int(math.Copysign(1, off))
		if a.strays*side < 0 {
			a.strays = 0
		}
		a.strays += side
		if a.strays*side >= straysToStep {
			a.Mean = sample
			a.count = straysToStep / 2
			a.strays = 0
		}
		return
	}
	a.count = min(a.count+1, averageSamples)
	a.strays = 0
	a.Mean += off / float64(a.count)
	if a.count > 1 {
		a.Deviation += (math.Abs(off) - a.Deviation) / float64(a.count)
	}
}

// Slewed is a clock that approaches a moving target without ever running backwards.
type Slewed struct {
	Now     float64
	started bool
}

const (
	// The clock closes this share of its error each second, at a rate within maxSlew of real time.
	slewPerSecond = 4
	maxSlew       = 0.1
	// Beyond this error it jumps forward, or stands still.
	resyncSeconds = 0.2
)

// Advance moves the clock on by elapsed ticks, corrected towards target.
func (c *Slewed) Advance(elapsed, target float64, tickRate int) {
	behind := target - (c.Now + elapsed)
	switch limit := resyncSeconds * float64(tickRate); {
	case !c.started || behind > limit:
		c.Now = target
		c.started = true
	case behind < -limit:
	default:
		share := min(slewPerSecond*elapsed/float64(tickRate), 1)
		c.Now += elapsed + min(max(behind*share, -maxSlew*elapsed), maxSlew*elapsed)
	}
}
