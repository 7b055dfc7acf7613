package lab

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/internal/lab/duel"
)

const defaultRounds, maxRounds = 100, 100_000

func duelCommand() *cobra.Command {
	var (
		out    output
		flags  matchFlags
		rounds int
	)
	command := &cobra.Command{
		Use:   "duel",
		Short: "Measure peeker's advantage, and the delays from one player's hand to the other's screen",
		Long: `Measure peeker's advantage, and the delays from one player's hand to the other's screen.

One player steps round a corner and goes back, while the other holds it. Both have the link and the frame rate that
the flags give. Each mean stands beside its floor, which is what the links alone would give: the rest is the engine's
ticks, frames and buffers. The two play a small game of the lab's own, so this measures the engine and its settings.`,
		Example: "  netlab duel --rtt 35ms\n  netlab duel --rtt 35ms --fps 60 --loss 0.05 --tick-rate 128 --json",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if name := firstChanged(command, "players", "map", "bots"); name != "" {
				return usage("a duel has two players and a corner of its own, so --%s does not apply", name)
			}
			if rounds < 1 || rounds > maxRounds {
				return usage("--rounds is %d: use 1 to %d", rounds, maxRounds)
			}
			if err := flags.check(command); err != nil {
				return err
			}
			report, err := duel.Run(command.Context(), duel.Config{Server: flags.server, Link: flags.link, FrameRate: flags.frameRate, Rounds: rounds})
			if err != nil {
				return err
			}
			return out.print(command, duelReport{report})
		},
	}
	command.Flags().IntVar(&rounds, "rounds", defaultRounds, "times that the peeker steps out")
	flags.flags(command, nil, 2, 144)
	out.flags(command)
	return command
}

type duelReport struct{ duel.Report }

func (r duelReport) text(out io.Writer) {
	fmt.Fprintf(out, "Means of %d rounds, in ms.\n\n", r.Rounds)
	t := table{layout: "lrrr"}
	t.add("\tmeasured\tfloor\tthe engine adds")
	row := func(name string, mean, floor float64) { t.add("%s\t%.0f\t%.0f\t%.0f", name, mean, floor, mean-floor) }
	row("the peeker sees sooner by", r.PeekerSeesSooner, r.Floor)
	row("from a click to the other's screen", r.ClickToScreen, r.Floor)
	row("from a step to the other's screen", r.StepToScreen, r.Floor)
	row("a hit lands behind cover after", r.HitBehindCover, r.CoverFloor)
	t.write(out)
}
