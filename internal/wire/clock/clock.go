// Package clock estimates the server's time from the arrival of packets. All values are in ticks, as float64,
// which resolves a microsecond after a century.
package clock

import "math"

// Average follows a noisy value and its mean deviation, and starts afresh when the value plainly steps.
type Average struct {
	Mean, Deviation float64
	count           int
	outliers        int // how many in a row lay on one side: positive above the mean, and negative below
}

const (
	averageSamples = 32
	// An outlier lies beyond outlierDeviations mean deviations. outliersToStep of them in a row, on one side, are a step.
	outlierDeviations = 4
	outliersToStep    = 4
)

// Ready reports whether there has been a sample.
func (a *Average) Ready() bool { return a.count > 0 }

// Add takes a sample. One that is further than margin beyond the usual spread is ignored, unless several in a row agree.
func (a *Average) Add(sample, margin float64) {
	off := sample - a.Mean
	if a.count >= outliersToStep*2 && math.Abs(off) > margin+outlierDeviations*a.Deviation {
		side := int(math.Copysign(1, off))
		if a.outliers*side < 0 {
			a.outliers = 0
		}
		a.outliers += side
		if a.outliers*side >= outliersToStep {
			a.Mean = sample
			a.count = outliersToStep / 2
			a.outliers = 0
		}
		return
	}

	a.count = min(a.count+1, averageSamples)
	a.outliers = 0
	a.Mean += off / float64(a.count)
	if a.count > 1 {
		a.Deviation += (math.Abs(off) - a.Deviation) / float64(a.count)
	}
}

// Slewed is a clock that approaches a moving target without ever running backwards.
type Slewed struct {
	Now     float64
	started bool
	// waiting stops it until the target has caught up.
	waiting bool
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
	case behind < -limit || c.waiting && behind < 0: // it waits for the target
	default:
		c.waiting = false
		share := min(slewPerSecond*elapsed/float64(tickRate), 1)
		c.Now += elapsed + min(max(behind*share, -maxSlew*elapsed), maxSlew*elapsed)
	}
}
