package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/host/cli"
	"github.com/hindsight/hindsight/internal/lab/accuracy"
	"github.com/hindsight/hindsight/internal/lab/picture"
	"github.com/hindsight/hindsight/internal/lab/rig"
	"github.com/hindsight/hindsight/internal/lab/rig/quicrig"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
)

const (
	defaultShots, maxShots = 2500, 100_000_000
	maxAccuracyPlayers     = 64

	defaultMissileSpeed, minMissileSpeed, maxMissileSpeed = 3000, 500, 100_000

	// A run of a sweep proves something only if few of its shots were clamped, and about half were seen to hit.
	maxClampedShare                  = 0.01
	minSeenHitShare, maxSeenHitShare = 0.4, 0.6
)

// trial is one run of the accuracy lab.
type trial struct {
	matchFlags
	shots, budgetBytes int
	transport          string
	fight, pixels      bool
	missiles           bool
	speed              float64 // of a missile
}

func accuracyCommand[I any](g *game.Game[I]) *cobra.Command {
	var (
		out            output
		base           trial
		plot           string
		maxWrong       float64
		compare, sweep bool
	)
	command := &cobra.Command{
		Use:   "accuracy",
		Short: "Check that what a player sees is what it hits",
		Long: `Check that what a player sees is what it hits.

Half of the players shoot, over the link that the flags describe; the rest are on bad links of their own. Shooters
aim from their drawn picture alone, within 0.1 unit of a target's edge, inside and outside by turns. The client's
verdict and the server's are found apart and then compared, and every disagreement is given a cause.

The shots are the lab's own and do no harm. The lab moves walkers itself: they pass through each other, and are taken
to the map's lifts, pads and teleporters. The game's bot moves anything else, with no button pressed. With --fight
the bot plays everyone and the shots are the game's own, by its own rules: the lab only moves the aim onto an edge.

With no flags it compares the three modes over a range of links. It fails if exact mode is not exact.`,
		Example: `  netlab accuracy --plot accuracy.png
  netlab accuracy --shots 10000 --rtt 150ms --jitter 20ms --loss 0.05 --json
  netlab accuracy --table --rtt 80ms --snapshot-rate 20
  netlab accuracy --transport quic --rtt 150ms --budget 64
  netlab accuracy --missiles --speed 28000 --rtt 150ms --loss 0.05
  netlab accuracy --sweep`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := cmp.Or(base.check(command), cli.Usage(picture.Check(plot))); err != nil {
				return err
			}
			isShare := maxWrong >= 0 && maxWrong <= 1 // and so not NaN
			if !isShare {
				return usage("--max-wrong is %g: use a share from 0 to 1, such as 0.001", maxWrong)
			}

			trials, err := plan(command, base, compare, sweep)
			if err != nil {
				return err
			}
			rows, err := runTrials(command.Context(), g, trials, newProgress(command))
			if err != nil {
				return err
			}

			var report textual = &rows[0]
			if len(rows) > 1 {
				report = newComparison(rows)
			}
			failures := []error{out.print(command, report)}
			if plot != "" {
				failures = append(failures, plotAccuracy(rows, sweep, plot))
			}
			for i := range rows {
				failures = append(failures, rows[i].verdict(trials[i].server.Off, sweep))
				if len(rows) == 1 || rows[i].Mode == trials[0].server.Mode {
					failures = append(failures, rows[i].Within(maxWrong))
				}
			}
			return errors.Join(failures...)
		},
	}

	flags := command.Flags()
	flags.IntVar(&base.shots, "shots", defaultShots, "shots in each run")
	flags.StringVar(&base.transport, "transport", "memory",
		"memory, on virtual time, or quic, in real time with the link simulated below it")
	flags.IntVar(&base.budgetBytes, "budget", 0,
		"the most `bytes` in a snapshot, from 64; a tight one defers entities (default: the link's)")
	flags.BoolVar(&base.fight, "fight", false, "let the game's bot play everyone, and judge the game's own shots")
	flags.BoolVar(&base.missiles, "missiles", false, "fire Rewound missiles that drop, and count those that pass 0.15 to 1 unit from an edge")
	flags.Float64Var(&base.speed, "speed", defaultMissileSpeed, "with --missiles, their speed in `units` a second")
	flags.BoolVar(&base.pixels, "pixels", false, "also rasterise the targets' skinned meshes, and set them against what a cast meets")
	flags.Float64Var(&maxWrong, "max-wrong", 1, "fail if more than this `share` of the shots differ, whatever the causes")
	flags.BoolVar(&compare, "table", false, "compare the three modes, on the given link or over a range of them")
	flags.BoolVar(&sweep, "sweep", false, "try exact mode over many links, tick rates and frame rates, with a rewind limit of 1s")
	flags.StringVar(&plot, "plot", "", "draw the result in a .png, .svg or .pdf `file`")
	base.flags(command, g.Settings, 8, 144)
	out.flags(command)
	return command
}

