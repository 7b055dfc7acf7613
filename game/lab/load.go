package lab

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/lab/rig"
	"github.com/hindsight/hindsight/internal/lab/rig/quicrig"
)

// loadReport leaves out the server's figures when that runs elsewhere, and the wire's when there is none.
type loadReport struct {
	played
	*serverLoad
	*wireLoad
}

type serverLoad struct {
	Ticks          int     `json:"ticks"`
	TickP50Micros  float64 `json:"tick_p50_us"`
	TickP99Micros  float64 `json:"tick_p99_us"`
	TickMaxMicros  float64 `json:"tick_max_us"`
	TickMeanMicros float64 `json:"tick_mean_us"`
	AllocsPerTick  float64 `json:"allocs_per_tick"`
	Frags          int64   `json:"frags"`
	// Entries are the states of entities that were sent; DeferredEntries had to wait for lack of room.
	Entries         int64 `json:"entries"`
	DeferredEntries int64 `json:"deferred_entries"`

	countsFrags bool
}

func loadCommand[I any](g *game.Game[I], config Config) *cobra.Command {
	var (
		out       output
		match     matchFlags
		duration  time.Duration
		transport string
		remote    quicrig.Remote
	)
	command := &cobra.Command{
		Use:   "load",
		Short: "Measure what players cost a server",
		Long: `Measure what players cost a server. Each is a real client that the game's bot plays.

In memory the match runs on virtual time, and only the server's ticks are timed. Over QUIC it runs in real time, with
the clients in a second process; allocations and CPU are then the whole server's, QUIC included. With --connect it
only drives clients, against a server of yours. Bytes are the game's own, and QUIC's are reported apart.`,
		Example: `  netlab load --players 64 --duration 10s
  netlab load --players 64 --transport quic --json
  netlab load --players 16 --connect 127.0.0.1:27960 --rtt 80ms`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if err := cmp.Or(match.check(command), checkDuration(duration), checkTransport(transport)); err != nil {
				return err
			}

			ctx := command.Context()
			progress := newProgress(command)
			serverFlag := firstChanged(command, "map", "bots", "tick-rate", "snapshot-rate", "lagcomp", "max-rewind", "off")
			clientFlag := firstChanged(command, "fingerprint", "password")
			var report loadReport
			switch {
			case g.NewBot == nil:
				return rig.ErrNoBot
			case remote.Address == "" && clientFlag != "":
				return usage("--%s goes with --connect", clientFlag)
			case remote.Address != "" && serverFlag != "":
				return usage("--connect only drives clients, so --%s does not apply: give it to the server", serverFlag)
			case remote.Address != "" && transport != "quic" && command.Flags().Changed("transport"):
				return usage("--connect is always over quic")
			case remote.Address != "":
				report.played, err = loadRemote(ctx, g, remote, &match, duration, progress)
			case transport == "quic":
				report, err = loadQUIC(command, g, config, &match, duration)
			default:
				report, err = loadMemory(ctx, g, config, &match, duration, progress)
			}
			if err != nil {
				return err
			}

			err = out.print(command, &report)
			if err == nil && report.Disconnects > 0 {
				err = fmt.Errorf("%d of %d players lost their connection", report.Disconnects, report.Players)
			}
			return err
		},
	}

	flags := command.Flags()
	flags.DurationVar(&duration, "duration", 10*time.Second, "how long to measure, once all have joined and warmed up")
	flags.StringVar(&transport, "transport", "memory", "memory or quic")
	flags.StringVar(&remote.Address, "connect", "", "drive clients against the server at `host:port`")
	flags.StringVar(&remote.Fingerprint, "fingerprint", "", "that server's key, in `hex` (default: trust it on first use)")
	flags.StringVar(&remote.Password, "password", "", "that server's password")
	match.flags(command, g.Settings, 16, 60)
	out.flags(command)
	return command
}

func loadMemory[I any](
	ctx context.Context, g *game.Game[I], config Config, match *matchFlags, duration time.Duration, progress *progress,
) (r loadReport, err error) {
	host, err := rig.NewMemory(g, match.server)
	if err != nil {
		return r, err
	}
	players, err := gather(ctx, g, host, match, progress)
	if err != nil {
		return r, err
	}

	meter := &tickMeter{server: host.Server(), countAllocs: true}
	host.Match.Tick = meter.advance
	finish := watchServer(config, meter)
	r.played, err = players.play(ctx, duration, progress)
	r.serverLoad = finish()
	return r, err
}

func loadRemote[I any](
	ctx context.Context, g *game.Game[I], remote quicrig.Remote, match *matchFlags, duration time.Duration, progress *progress,
) (played, error) {
	host := quicrig.Connect(ctx, g, remote)
	defer host.Close()
	players, err := gather(ctx, g, host, match, progress)
	if err != nil {
		return played{}, err
	}
	return players.play(ctx, duration, progress)
}

// watchServer starts measuring, and returns the function that ends it.
func watchServer(config Config, meter *tickMeter) (finish func() *serverLoad) {
	frags := func() int64 { return 0 }
	if config.Frags != nil {
		frags = func() int64 { return config.Frags(meter.server) }
	}

	meter.ticks = meter.ticks[:0]
	meter.allocs = 0
	fragsBefore := frags()
	before := meter.server.Counts(game.Player{})

	return func() *serverLoad {
		after := meter.server.Counts(game.Player{})
		return &serverLoad{
			Ticks:           len(meter.ticks),
			TickP50Micros:   meter.quantileMicros(0.5),
			TickP99Micros:   meter.quantileMicros(0.99),
			TickMaxMicros:   meter.quantileMicros(1),
			TickMeanMicros:  meter.meanMicros(),
			AllocsPerTick:   float64(meter.allocs) / float64(max(len(meter.ticks), 1)),
			Frags:           frags() - fragsBefore,
			Entries:         after.Entries - before.Entries,
			DeferredEntries: after.DeferredEntries - before.DeferredEntries,
			countsFrags:     config.Frags != nil,
		}
	}
}

func (r *loadReport) text(out io.Writer) {
	t := table{layout: "ll"}
	t.add("players\t%d, of whom %d were disconnected", r.Players, r.Disconnects)
	t.add("each sees\t%.1f other players, %.1f entities in all; %.2f%% frozen", r.PlayersSeen, r.EntitiesSeen, 100*r.FrozenShare)
	t.add("each moves\t%.0f bytes/s down, %.0f up", r.DownBytes, r.UpBytes)
	if r.wireLoad != nil {
		t.add("QUIC adds\t%.0f bytes/s down in %.0f packets, %.0f up in %.0f; UDP and IP add 28 a packet",
			r.OverheadDown, r.PacketsDown, r.OverheadUp, r.PacketsUp)
		if r.PeakBytes > 0 { // or else this system does not tell
			t.add("server\t%.1f%% of a core, %.1f MiB at most", 100*r.CPUShare, float64(r.PeakBytes)/(1<<20))
		}
	}
	if s := r.serverLoad; s != nil {
		t.add("tick\tp50 %.0f µs, p99 %.0f µs, max %.0f µs over %d ticks", s.TickP50Micros, s.TickP99Micros, s.TickMaxMicros, s.Ticks)
		t.add("allocations\t%.2f a tick", s.AllocsPerTick)
		t.add("updates\t%d sent, %d deferred", s.Entries, s.DeferredEntries)
		if s.countsFrags {
			t.add("frags\t%d", s.Frags)
		}
	}
	t.write(out)
}
