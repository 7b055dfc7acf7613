package game

import "github.com/hindsight/hindsight/ecs"

type profiled interface{ SetProfiler(*ecs.Profiler) }

// SetProfiler starts timing this world's systems, or stops if p is nil.
func (w *World) SetProfiler(p *ecs.Profiler) {
	for _, runner := range w.runners {
		runner.SetProfiler(p)
	}
}
