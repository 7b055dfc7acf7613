package soak

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/host/cli"
	"github.com/hindsight/hindsight/internal/lab/randomgame"
)

// Command returns the soak command of a game's lab.
func Command[I any](g *game.Game[I]) *cobra.Command {
	var config Config
	var asJSON bool
	var games uint64
	link := cli.Link{RoundTrip: 80 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.02, Burst: 2, Seed: 1}
	command := &cobra.Command{
		Use:   "soak",
		Short: "Play for hours of virtual time while things go wrong, and check every tick",
		Long: "Play on virtual time through seeded joins, leaves, stalls, outages, overloads, map changes and clock drift, and\n" +
			"check the engine's invariants after every tick and frame. The same flags repeat a run exactly.\n\n" +
			"With --games it plays small random games instead, each of all the engine's features at once, from --seed on.",
		Example: "  netlab soak --duration 10m\n  netlab soak --duration 12h --uptime 720h --players 3 --json\n  netlab soak --games 2000",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if games > 0 {
				return playGames(command, link.Seed, games, asJSON)
			}
			config.Link, err = link.Link()
			if err != nil {
				return err
			}
			if err := config.Validate(); err != nil {
				return cli.Usage(err)
			}
			config.Server.Seed = link.Seed
			config.Progress = func(played time.Duration, ticks int64, heapBytes uint64) {
				fmt.Fprintf(command.ErrOrStderr(), "%v of %v: %d ticks, a heap of %.1f MB\n", played.Round(time.Second), config.Duration, ticks, float64(heapBytes)/1e6)
			}
			report, err := Run(command.Context(), g, config)
			if err != nil {
				return err
			}
			if asJSON {
				err = cli.PrintJSON(command.OutOrStdout(), report)
			} else {
				report.print(command.OutOrStdout())
			}
			if v := report.Violation; v != nil {
				return fmt.Errorf("--seed %d breaks the invariant %q after %s, at tick %d: %s", report.Seed, v.Invariant, v.After, v.Tick, v.Detail)
			}
			return err
		},
	}
	flags := command.Flags()
	flags.DurationVar(&config.Duration, "duration", 10*time.Minute, "virtual time to play for")
	flags.DurationVar(&config.Server.Uptime, "uptime", 0, "start as if the server had run this long")
	flags.IntVar(&config.Players, "players", 4, "the most clients at once")
	flags.Float64Var(&config.FrameRate, "fps", 30, "each client's frames a second, and up to a tenth more")
	flags.BoolVar(&config.Overload, "overload", true, "keep time as a dedicated server does, with spells of slow ticks; false calls Server.Advance")
	flags.Uint64Var(&games, "games", 0, "play this many random games in place of this one")
	flags.BoolVar(&asJSON, "json", false, "print one JSON object")
	link.Flags(flags, g.Settings)
	cli.MatchFlags(flags, &config.Server, g.Settings)
	return command
}

func (r *Report) print(out io.Writer) {
	var events []string
	for _, kind := range slices.Sorted(maps.Keys(r.Events)) {
		events = append(events, fmt.Sprintf("%s %d", kind, r.Events[kind]))
	}
	fmt.Fprintf(out, "seed        %d\nticks       %d, numbered %d to %d, and %d in slow motion\n", r.Seed, r.Ticks, r.FirstTick, r.LastTick, r.SlowTicks)
	fmt.Fprintf(out, "events      %s\n", strings.Join(events, ", "))
	fmt.Fprintf(out, "compared    %d commands and %d samples, among at most %d entities\n", r.CommandsChecked, r.SamplesChecked, r.PeakEntities)
	fmt.Fprintf(out, "heap        %.1f MB after the warm-up, %.1f MB at the end\n", float64(r.HeapStartBytes)/1e6, float64(r.HeapEndBytes)/1e6)
	fmt.Fprintf(out, "violations  %d\n", r.Violations)
	if r.Violation != nil {
		fmt.Fprintf(out, "before the first:\n  %s\n", strings.Join(r.Violation.Before, "\n  "))
	}
}

func playGames(command *cobra.Command, firstSeed, count uint64, asJSON bool) error {
	var tally randomgame.Tally
	for i := range count {
		if err := cmp.Or(command.Context().Err(), randomgame.Play(firstSeed+i, &tally)); err != nil {
			return err
		}
	}
	if asJSON {
		return cli.PrintJSON(command.OutOrStdout(), tally)
	}
	_, err := fmt.Fprintf(command.OutOrStdout(), "%d games broke no invariant: %d bodies met by casts, %d poses rewound, %d entities withheld, %d settled, %d events, %d withdrawn\n",
		tally.Games, tally.Queries, tally.Rewound, tally.Withheld, tally.Settled, tally.Events, tally.Recalled)
	return err
}
