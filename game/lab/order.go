package lab

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/plumbing/schedule"
)

type orderReport struct {
	Server  []string       `json:"server"`
	Command []string       `json:"command"`
	Client  []string       `json:"client"`
	Systems []placedSystem `json:"systems"`
}

type placedSystem struct {
	Schedule string `json:"schedule"`
	Name     string `json:"name"`
	Why      string `json:"why"`
	Shifts   bool   `json:"shifts"`
}

func orderCommand[I any](g *game.Game[I]) *cobra.Command {
	var out output
	command := &cobra.Command{
		Use:     "order",
		Short:   "List each schedule's systems in the order in which they run, and why",
		Example: "  netlab order\n  netlab order --json",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			var r orderReport
			err := errors.Join(
				list(&r, g.Server, &r.Server),
				list(&r, g.Command, &r.Command),
				list(&r, g.Client, &r.Client),
			)
			if err != nil {
				return err
			}
			return out.print(command, &r)
		},
	}
	out.flags(command)
	return command
}

func inner[C any](s *ecs.Schedule[C]) *schedule.Schedule[C] { return (*schedule.Schedule[C])(s) }

func list[C any](r *orderReport, systems *ecs.Schedule[C], names *[]string) error {
	order, err := inner(systems).Order()
	*names = []string{}
	for _, placed := range order {
		*names = append(*names, placed.Name)
		r.Systems = append(r.Systems, placedSystem{
			Schedule: inner(systems).Name(),
			Name:     placed.Name,
			Why:      placed.Why,
			Shifts:   placed.Shifts,
		})
	}
	return err
}

func (r *orderReport) addSchedule(t *table, name, when string) {
	t.add("%s\t\t%s", name, when)
	for _, system := range r.Systems {
		if system.Schedule != name {
			continue
		}
		mark := ""
		if system.Shifts {
			mark = "shifts"
		}
		t.add("  %s\t%s\t%s", system.Name, mark, system.Why)
	}
	t.add("")
}

func (r *orderReport) text(out io.Writer) {
	t := table{layout: "lll"}
	r.addSchedule(&t, "server", "once a tick")
	r.addSchedule(&t, "command", "for each command, inside RunCommands and PredictReplay")
	r.addSchedule(&t, "client", "once a frame")
	t.write(out)
	fmt.Fprintln(out, "A system that shifts moves entities into the past while it runs.")
}
