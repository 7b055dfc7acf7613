package window

import (
	"sync/atomic"
	"time"
)

const (
	blockedAfter  = 100 * time.Millisecond
	blockedPeriod = 16 * time.Millisecond
)

// meanwhile calls wait, and if that blocks, repeats step on another goroutine until it returns. Windows holds a
// program in its event loop for as long as the window is dragged.
func meanwhile(step, wait func()) {
	var returned atomic.Bool
	stopped := make(chan struct{})
	timer := time.AfterFunc(blockedAfter, func() {
		defer close(stopped)
		for !returned.Load() {
			step()
			time.Sleep(blockedPeriod)
		}
	})
	wait()
	returned.Store(true)
	if !timer.Stop() {
		<-stopped
	}
}

// keepPlaying is a frame with no picture and no key held, which keeps the connection.
func (a *app[I]) keepPlaying() {
	if a.host.Demo != nil || a.keptErr != nil {
		return
	}
	var nothing I
	a.keptUntil = time.Since(a.started)
	_, a.keptErr = a.host.Advance(a.keptUntil, 0, nothing)
	if a.host.Client != nil {
		a.host.Client.Present(a.scene.Input)
	}
}