func (t *trial) check(command *cobra.Command) error {
	switch {
	case t.shots < 1 || t.shots > maxShots:
		return usage("--shots is %d: use 1 to %d", t.shots, maxShots)
	case t.players > maxAccuracyPlayers:
		return usage("--players is %d: use 1 to %d", t.players, maxAccuracyPlayers)
	case !(t.speed >= minMissileSpeed && t.speed <= maxMissileSpeed):
		return usage("--speed is %g: use %d to %d", t.speed, minMissileSpeed, maxMissileSpeed)
	case !t.missiles && command.Flags().Changed("speed"):
		return usage("--speed is that of missiles: add --missiles")
	case t.missiles && t.fight:
		return usage("--fight judges the game's own shots: drop it or --missiles")
	case t.budgetBytes != 0 && t.budgetBytes < transport.MinBudgetBytes:
		return usage("--budget is %d: use %d or more", t.budgetBytes, transport.MinBudgetBytes)
	}
	return cmp.Or(checkTransport(t.transport), t.matchFlags.check(command))
}

var linkFlagNames = []string{"rtt", "jitter", "loss", "burst", "kbps", "queue"}

// plan turns the flags into runs.
func plan(command *cobra.Command, base trial, compare, sweep bool) ([]trial, error) {
	if sweep {
		chosenBySweep := slices.Concat(linkFlagNames, []string{"tick-rate", "snapshot-rate", "fps", "max-rewind", "budget", "table"})
		if name := firstChanged(command, chosenBySweep...); name != "" {
			return nil, usage("--sweep chooses its own runs, so --%s does not apply", name)
		}
		return sweepTrials(base), nil
	}

	// With none but these flags, the command makes the table.
	bare := true
	command.Flags().Visit(func(flag *pflag.Flag) {
		bare = bare && slices.Contains([]string{"plot", "json", "seed", "map", "max-wrong"}, flag.Name)
	})
	switch {
	case !compare && !bare:
		return []trial{base}, nil
	case command.Flags().Changed("lagcomp"):
		return nil, usage("--table tries every mode: drop it or --lagcomp")
	case firstChanged(command, linkFlagNames...) != "":
		return tableTrials(base, []cli.Link{base.linkFlags}), nil
	}
	return tableTrials(base, tableLinks), nil
}

func runTrial[I any](ctx context.Context, g *game.Game[I], t trial, progress func(shots int64)) (accuracyRow, error) {
	link, err := t.linkFlags.Link()
	if err != nil {
		return accuracyRow{}, err
	}

	var host rig.Host[I]
	if t.transport == "quic" {
		host, err = quicrig.Listen(ctx, g, t.server)
	} else {
		host, err = rig.NewMemory(g, t.server)
	}
	if err != nil {
		return accuracyRow{}, err
	}
	defer host.Close()

	flags := t.linkFlags
	row := accuracyRow{
		Mode:            t.server.Mode,
		Transport:       t.transport,
		RoundTripMillis: millis(flags.RoundTrip),
		JitterMillis:    millis(flags.Jitter),
		Loss:            flags.Loss,
		Burst:           flags.Burst,
		TickRate:        t.server.TickRate,
		SnapshotRate:    cmp.Or(t.server.SnapshotRate, t.server.TickRate),
		FrameRate:       t.frameRate,
		BudgetBytes:     t.budgetBytes,
	}
	if t.missiles {
		row.MissileSpeed = t.speed
	}
	row.Report, err = accuracy.Run(ctx, g, host, accuracy.Config{
		Shots:        t.shots,
		Link:         link,
		FrameRate:    t.frameRate,
		Players:      t.players,
		BudgetBytes:  t.budgetBytes,
		Fight:        t.fight,
		MissileSpeed: row.MissileSpeed,
		Pixels:       t.pixels,
		Seed:         flags.Seed,
		Progress:     progress,
	})
	return row, err
}

