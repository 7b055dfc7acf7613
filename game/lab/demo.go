package lab

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/internal/host/cli"
	"github.com/hindsight/hindsight/internal/host/demo"
	"github.com/hindsight/hindsight/internal/lab/picture"
)

// listedShots is how many of a demo's doubtful shots its summary lists.
const listedShots = 20

type demoReport struct {
	Version   int     `json:"version"`
	Ticks     int64   `json:"ticks"`
	Shots     int     `json:"shots"`
	Truncated bool    `json:"truncated"`
	Game      string  `json:"game"`
	Seconds   float64 `json:"seconds"`
	Hits      int     `json:"hits"`
	// Disagreements are the shots that the server judged otherwise than the shooter's screen.
	Disagreements int          `json:"disagreements"`
	List          []shotReport `json:"list,omitempty"`
	Shot          *shotReport  `json:"shot,omitempty"`
}

func demoCommand() *cobra.Command {
	var (
		out    output
		number int
		all    bool
		plot   string
	)
	command := &cobra.Command{
		Use:   "demo FILE",
		Short: "Check a demo, and explain why a shot hit or missed",
		Long: `Check a demo, and list the shots that the server judged otherwise than the shooter's screen.

With --shot it tells what the shooter saw, what the server tested, where the target really was, and why.`,
		Example: "  netlab demo match.demo --list\n  netlab demo match.demo --shot 12 --plot shot.png",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			inspect := command.Flags().Changed("shot")
			if err := picture.Check(plot); err != nil {
				return cli.Usage(err)
			}
			if plot != "" && !inspect {
				return usage("--plot draws one shot: say which with --shot")
			}

			file, err := demo.Open(args[0])
			if err != nil {
				return err
			}
			report := describeDemo(file, all)
			if !inspect {
				return out.print(command, report)
			}

			if len(file.Shots) == 0 {
				return usage("--shot is %d, but the demo has no shots", number)
			}
			if number < 0 || number >= len(file.Shots) {
				return usage("--shot is %d: this demo's are 0 to %d", number, len(file.Shots)-1)
			}
			report.List = nil
			report.Shot = new(describeShot(file, number))
			if err := out.print(command, report); err != nil || plot == "" {
				return err
			}
			return plotShot(&file.Shots[number], report.Shot, plot)
		},
	}
	command.Flags().IntVar(&number, "shot", 0, "explain the shot with this `number`, counting from 0")
	command.Flags().BoolVar(&all, "list", false, "list every shot")
	command.Flags().StringVar(&plot, "plot", "", "draw the shot in a .png, .svg or .pdf `file`")
	out.flags(command)
	return command
}

func describeDemo(file *demo.File, all bool) *demoReport {
	r := &demoReport{
		Version:   file.Version,
		Ticks:     file.Ticks(),
		Shots:     len(file.Shots),
		Truncated: file.Truncated,
		Game:      file.Game,
		Seconds:   float64(file.Ticks()) / float64(max(file.TickRate, 1)),
	}
	for i := range file.Shots {
		shot := &file.Shots[i]
		disagrees := shot.Hit != shot.SeenHit
		if shot.Hit != 0 {
			r.Hits++
		}
		if disagrees {
			r.Disagreements++
		}
		if all || (disagrees && len(r.List) < listedShots) {
			r.List = append(r.List, describeShot(file, i))
		}
	}
	return r
}

func (r *demoReport) text(out io.Writer) {
	if r.Truncated {
		fmt.Fprintln(out, "The recording was cut off. This is all of it up to the cut.")
	}
	if r.Shot != nil {
		r.Shot.text(out)
		return
	}

	t := table{layout: "ll"}
	t.add("game\t%s, in format version %d", printable(r.Game), r.Version)
	t.add("length\t%.1f s, %d ticks", r.Seconds, r.Ticks)
	t.add("shots\t%d, of which %d hit and %d were judged otherwise than on screen", r.Shots, r.Hits, r.Disagreements)
	t.write(out)
	if len(r.List) == 0 {
		return
	}

	t = table{layout: "rrllrll"}
	t.add("")
	t.add("shot\ttime\tshooter\ttarget\trewind\tscreen\tserver")
	for _, shot := range r.List {
		t.add("%d\t%.2f s\t%s\t%s\t%.0f ms\t%s\t%s",
			shot.Number, shot.Seconds, shot.Shooter, shot.Target, shot.RewindMillis, hitOrMiss(shot.SeenHit), hitOrMiss(shot.Hit))
	}
	t.write(out)
}

func hitOrMiss(hit bool) string {
	if hit {
		return "hit"
	}
	return "miss"
}
