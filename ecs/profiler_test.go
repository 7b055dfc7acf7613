package ecs_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"runtime/pprof"
	"runtime/trace"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/internal/plumbing/schedule"
)

// nested is a tick of First, Commands and Last, where Commands runs Move twice. body runs in every system.
func nested(t testing.TB, p *ecs.Profiler, body func(system string, tick int)) *schedule.Runner[int] {
	build := func(s *schedule.Schedule[int]) *schedule.Runner[int] {
		runner, err := s.Build(nil)
		if err != nil {
			t.Fatal(err)
		}
		runner.SetProfiler((*schedule.Profiler)(p))
		return runner
	}
	command, server := schedule.New[int]("command"), schedule.New[int]("server")
	command.Add("Move", func(tick int) { body("Move", tick) })
	commands := build(command)
	server.Add("First", func(tick int) { body("First", tick) })
	server.Add("Commands", func(tick int) { commands.Run(tick); commands.Run(tick) })
	server.Add("Last", func(tick int) { body("Last", tick) })
	return build(server)
}

func TestProfileOnAKnownClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := ecs.NewProfiler(ecs.ProfilerConfig{})
		runner := nested(t, p, func(system string, tick int) {
			switch system {
			case "First":
				time.Sleep(time.Duration(tick) * time.Microsecond)
			case "Move":
				time.Sleep(10 * time.Microsecond)
				p.Begin("shift")
				time.Sleep(40 * time.Microsecond)
				p.End()
			}
		})
		for tick := 1; tick <= 1000; tick++ {
			runner.Run(tick)
		}
		const total = 600_500
		want := ecs.Profile{
			Frames: []ecs.Timing{{Schedule: "server", Name: "server", Frame: "server", Calls: 1000, P50Micros: 600, P99Micros: 1090, MaxMicros: 1100, TotalMicros: total, Share: 1}},
			Systems: []ecs.Timing{
				{Schedule: "server", Name: "First", Depth: 1, Calls: 1000, P50Micros: 500, P99Micros: 990, MaxMicros: 1000, TotalMicros: 500_500},
				{Schedule: "server", Name: "Commands", Depth: 1, Calls: 1000, P50Micros: 100, P99Micros: 100, MaxMicros: 100, TotalMicros: 100_000},
				{Schedule: "command", Name: "Move", Parent: "Commands", Depth: 2, Calls: 2000, P50Micros: 50, P99Micros: 50, MaxMicros: 50, TotalMicros: 100_000},
				{Schedule: "span", Name: "shift", Parent: "Move", Depth: 3, Calls: 2000, P50Micros: 40, P99Micros: 40, MaxMicros: 40, TotalMicros: 80_000},
				{Schedule: "server", Name: "Last", Depth: 1, Calls: 1000},
			},
		}
		for i := range want.Systems {
			want.Systems[i].Frame = "server"
			want.Systems[i].Share = want.Systems[i].TotalMicros / total
		}
		got := p.Profile()
		got.Timeline = nil
		if diff := cmp.Diff(want, got, cmp.Comparer(func(a, b float64) bool { return math.Abs(a-b) <= 0.02*max(a, b) })); diff != "" {
			t.Error(diff)
		}
		p.Reset()
		if !cmp.Equal(p.Profile(), ecs.Profile{Frames: []ecs.Timing{}, Systems: []ecs.Timing{}}) {
			t.Errorf("after Reset: %+v", p.Profile())
		}
	})
}

func TestTimelineKeepsWholeFrames(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := ecs.NewProfiler(ecs.ProfilerConfig{TimelineSpans: 10})
		runner := nested(t, p, func(string, int) { time.Sleep(time.Microsecond) })
		for tick := range 5 {
			runner.Run(tick)
		}
		var data bytes.Buffer
		if err := p.Profile().WriteTrace(&data); err != nil {
			t.Fatal(err)
		}
		var file struct {
			TraceEvents []struct {
				Name, Ph string
				Ts, Dur  float64
			}
		}
		if err := json.Unmarshal(data.Bytes(), &file); err != nil {
			t.Fatal(err)
		}
		const want = "[{thread_name M 0 0} {server X 16 4} {First X 16 1} {Commands X 17 2} {Move X 17 1} {Move X 18 1} {Last X 19 1}]"
		if got := fmt.Sprint(file.TraceEvents); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	})
}

