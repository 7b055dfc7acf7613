package schedule

import (
	"context"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"sync"
	"time"

	"github.com/hindsight/hindsight/internal/plumbing/stopwatch"
)

// Profiler is ecs.Profiler.
type Profiler struct {
	allocations bool
	epoch       time.Duration
	// paused is the time spent counting allocations, which the clock leaves out.
	paused time.Duration
	memory runtime.MemStats
	// frame holds the calls of the outermost run in order of their start, and open those that have not ended.
	frame   []call
	open    []openCall
	tracing bool

	mutex    sync.Mutex // guards the sites' children and figures, and the timeline
	top      site
	timeline []call // a ring
	recorded int
}

// site is a system, in the place from which it is called.
type site struct {
	schedule, name string
	parent         *site
	children       []*site
	depth          int
	labels         context.Context
	figures
}

type call struct {
	site       *site
	start, end time.Duration
	allocs     uint64
}

type openCall struct {
	index  int
	region *trace.Region
}

// NewProfiler returns a profiler that has timed nothing yet.
func NewProfiler(allocations bool, timelineSpans int) *Profiler {
	return &Profiler{
		allocations: allocations, epoch: stopwatch.Now(), top: site{depth: -1, labels: context.Background()},
		timeline: make([]call, timelineSpans),
	}
}

// SetProfiler starts timing the runner's systems, or stops if p is nil.
func (r *Runner[C]) SetProfiler(p *Profiler) { r.profiler = p }

// spanSchedule is the [Timing.Schedule] of what [Profiler.Begin] starts.
const spanSchedule = "span"

// Begin starts timing a part of the running system, until [Profiler.End]. Outside a system both do nothing.
func (p *Profiler) Begin(name string) {
	if len(p.open) > 0 {
		p.begin(spanSchedule, name, p.read())
	}
}

// End ends what the last [Profiler.Begin] started.
func (p *Profiler) End() {
	if len(p.open) > 0 && p.current().schedule == spanSchedule {
		p.endTo(len(p.open)-1, p.read())
		pprof.SetGoroutineLabels(p.current().labels)
	}
}

// reading is the clock and the count of allocations. One ends a call and starts the next, which halves the cost.
type reading struct {
	at     time.Duration
	allocs uint64
}

func (p *Profiler) read() reading {
	now := reading{at: stopwatch.Now() - p.epoch - p.paused}
	if p.allocations {
		runtime.ReadMemStats(&p.memory)
		now.allocs = p.memory.Mallocs
		p.paused = stopwatch.Now() - p.epoch - now.at
	}
	return now
}

func (p *Profiler) current() *site {
	if len(p.open) == 0 {
		return &p.top
	}
	return p.frame[p.open[len(p.open)-1].index].site
}

func (p *Profiler) begin(schedule, name string, now reading) {
	at := p.child(p.current(), schedule, name)
	open := openCall{index: len(p.frame)}
	pprof.SetGoroutineLabels(at.labels)
	if p.tracing {
		open.region = trace.StartRegion(at.labels, name)
	}
	p.open = append(p.open, open)
	p.frame = append(p.frame, call{site: at, start: now.at, allocs: now.allocs})
}

// endTo ends calls until depth of them are open.
func (p *Profiler) endTo(depth int, now reading) {
	for len(p.open) > depth {
		open := p.open[len(p.open)-1]
		ended := &p.frame[open.index]
		ended.end = now.at
		ended.allocs = now.allocs - ended.allocs
		if open.region != nil {
			open.region.End()
		}
		p.open = p.open[:len(p.open)-1]
	}
}

func (p *Profiler) child(parent *site, schedule, name string) *site {
	for _, known := range parent.children {
		if known.name == name && known.schedule == schedule {
			return known
		}
	}

	added := &site{schedule: schedule, name: name, parent: parent, depth: parent.depth + 1}
	added.labels = pprof.WithLabels(parent.labels, pprof.Labels("schedule", schedule, "system", name))
	if schedule == spanSchedule {
		added.labels = pprof.WithLabels(parent.labels, pprof.Labels(spanSchedule, name))
	}

	p.mutex.Lock()
	defer p.mutex.Unlock()
	parent.children = append(parent.children, added)
	return added
}

func (r *Runner[C]) runProfiled(p *Profiler, context C) {
	outer := len(p.open)
	now := p.read()
	if outer == 0 {
		p.tracing = trace.IsEnabled()
		p.begin(r.name, r.name, now)
	}

	inner := len(p.open)
	defer func() {
		if len(p.open) > inner { // a system has panicked
			now = p.read()
		}
		p.endTo(outer, now)
		pprof.SetGoroutineLabels(p.current().labels)
		if outer == 0 {
			p.record()
		}
	}()

	for i := range r.systems {
		if system := &r.systems[i]; system.enabled(context) {
			p.begin(r.name, system.name, now)
			r.runSystem(system, context)
			now = p.read()
			p.endTo(inner, now)
		}
	}
}

// record publishes a whole frame under one lock, so that a reader never sees a part of one.
func (p *Profiler) record() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for i := range p.frame {
		c := &p.frame[i]
		c.site.add(c.end-c.start, c.allocs)
	}

	for rest := p.frame; len(rest) > 0; {
		copied := copy(p.timeline[p.recorded%len(p.timeline):], rest)
		rest = rest[copied:]
		p.recorded += copied
	}
	p.frame = p.frame[:0]
}
