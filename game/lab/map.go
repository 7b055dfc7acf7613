package lab

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/sim/level"
	"github.com/hindsight/hindsight/physics"
	levels "github.com/hindsight/hindsight/physics/maps"
)

type mapReport struct {
	Name          string         `json:"name"`
	Brushes       int            `json:"brushes"`
	Patches       int            `json:"patches"`
	Spawns        int            `json:"spawns"`
	SpawnsInSolid int            `json:"spawns_in_solid"`
	Items         int            `json:"items"`
	Movers        int            `json:"movers"`
	Pads          int            `json:"pads"`
	Teleporters   int            `json:"teleporters"`
	Unsupported   map[string]int `json:"unsupported"`
	Warnings      []string       `json:"warnings"`
}

func mapCommand[I any](g *game.Game[I]) *cobra.Command {
	var out output
	var name string
	command := &cobra.Command{
		Use:     "map FILE",
		Short:   "Read a .map, .bsp or .pk3, or one of the game's own maps, and say what is in it",
		Example: "  netlab map castle.map\n  netlab map levels.pk3 --name castle --json",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			var source levels.Source
			if name != "" {
				source, err = levels.Open(args[0], name)
			} else {
				source, err = (&level.Shelf{Maps: g.Maps}).FindMap(args[0])
			}
			if err != nil {
				return err
			}
			level, err := levels.Read(source.Name, source.Data)
			if err != nil {
				return err
			}
			return out.print(command, describeMap(level, &g.Movement))
		},
	}
	command.Flags().StringVar(&name, "name", "", "which `map` of a .pk3 that holds several")
	out.flags(command)
	return command
}

func describeMap(level *levels.Map, move *physics.MoveConfig) *mapReport {
	r := &mapReport{
		Name:        level.Name,
		Brushes:     level.Brushes,
		Patches:     level.Patches,
		Spawns:      len(level.Spawns),
		Items:       len(level.Items),
		Movers:      len(level.Movers),
		Pads:        len(level.Pads),
		Teleporters: len(level.Teleporters),
		// These two are never nil, so that the JSON has no null.
		Unsupported: map[string]int{},
		Warnings:    append([]string{}, level.Warnings...),
	}
	maps.Copy(r.Unsupported, level.Unsupported)

	for _, spawn := range level.Spawns {
		standing := physics.Sweep{From: spawn.Origin, To: spawn.Origin, Box: move.Standing, Layers: move.Layers}
		if level.Collision.Trace(standing).StartSolid {
			r.SpawnsInSolid++
		}
	}
	return r
}

func (r *mapReport) text(out io.Writer) {
	t := table{layout: "ll"}
	t.add("map\t%s", printable(r.Name))
	t.add("brushes\t%d, and %d patches", r.Brushes, r.Patches)
	t.add("spawns\t%d, of which %d in solid", r.Spawns, r.SpawnsInSolid)
	t.add("items\t%d", r.Items)
	t.add("movers\t%d", r.Movers)
	t.add("jump pads\t%d", r.Pads)
	t.add("teleporters\t%d", r.Teleporters)
	for _, class := range slices.Sorted(maps.Keys(r.Unsupported)) {
		t.add("unsupported\t%d × %s", r.Unsupported[class], printable(class))
	}
	for _, warning := range r.Warnings {
		t.add("warning\t%s", printable(warning))
	}
	t.write(out)
}

// printable writes control characters as their codes, so that text from a file cannot steer the terminal.
func printable(text string) (safe string) {
	for _, r := range text {
		if strconv.IsPrint(r) {
			safe += string(r)
		} else {
			safe += fmt.Sprintf("<%U>", r)
		}
	}
	return safe
}
