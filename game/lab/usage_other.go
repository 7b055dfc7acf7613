//go:build !unix

package lab

import "time"

func processUsage() (cpu time.Duration, peakBytes int64) { return 0, 0 }