var kept *[64]byte

func TestAllocationsGoToTheirSystem(t *testing.T) {
	p := ecs.NewProfiler(ecs.ProfilerConfig{Allocations: true})
	runner := nested(t, p, func(system string, _ int) {
		if system == "Move" {
			kept = new([64]byte)
		}
	})
	runner.Run(0)
	p.Reset()
	for tick := range 100 {
		runner.Run(tick)
	}
	for _, system := range p.Profile().Systems {
		if want := map[string]float64{"Move": 1, "Commands": 2}[system.Name]; math.Round(*system.AllocsPerCall) != want {
			t.Errorf("%s allocates %g a call, want %g", system.Name, *system.AllocsPerCall, want)
		}
	}
}

func TestRunningAllocatesNothing(t *testing.T) {
	for _, p := range []*ecs.Profiler{nil, ecs.NewProfiler(ecs.ProfilerConfig{})} {
		runner := nested(t, p, func(string, int) {})
		if allocs := testing.AllocsPerRun(100, func() { runner.Run(0) }); allocs != 0 {
			t.Errorf("%g allocations a tick; profiling: %v", allocs, p != nil)
		}
	}
}

func TestAReaderSeesOnlyWholeFrames(t *testing.T) {
	p := ecs.NewProfiler(ecs.ProfilerConfig{TimelineSpans: 16})
	runner := nested(t, p, func(string, int) {})
	var running sync.WaitGroup
	defer running.Wait()
	running.Go(func() {
		for tick := range 20_000 {
			runner.Run(tick)
		}
	})
	for range 200 {
		if profile := p.Profile(); len(profile.Frames) > 0 && profile.Systems[2].Calls != 2*profile.Frames[0].Calls {
			t.Fatalf("a part of a frame shows: %+v", profile)
		}
		p.Reset()
	}
}

func TestProfilingSurvivesAPanicAndStraySpans(t *testing.T) {
	p := ecs.NewProfiler(ecs.ProfilerConfig{})
	runner := nested(t, p, func(system string, tick int) {
		p.End()
		if system == "Move" && tick == 0 {
			p.Begin("never ended")
			panic("on purpose")
		}
	})
	func() {
		defer func() { _ = recover() }()
		runner.Run(0)
	}()
	p.Begin("outside")
	runner.Run(1)
	if profile := p.Profile(); len(profile.Frames) != 1 || profile.Frames[0].Calls != 2 || len(profile.Systems) != 5 {
		t.Errorf("got %+v", profile)
	}
}

func TestSystemsCarryLabelsAndRegions(t *testing.T) {
	labels := func() string {
		var text strings.Builder
		_ = pprof.Lookup("goroutine").WriteTo(&text, 1)
		return text.String()
	}
	var during string
	runner := nested(t, ecs.NewProfiler(ecs.ProfilerConfig{}), func(system string, _ int) {
		if system == "Move" {
			during = labels()
		}
	})
	var traced bytes.Buffer
	if err := trace.Start(&traced); err != nil {
		t.Skip(err)
	}
	runner.Run(0)
	trace.Stop()
	if !strings.Contains(during, `"schedule":"command", "system":"Move"`) || strings.Contains(labels(), `"system"`) {
		t.Errorf("during Move:\n%s\nafterwards:\n%s", during, labels())
	}
	if !bytes.Contains(traced.Bytes(), []byte("Commands")) {
		t.Error("the execution trace has no region for Commands")
	}
}

func BenchmarkRunner(b *testing.B) {
	for name, p := range map[string]*ecs.Profiler{"off": nil, "on": ecs.NewProfiler(ecs.ProfilerConfig{})} {
		b.Run(name, func(b *testing.B) {
			runner := nested(b, p, func(string, int) {})
			b.ReportAllocs()
			for b.Loop() {
				runner.Run(0)
			}
		})
	}
}
