package overlay

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/game/window/internal/ui"
)

// Timings shows what one profiler measured in the last second.
type Timings struct {
	// Profiler is nil while the overlay is off.
	Profiler *ecs.Profiler

	since time.Duration
	rows  []ecs.Timing
}

// Start returns a new profiler to give to a world, or nil if on is false.
func (t *Timings) Start(on bool, now time.Duration) *ecs.Profiler {
	*t = Timings{since: now}
	if on {
		t.Profiler = ecs.NewProfiler(ecs.ProfilerConfig{TimelineSpans: 1})
	}
	return t.Profiler
}

// Draw shows the table under a title.
func (t *Timings) Draw(c *Column, title string, now time.Duration) {
	if t.Profiler == nil {
		return
	}
	if now-t.since >= time.Second {
		profile := t.Profiler.Profile()
		t.Profiler.Reset()
		t.since = now
		t.rows = slices.Concat(profile.Frames, profile.Systems)
	}

	x, y := c.panel(title, "in the last second", float64(len(t.rows)+1)*lineHeight)
	c.Text(fmt.Sprintf("%-21s %5s %8s %8s", "system", "calls", "p50 µs", "p99 µs"), x, y, ui.Mono(ui.Dim))
	for _, row := range t.rows {
		y += lineHeight
		c.Fill(x, y+1, (Width-2*padding)*min(row.Share, 1), lineHeight-2, ui.Cool.Fade(0.25))
		name := strings.Repeat(" ", row.Depth) + row.Name
		c.Text(fmt.Sprintf("%-21.21s %5d %8.1f %8.1f", name, row.Calls, row.P50Micros, row.P99Micros), x, y, ui.Mono(ui.Ink))
	}
}
