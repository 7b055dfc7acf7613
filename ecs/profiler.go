package ecs

import (
	"cmp"

	"github.com/hindsight/hindsight/internal/plumbing/schedule"
)

// ProfilerConfig sets up a [Profiler]. Its zero value is ready to use.
type ProfilerConfig struct {
	// Allocations counts each system's allocations too. That stops the whole process around every call, and counts
	// other goroutines' as well: it is for a lab, not a live server.
	Allocations bool
	// TimelineSpans is how many of the latest calls [Profile.Timeline] holds: 4,096 by default.
	TimelineSpans int
}

// Profiler times the systems of the worlds that it is given to, with game.World.SetProfiler. One goroutine must run
// them all; any may call [Profiler.Profile] and [Profiler.Reset]. A command's systems are listed under the system
// that runs the command.
//
// Each system runs with the pprof labels "schedule" and "system", which replace the goroutine's own, and in a
// runtime/trace region.
type Profiler schedule.Profiler

// NewProfiler returns a profiler that has timed nothing yet.
func NewProfiler(config ProfilerConfig) *Profiler {
	const defaultTimelineSpans = 4096
	spans := cmp.Or(max(config.TimelineSpans, 0), defaultTimelineSpans)
	return (*Profiler)(schedule.NewProfiler(config.Allocations, spans))
}

// Begin starts timing a part of the running system, until [Profiler.End]. Outside a system both do nothing.
func (p *Profiler) Begin(name string) { (*schedule.Profiler)(p).Begin(name) }

// End ends what the last [Profiler.Begin] started.
func (p *Profiler) End() { (*schedule.Profiler)(p).End() }

// Reset forgets all that has been measured.
func (p *Profiler) Reset() { (*schedule.Profiler)(p).Reset() }

// Profile returns the figures of the frames that have ended since the last [Profiler.Reset].
func (p *Profiler) Profile() Profile {
	profile := Profile{Frames: []Timing{}, Systems: []Timing{}}
	addTiming := func(t schedule.Timing) {
		if t.Depth == 0 {
			profile.Frames = append(profile.Frames, Timing(t))
		} else {
			profile.Systems = append(profile.Systems, Timing(t))
		}
	}
	addSpan := func(s schedule.Span) { profile.Timeline = append(profile.Timeline, Span(s)) }
	(*schedule.Profiler)(p).Read(addTiming, addSpan)
	return profile
}
