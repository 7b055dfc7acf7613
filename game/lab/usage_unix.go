//go:build unix

package lab

import (
	"runtime"
	"syscall"
	"time"
)

// processUsage returns the CPU time that this process has used, and the most memory that it has held.
func processUsage() (cpu time.Duration, peakBytes int64) {
	var used syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_SELF, &used) != nil {
		return 0, 0
	}
	peakBytes = int64(used.Maxrss) //nolint:unconvert // it is narrower on 32-bit systems
	if runtime.GOOS != "darwin" {
		peakBytes *= 1024
	}
	return time.Duration(used.Utime.Nano() + used.Stime.Nano()), peakBytes
}