func runTrials[I any](ctx context.Context, g *game.Game[I], trials []trial, progress *progress) (rows []accuracyRow, err error) {
	rows = make([]accuracyRow, len(trials))
	for i, t := range trials {
		rows[i], err = runTrial(ctx, g, t, func(shots int64) {
			progress.tell("shots", float64(i*t.shots)+float64(shots), float64(len(trials)*t.shots))
		})
		if err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// accuracyRow is a run's report and its conditions.
type accuracyRow struct {
	accuracy.Report
	Mode            netsync.Mode `json:"lagcomp"`
	Transport       string       `json:"transport"`
	RoundTripMillis float64      `json:"rtt_ms"`
	JitterMillis    float64      `json:"jitter_ms"`
	Loss            float64      `json:"loss"`
	Burst           float64      `json:"burst"`
	TickRate        int          `json:"tick_rate"`
	SnapshotRate    int          `json:"snapshot_rate"`
	FrameRate       float64      `json:"fps"`
	BudgetBytes     int          `json:"budget_bytes,omitempty"`
	MissileSpeed    float64      `json:"missile_speed,omitempty"`
}

func (r *accuracyRow) link() string {
	text := fmt.Sprintf("%g ms", r.RoundTripMillis)
	if r.JitterMillis > 0 {
		text += fmt.Sprintf(" ±%g", r.JitterMillis)
	}
	if r.Loss > 0 {
		text += fmt.Sprintf(", %.4g%% loss", 100*r.Loss)
	}
	if r.Loss > 0 && r.Burst > 1 {
		text += fmt.Sprintf(" ×%g", r.Burst)
	}
	return text
}

func (r *accuracyRow) rates() string {
	text := fmt.Sprintf("%d/%d Hz, %g fps", r.TickRate, r.SnapshotRate, r.FrameRate)
	if r.BudgetBytes > 0 {
		text += fmt.Sprintf(", %d B", r.BudgetBytes)
	}
	return text
}

// verdict holds exact mode to its promise, unless a technique was switched off. A sweep must also have been fair.
func (r *accuracyRow) verdict(off netsync.Techniques, sweep bool) error {
	if r.Mode != netsync.ModeExact || off != 0 {
		return nil
	}

	err := r.Exact()
	clamped, seen := r.Share(r.ClampedShots), r.Share(r.SeenHits)
	unfair := clamped >= maxClampedShare || seen < minSeenHitShare || seen > maxSeenHitShare
	if err == nil && sweep && unfair {
		err = fmt.Errorf("%.1f%% of the shots were clamped and %.1f%% seen to hit, where under 1%% and 40 to 60%% are expected",
			100*clamped, 100*seen)
	}
	if err != nil {
		return fmt.Errorf("at %s, %s: %w", r.link(), r.rates(), err)
	}
	return nil
}

func (r *accuracyRow) text(out io.Writer) {
	fmt.Fprintf(out, "%s compensation over %s: %s; %s\n\n", r.Mode, r.Transport, r.link(), r.rates())
	t := table{layout: "ll"}
	t.add("shots\t%d in %.0f s: %d seen to hit, %d to miss", r.Shots, r.Seconds, r.SeenHits, r.SeenMisses)
	t.add("disagreements\t%d (%.3f%%): %d false misses, %d false hits",
		r.Disagreements(), 100*r.Share(r.Disagreements()), r.FalseMisses, r.FalseHits)
	if r.EdgeShots != r.Shots {
		t.add("at an edge\t%d shots, of which %d disagreed; %d hits came too late to count", r.EdgeShots, r.WrongEdgeShots, r.LateHits)
	}
	if r.CorrectedShots > 0 {
		t.add("during a correction\t%d shots, of which %d disagreed", r.CorrectedShots, r.WrongCorrectedShots)
	}
	t.add("causes\t%s", r.Causes)
	if r.MissileSpeed > 0 {
		t.add("missiles\t%d fired at %g units a second, of which those above passed an edge", r.MissilesFired, r.MissileSpeed)
	} else {
		t.add("hitbox error\t%.4g units at most, %.4g on average", r.MaxErrorUnits, r.MeanErrorUnits)
	}
	t.add("clamped\t%d shots; %d more never arrived", r.ClampedShots, r.LostShots)
	if r.MissileSpeed > 0 {
		t.add("view delay\t%.0f ms", r.ViewDelayMillis)
	} else {
		t.add("view delay\t%.0f ms; shots went back %.0f ms", r.ViewDelayMillis, r.RewindMillis)
	}
	t.add("frozen\t%.2f%% of moving entities in frames; %.1f%% of updates deferred", 100*r.FrozenFrameShare, 100*r.DeferredShare)
	t.add("prediction\t%.3f moves a command, %d mispredictions", float64(r.MovesRun)/float64(max(r.Commands, 1)), r.Mispredictions)
	if p := r.Pixels; p != nil {
		t.add("pixels\t%.1f%% of hittable ones are empty, %.1f%% of drawn ones cannot be hit, in %d poses",
			100*p.HittableButEmptyShare, 100*p.DrawnButUnhittableShare, p.Poses)
	}
	if r.MissileSpeed == 0 {
		t.add("behind cover\t%s", coverText(r.Cover))
	}
	t.add("targets\t%s", targetsText(r.Targets))
	t.write(out)
}

func coverText(c accuracy.Cover) string {
	if c.Hits == 0 {
		return "no hits"
	}
	return fmt.Sprintf("%d hits, a median of %.0f ms and at most %.0f ms after the target was hidden", c.Hits, c.MedianMillis, c.MaxMillis)
}

func targetsText(t accuracy.Targets) string {
	return fmt.Sprintf("%d moving, %d in the air, %d crouched, %d teleporting, %d riding",
		t.Moving, t.Airborne, t.Crouched, t.Teleporting, t.Riding)
}
