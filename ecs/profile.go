package ecs

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Profile is what a [Profiler] has measured. It marshals to JSON and back.
type Profile struct {
	// Frames times each outermost schedule as a whole: a server's tick, a client's frame.
	Frames []Timing `json:"frames"`
	// Systems is in order of first call. Each is followed by those that run inside it.
	Systems []Timing `json:"systems"`
	// Timeline holds the latest whole frames, each call in order of its start.
	Timeline []Span `json:"timeline,omitempty"`
}

// Timing sums up the calls of one system. Percentiles are of single calls, and within 2%.
type Timing struct {
	// Schedule is "span" for what [Profiler.Begin] started.
	Schedule string `json:"schedule"`
	Name     string `json:"name"`
	// Frame is the outermost schedule, and Parent the system that this one runs inside, if any.
	Frame  string `json:"frame"`
	Parent string `json:"parent,omitempty"`
	// Depth is 0 for a frame, 1 for its own systems, and one more for each parent.
	Depth       int     `json:"depth"`
	Calls       int64   `json:"calls"`
	P50Micros   float64 `json:"p50_us"`
	P99Micros   float64 `json:"p99_us"`
	MaxMicros   float64 `json:"max_us"`
	TotalMicros float64 `json:"total_us"`
	// Share is of the frames' time, from 0 to 1. Like the other figures, it includes what runs inside.
	Share float64 `json:"share"`
	// AllocsPerCall is nil unless allocations were counted.
	AllocsPerCall *float64 `json:"allocs_per_call,omitempty"`
}

// Span is one call, or at Depth 0 one frame. Its start is counted from the making of the profiler.
type Span struct {
	Name        string  `json:"name"`
	Frame       string  `json:"frame"`
	Depth       int     `json:"depth"`
	StartMicros float64 `json:"start_us"`
	Micros      float64 `json:"us"`
}

// WriteTable writes each frame and its systems as aligned text.
func (p Profile) WriteTable(w io.Writer) error {
	var text strings.Builder
	label := func(t Timing) string { return strings.Repeat("  ", max(t.Depth, 0)) + t.Name }
	width := len("system")
	for _, t := range slices.Concat(p.Frames, p.Systems) {
		width = max(width, len(label(t)))
	}

	fmt.Fprintf(&text, "%-*s %9s %9s %9s %9s %7s", width, "system", "calls", "p50 µs", "p99 µs", "max µs", "share")
	if len(p.Frames) > 0 && p.Frames[0].AllocsPerCall != nil {
		text.WriteString("  allocs/call")
	}
	for _, frame := range p.Frames {
		for _, t := range slices.Concat([]Timing{frame}, p.Systems) {
			if t.Frame != frame.Name {
				continue
			}
			fmt.Fprintf(&text, "\n%-*s %9d %9.1f %9.1f %9.1f %6.1f%%",
				width, label(t), t.Calls, t.P50Micros, t.P99Micros, t.MaxMicros, 100*t.Share)
			if t.AllocsPerCall != nil {
				fmt.Fprintf(&text, " %12.2f", *t.AllocsPerCall)
			}
		}
	}
	_, err := fmt.Fprintln(w, text.String())
	return err
}

// WriteTrace writes the timeline in the Trace Event format, which Perfetto opens, with a track for each frame.
func (p Profile) WriteTrace(w io.Writer) error {
	type event struct {
		Name     string            `json:"name"`
		Phase    string            `json:"ph"`
		Start    float64           `json:"ts"`
		Duration float64           `json:"dur"`
		Process  int               `json:"pid"`
		Thread   int               `json:"tid"`
		Args     map[string]string `json:"args,omitempty"`
	}

	events := []event{}
	tracks := map[string]int{}
	for _, span := range p.Timeline {
		if tracks[span.Frame] == 0 {
			tracks[span.Frame] = len(tracks) + 1
			events = append(events, event{
				Name: "thread_name", Phase: "M", Process: 1, Thread: len(tracks), Args: map[string]string{"name": span.Frame},
			})
		}
		events = append(events, event{
			Name: span.Name, Phase: "X", Start: span.StartMicros, Duration: span.Micros, Process: 1, Thread: tracks[span.Frame],
		})
	}
	return json.NewEncoder(w).Encode(map[string][]event{"traceEvents": events})
}
