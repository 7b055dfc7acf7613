package game

import (
	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/internal/schedule"
)

type profiled interface{ SetProfiler(*schedule.Profiler) }

// SetProfiler starts timing this world's systems, or stops if p is nil. Time spent in the past is listed as "shift",
// under the system that went there. Call it between ticks or frames.
func (w *World) SetProfiler(p *ecs.Profiler) {
	for _, runner := range w.runners {
		runner.SetProfiler((*schedule.Profiler)(p))
	}
	if w.state.OnShift = nil; p == nil {
		return
	}
	w.state.OnShift = func(started bool) {
		if started {
			p.Begin("shift")
		} else {
			p.End()
		}
	}
}
