//go:build !windows

// Package stopwatch is a clock fine enough to time one system. Go's own steps by half a millisecond on Windows.
package stopwatch

import "time"

var epoch = time.Now()

// Now returns the time since some moment in the past.
func Now() time.Duration { return time.Since(epoch) }
