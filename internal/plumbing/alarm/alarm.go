// Package alarm sleeps cheaply and exactly. A Go timer wakes the runtime's monitor and a second thread as well, and
// on Linux rounds to a millisecond; for a small server that is a fifth of its work.
package alarm

import (
	"sync"
	"time"
)

// Alarm is for one goroutine to sleep on.
type Alarm interface {
	// Sleep lets other goroutines run, even for a time that is not positive. It is false once the alarm is closed.
	Sleep(time.Duration) bool
	// Close ends a sleep. Any goroutine may call it, any number of times.
	Close()
}

type portable struct {
	timer  *time.Timer
	closed chan struct{}
	once   sync.Once
}

func newPortable() Alarm { return &portable{timer: time.NewTimer(0), closed: make(chan struct{})} }

func (a *portable) Sleep(d time.Duration) bool {
	a.timer.Reset(d)
	select {
	case <-a.timer.C:
	case <-a.closed:
	}
	select {
	case <-a.closed:
		return false
	default:
		return true
	}
}

func (a *portable) Close() { a.once.Do(func() { close(a.closed) }) }
