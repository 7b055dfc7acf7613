package game

import (
	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/internal/plumbing/schedule"
)

// SetProfiler starts timing this world's systems, or stops if p is nil. Time spent in the past is listed as "shift",
// under the system that went there. Call it between ticks or frames.
func (w *World) SetProfiler(p *ecs.Profiler) {
	state := w.state()
	for _, runner := range state.Runners {
		runner.SetProfiler((*schedule.Profiler)(p))
	}
	if state.StopProfiling != nil {
		state.StopProfiling()
	}
	if p == nil {
		return
	}
	state.StopProfiling = state.Shifter.Shifting.Listen(func(started bool) {
		if started {
			p.Begin("shift")
		} else {
			p.End()
		}
	})
}
