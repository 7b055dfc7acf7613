package schedule

import "time"

// Timing is ecs.Timing.
type Timing struct {
	Schedule      string
	Name          string
	Frame         string
	Parent        string
	Depth         int
	Calls         int64
	P50Micros     float64
	P99Micros     float64
	MaxMicros     float64
	TotalMicros   float64
	Share         float64
	AllocsPerCall *float64
}

// Span is ecs.Span.
type Span struct {
	Name        string
	Frame       string
	Depth       int
	StartMicros float64
	Micros      float64
}

func micros(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }

// Read visits the figures of the frames that have ended since the last Reset, and then the timeline.
func (p *Profiler) Read(timing func(Timing), span func(Span)) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.top.visit(func(s *site) {
		if s.calls > 0 {
			timing(s.timing(p.allocations))
		}
	})

	whole := false // the ring may start in the middle of a frame
	for i := max(p.recorded-len(p.timeline), 0); i < p.recorded; i++ {
		c := p.timeline[i%len(p.timeline)]
		whole = whole || c.site.depth == 0
		if whole {
			span(Span{c.site.name, c.site.frame().name, c.site.depth, micros(c.start), micros(c.end - c.start)})
		}
	}
}

// Reset forgets all that has been measured.
func (p *Profiler) Reset() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.top.visit(func(s *site) { s.figures = figures{} })
	p.recorded = 0
}

func (s *site) visit(visit func(*site)) {
	for _, child := range s.children {
		visit(child)
		child.visit(visit)
	}
}

func (s *site) frame() *site {
	for s.depth > 0 {
		s = s.parent
	}
	return s
}

func (s *site) timing(allocations bool) Timing {
	t := Timing{
		Schedule:    s.schedule,
		Name:        s.name,
		Frame:       s.frame().name,
		Depth:       s.depth,
		Calls:       s.calls,
		P50Micros:   micros(s.quantile(0.5)),
		P99Micros:   micros(s.quantile(0.99)),
		MaxMicros:   micros(s.max),
		TotalMicros: micros(s.total),
		Share:       float64(s.total) / float64(max(s.frame().total, 1)),
	}
	if s.depth > 1 {
		t.Parent = s.parent.name
	}
	if allocations {
		t.AllocsPerCall = new(float64(s.allocs) / float64(s.calls))
	}
	return t
}
