package lab

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/host/cli"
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
	Triangles     int            `json:"triangles"`
	TerrainCells  int            `json:"terrain_cells"`
	SpawnsFound   bool           `json:"spawns_found"`
	// These are in the file's own units. A miss, or no way, is nil.
	RayDistances []*float64 `json:"ray_distances,omitzero"`
	PathLengths  []*float64 `json:"path_lengths,omitzero"`
}

func mapCommand[I any](g *game.Game[I]) *cobra.Command {
	var out output
	var name, rays, paths string
	shelf := level.Shelf{Maps: g.Maps, Options: levels.Options{Layers: g.MapLayers}, Move: g.Movement, Cache: new(level.Cache)}
	command := &cobra.Command{
		Use:     "map FILE",
		Short:   "Read a .glb, .gltf, .map, .bsp or .pk3, or one of the game's own maps, and say what is in it",
		Example: "  netlab map castle.glb\n  netlab map levels.pk3 --name castle --json",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if scale := shelf.Options.MetresPerUnit; command.Flags().Changed("metres-per-unit") && !(scale > 0 && scale <= maxMetresPerUnit) {
				return cli.Usage(fmt.Errorf("--metres-per-unit is %v: use over 0, and at most %d", scale, maxMetresPerUnit))
			}
			loaded, err := loadMap(&shelf, args[0], name)
			if err != nil {
				return err
			}
			report := describeMap(loaded.Map, &g.Movement)
			report.SpawnsFound = loaded.SpawnsFound
			tables := mapTables{level: loaded, move: g.Movement}
			report.RayDistances, err = tables.answer(rays, tables.ray)
			if err != nil {
				return err
			}
			report.PathLengths, err = tables.answer(paths, tables.path)
			if err != nil {
				return err
			}
			return out.print(command, report)
		},
	}
	flags := command.Flags()
	flags.StringVar(&name, "name", "", "which `map` of a .pk3 that holds several")
	flags.Float64Var(&shelf.Options.MetresPerUnit, "metres-per-unit", 0, "the `scale` of a glTF file, in place of the one that it states")
	flags.StringVar(&rays, "rays", "", "a CSV `file` of rays to cast: a point and a direction in each row, in the map file's own axes and units")
	flags.StringVar(&paths, "paths", "", "a CSV `file` of ways to find on foot: two points in each row")
	out.flags(command)
	return command
}

const maxMetresPerUnit = 1000

func loadMap(shelf *level.Shelf, file, name string) (*level.Level, error) {
	find := shelf.FindMap
	if name != "" {
		find = func(file string) (levels.Source, error) { return levels.Open(file, name) }
	}
	source, err := find(file)
	if err != nil {
		return nil, err
	}
	return shelf.LoadLevel(source)
}

func describeMap(level *levels.Map, move *physics.MoveConfig) *mapReport {
	r := &mapReport{
		Name:        level.Name,
		Brushes:     level.Brushes,
		Patches:     level.Patches,
		Triangles:   level.Triangles,
		Spawns:      len(level.Spawns),
		Items:       len(level.Items),
		Movers:      len(level.Movers),
		Pads:        len(level.Pads),
		Teleporters: len(level.Teleporters),
		// These two are never nil, so that the JSON has no null.
		Unsupported: map[string]int{},
		Warnings:    append([]string{}, level.Warnings...),
	}
	if level.Terrain != nil {
		columns, rows, _ := level.Terrain.Ground.Size()
		r.TerrainCells = columns * rows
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
	t.add("triangles\t%d", r.Triangles)
	if r.TerrainCells > 0 {
		t.add("terrain\t%d cells", r.TerrainCells)
	}
	if r.SpawnsFound {
		t.add("spawns\t%d, chosen by the engine (if you placed some, export with Custom Properties)", r.Spawns)
	} else {
		t.add("spawns\t%d, of which %d in solid", r.Spawns, r.SpawnsInSolid)
	}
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
	for i, distance := range r.RayDistances {
		t.add("ray %d\t%s", i+1, lengthOr(distance, "a miss"))
	}
	for i, length := range r.PathLengths {
		t.add("path %d\t%s", i+1, lengthOr(length, "no way"))
	}
	t.write(out)
}

func lengthOr(length *float64, otherwise string) string {
	if length == nil {
		return otherwise
	}
	return fmt.Sprintf("%.3f", *length)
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
