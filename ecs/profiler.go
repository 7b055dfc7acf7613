package ecs

// Profiler times the systems of the runners that it is given to.
type Profiler struct{}

// SetProfiler starts timing the runner's systems, or stops if p is nil.
func (r *Runner[C]) SetProfiler(p *Profiler) { r.profiler = p }
