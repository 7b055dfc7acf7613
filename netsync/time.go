package netsync

import "time"

// Time is a tick and a fraction of the next, in fixed point, so it is as precise after a year as at the start.
type Time int64

// OneTick is the length of a tick.
const OneTick Time = 1 << fractionBits

const fractionBits = 8

// AtTick returns the time at which a tick runs.
func AtTick(tick int64) Time { return Time(tick) << fractionBits }

// Tick returns the newest tick at or before t.
func (t Time) Tick() int64 { return int64(t >> fractionBits) }

// Fraction returns how far t lies towards the next tick, from 0 to just under 1.
func (t Time) Fraction() float64 { return float64(t&(OneTick-1)) / float64(OneTick) }

// Seconds returns a span of time in seconds.
func (t Time) Seconds(tickRate int) float64 { return float64(t) / float64(int(OneTick)*tickRate) }

// Duration returns a span of time as a duration.
func (t Time) Duration(tickRate int) time.Duration {
	return time.Duration(t.Seconds(tickRate) * float64(time.Second))
}
