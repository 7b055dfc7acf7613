package main

import (
	"runtime"
	"slices"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/internal/host/match"
	"github.com/hindsight/hindsight/physics"
)

// BenchmarkProfilerOverhead plays one seeded match of 64 clients twice, side by side, and profiles each tick in one
// copy, chosen at random. So both ticks of a pair do the same work. It reports their median ratio, in the thread's
// CPU time so that other processes do not count. Use -benchtime 500x.
func BenchmarkProfilerOverhead(b *testing.B) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	copies := [2]func(*ecs.Profiler) float64{timedMatch(b), timedMatch(b)}
	profilers := [2]*ecs.Profiler{nil, ecs.NewProfiler(ecs.ProfilerConfig{})}
	random := physics.NewRand(1, 0)
	var offs, ratios []float64
	for b.Loop() {
		var took [2]float64
		first := random.IntN(2)
		took[first] = copies[0](profilers[first])
		took[1-first] = copies[1](profilers[1-first])
		offs = append(offs, took[0])
		ratios = append(ratios, took[1]/took[0])
	}
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	b.ReportMetric(median(offs)/1000, "µs/tick")
	b.ReportMetric(100*(median(ratios)-1), "%overhead")
}

// timedMatch returns a function that plays on through the next tick, and gives that tick's nanoseconds.
func timedMatch(b *testing.B) func(*ecs.Profiler) float64 {
	m, err := match.New(arena.New(), game.ServerConfig{})
	if err != nil {
		b.Fatal(err)
	}
	for range 64 {
		c, err := m.Join(match.Joining{FrameRate: 60})
		if err == nil {
			err = m.Autoplay(c)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	m.Run(3 * time.Second)
	var took float64
	m.Tick = func(now time.Duration) time.Duration {
		start := threadNanos(b)
		next := m.Server.Advance(now)
		took = threadNanos(b) - start
		return next
	}
	return func(p *ecs.Profiler) float64 {
		m.Server.SetProfiler(p)
		took = 0
		m.RunUntil(time.Second, func() bool { return took > 0 })
		return took
	}
}

func threadNanos(b *testing.B) float64 {
	var now unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now); err != nil {
		b.Fatal(err)
	}
	return float64(now.Nano())
}
