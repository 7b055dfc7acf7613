package lab

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/host/cli"
	"github.com/hindsight/hindsight/internal/lab/picture"
	"github.com/hindsight/hindsight/internal/lab/rig"
)

// timelineSpans holds a few seconds of a full server, in a trace that Perfetto opens at once.
const timelineSpans = 1 << 16

type profileReport struct {
	ecs.Profile
	// TickMicros is the mean tick, timed from outside the profiler. It is left out when counting allocations.
	TickMicros     float64          `json:"tick_mean_us,omitempty"`
	Mispredictions int64            `json:"mispredictions"`
	Bandwidth      *bandwidthReport `json:"bandwidth,omitempty"`
	Experiment     *experiment      `json:"experiment,omitempty"`

	timeline []ecs.Span
}

// profiling is a match to profile.
type profiling struct {
	matchFlags
	duration    time.Duration
	allocations bool
}

func profileCommand[I any](g *game.Game[I]) *cobra.Command {
	var (
		out               output
		match             profiling
		moves             []string
		trace, plot, from string
	)
	command := &cobra.Command{
		Use:   "profile",
		Short: "Time every system, count the bits of every field, and try other orders",
		Long: `Let the game's bot play a match, and time every system of the server and of one client. Per-command systems and
time under a shift are listed inside the system that runs them. Then count the bits that each field costs.

--move plays the same seeded match in both orders, and shows what changed in time, hit accuracy and mispredictions.
It overrides any constraint in its way, and says which.`,
		Example: `  netlab profile --players 64 --duration 10s
  netlab profile --trace tick.json --plot tick.png
  netlab profile --move 'StoreHistory before SmoothClients'
  netlab profile --from http://127.0.0.1:27961/profile`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if err := cmp.Or(match.check(command), checkDuration(match.duration), cli.Usage(picture.Check(plot)), cli.Usage(picture.CheckFolder(trace))); err != nil {
				return err
			}
			var report *profileReport
			switch ignored := firstChanged(command, "move", "allocs", "players", "duration"); {
			case from != "" && ignored != "":
				return usage("--from reads what a server has measured, so --%s does not apply", ignored)
			case from != "":
				report, err = fetchProfile(command.Context(), from)
			case len(moves) > 0:
				report, err = runExperiment(command.Context(), g, match, moves, newProgress(command))
			default:
				report, err = profileMatch(command.Context(), g, match, newProgress(command))
			}
			if err != nil {
				return err
			}
			return cmp.Or(out.print(command, report), report.save(trace, plot))
		},
	}
	flags := command.Flags()
	flags.DurationVar(&match.duration, "duration", 10*time.Second, "how much of the match to measure, in virtual time")
	flags.BoolVar(&match.allocations, "allocs", false, "count allocations too, which is much slower")
	flags.StringArrayVar(&moves, "move", nil, "an `experiment`: 'A before B' or 'A after B'; may be repeated")
	flags.StringVar(&trace, "trace", "", "write the last ticks to a `file` for Perfetto")
	flags.StringVar(&plot, "plot", "", "draw a median tick in a .png, .svg or .pdf `file`")
	flags.StringVar(&from, "from", "", "read the profile of a running server at this `URL`")
	match.flags(command, g.Settings, 16, 60)
	out.flags(command)
	return command
}

func profileMatch[I any](ctx context.Context, g *game.Game[I], config profiling, progress *progress) (*profileReport, error) {
	host, err := rig.NewMemory(g, config.server)
	if err != nil {
		return nil, err
	}
	players, err := gather(ctx, g, host, &config.matchFlags, progress)
	if err != nil {
		return nil, err
	}
	server := host.Server()
	profiler := ecs.NewProfiler(ecs.ProfilerConfig{Allocations: config.allocations, TimelineSpans: timelineSpans})
	server.SetProfiler(profiler)
	host.Run(samplePeriod) // so that the server is listed first
	players.clients[0].SetProfiler(profiler)
	meter := &tickMeter{server: server}
	host.Match.Tick = meter.advance
	host.Run(samplePeriod) // the profiler meets each system, which allocates
	profiler.Reset()
	meter.ticks = nil

	bits := countBits((*engine.Handle)(server.World).State().World.Def)
	defer bits.stop()
	played, err := players.play(ctx, config.duration, progress)
	if err != nil {
		return nil, err
	}
	report := &profileReport{Profile: profiler.Profile(), Mispredictions: played.Mispredictions, Bandwidth: bits.report(played)}
	if !config.allocations {
		report.TickMicros = meter.meanMicros()
	}
	report.timeline = report.Timeline
	report.Timeline = nil
	return report, nil
}

