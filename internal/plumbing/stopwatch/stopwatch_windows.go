// Package stopwatch is a clock fine enough to time one system. Go's own steps by half a millisecond on Windows.
package stopwatch

import (
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	kernel    = windows.NewLazySystemDLL("kernel32.dll")
	counter   = kernel.NewProc("QueryPerformanceCounter")
	perSecond = query(kernel.NewProc("QueryPerformanceFrequency"))
)

func query(call *windows.LazyProc) (value int64) {
	_, _, _ = call.Call(uintptr(unsafe.Pointer(&value))) // neither can fail
	return value
}

// Now returns the time since some moment in the past.
func Now() time.Duration {
	count := query(counter)
	seconds := count / perSecond
	rest := count % perSecond
	return time.Duration(seconds)*time.Second + time.Duration(rest*int64(time.Second)/perSecond)
}