func fetchProfile(ctx context.Context, address string) (*profileReport, error) {
	const maxBytes, maxDepth, timeout = 16 << 20, 16, 10 * time.Second
	target, err := url.Parse(address)
	if err != nil || target.Scheme != "http" && target.Scheme != "https" {
		return nil, usage("--from is %q: give the server's metrics address as a URL, such as http://127.0.0.1:27961/profile", address)
	}
	if target.Path == "" || target.Path == "/" {
		target.Path = "/profile"
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Timeout: timeout}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answers %s", target.Redacted(), printable(response.Status))
	}
	var r profileReport
	if err := json.NewDecoder(io.LimitReader(response.Body, maxBytes)).Decode(&r.Profile); err != nil {
		return nil, fmt.Errorf("%s does not answer with a profile of at most 16 MiB: %w", target.Redacted(), err)
	} else if len(r.Frames) == 0 {
		return nil, fmt.Errorf("%s has not timed a tick", target.Redacted())
	}
	for _, timings := range [][]ecs.Timing{r.Frames, r.Systems} {
		for i := range timings {
			timings[i].Name, timings[i].Frame, timings[i].Depth = printable(timings[i].Name), printable(timings[i].Frame), min(timings[i].Depth, maxDepth)
		}
	}
	r.timeline = r.Timeline
	r.Timeline = nil
	return &r, nil
}

func (r *profileReport) save(trace, plot string) error {
	if trace != "" {
		var data bytes.Buffer
		if err := cmp.Or(ecs.Profile{Timeline: r.timeline}.WriteTrace(&data), picture.WriteFile(trace, &data)); err != nil {
			return err
		}
	}
	if plot == "" {
		return nil
	}
	return picture.SaveTick(medianTick(r.timeline), plot)
}

// medianTick returns the spans of the server's tick of median length.
func medianTick(timeline []ecs.Span) []ecs.Span {
	var ticks [][]ecs.Span
	for start, end := len(timeline)-1, len(timeline); start >= 0; start-- {
		if timeline[start].Depth == 0 {
			if timeline[start].Frame == "server" {
				ticks = append(ticks, timeline[start:end])
			}
			end = start
		}
	}
	if len(ticks) == 0 {
		return nil
	}
	slices.SortFunc(ticks, func(a, b []ecs.Span) int { return cmp.Compare(a[0].Micros, b[0].Micros) })
	return ticks[len(ticks)/2]
}

// systemsMicros is what the server's own systems add up to in a mean tick.
func (r *profileReport) systemsMicros() (sum float64) {
	for _, frame := range r.Frames {
		for _, system := range r.Systems {
			if frame.Name == "server" && system.Frame == frame.Name && system.Depth == 1 {
				sum += system.TotalMicros / float64(frame.Calls)
			}
		}
	}
	return sum
}

func (r *profileReport) text(out io.Writer) {
	if r.Experiment != nil {
		r.Experiment.text(out)
		return
	}
	_ = r.WriteTable(out) // into memory
	if r.TickMicros > 0 {
		fmt.Fprintf(out, "\nThe server's systems add up to %.1f µs of a mean tick of %.1f µs, timed from outside.\n", r.systemsMicros(), r.TickMicros)
	}
	if r.Bandwidth != nil {
		r.Bandwidth.text(out)
	}
}
