package lab

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/internal/plumbing/files"
	"github.com/hindsight/hindsight/internal/sim/level"
	"github.com/hindsight/hindsight/internal/sim/nav"
	"github.com/hindsight/hindsight/physics"
)

const maxTableBytes = 16 << 20

// mapTables answers tables of rays and paths, which are in a map file's own axes and units.
type mapTables struct {
	level *level.Level
	move  physics.MoveConfig
}

// answer reads the first six numbers of each row of a file, which may have a heading. With no file it returns nil.
func (t *mapTables) answer(file string, ask func(a, b physics.Vec3) (units float64, ok bool)) ([]*float64, error) {
	if file == "" {
		return nil, nil
	}
	text, err := files.ReadText(file, maxTableBytes)
	if err != nil {
		return nil, err
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.FieldsPerRecord = -1
	rows, err := reader.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}

	answers := []*float64{}
	for i, row := range rows {
		numbers, ok := sixNumbers(row)
		isHeading := i == 0 && !ok && len(row) >= len(numbers)
		if isHeading && !namesTwoVectors(row) {
			return nil, fmt.Errorf("%s: the first six columns must be a point's x, y and z, and then a direction's or a goal's: not %.60q", file, strings.Join(row, ","))
		}
		if isHeading || strings.TrimSpace(strings.Join(row, "")) == "" {
			continue
		}
		if !ok {
			return nil, fmt.Errorf("%s: row %d does not start with six numbers between commas: %.60q", file, i+1, strings.Join(row, ","))
		}
		var answer *float64
		if units, found := ask(t.inEngine(numbers[:3]), t.inEngine(numbers[3:])); found {
			answer = new(units / t.unitsPerFileUnit())
		}
		answers = append(answers, answer)
	}
	return answers, nil
}

// namesTwoVectors reports whether a heading starts like "x,y,z,dx,dy,dz" or "from_x,from_y,from_z,to_x,to_y,to_z".
func namesTwoVectors(heading []string) bool {
	for i, axis := range "xyzxyz" {
		name := strings.ToLower(strings.TrimSpace(heading[i]))
		swapped := i == 0 && (name == "dx" || strings.HasPrefix(name, "dir") || strings.HasPrefix(name, "to"))
		if swapped || !strings.ContainsRune(name, axis) {
			return false
		}
	}
	return true
}

func sixNumbers(row []string) (numbers [6]float64, ok bool) {
	const maxMagnitude = 1e9
	if len(row) < len(numbers) {
		return numbers, false
	}
	for i := range numbers {
		var err error
		numbers[i], err = strconv.ParseFloat(strings.TrimSpace(row[i]), 64)
		if err != nil || !(math.Abs(numbers[i]) <= maxMagnitude) {
			return numbers, false
		}
	}
	return numbers, true
}

func (t *mapTables) unitsPerFileUnit() float64 { return cmp.Or(t.level.Map.UnitsPerFileUnit, 1) }

func (t *mapTables) inEngine(v []float64) physics.Vec3 {
	if t.level.Map.UnitsPerFileUnit == 0 {
		return physics.Vec3{X: v[0], Y: v[1], Z: v[2]}
	}
	return physics.Vec3{X: v[0], Y: -v[2], Z: v[1]}.Scale(t.unitsPerFileUnit())
}

// ray returns the distance to the surface itself, which is physics.Gap beyond where a trace stops.
func (t *mapTables) ray(from, direction physics.Vec3) (float64, bool) {
	bounds := t.level.Map.Collision.Bounds()
	ray := physics.Ray{From: from, Dir: direction.Normalize(), Length: from.Dist(bounds.Center()) + bounds.Max.Dist(bounds.Min)}
	hit := t.level.Trace(physics.Sweep{From: from, To: ray.End(), Layers: physics.LayerSolid})
	if hit.Fraction == 1 || hit.Fraction == 0 {
		return 0, hit.Fraction == 0
	}
	return hit.End.Dist(from) - physics.Gap/hit.Normal.Dot(ray.Dir), true
}

func (t *mapTables) path(from, to physics.Vec3) (units float64, ok bool) {
	path, ok := nav.NewFinder(t.level.Graph(t.move)).Path(nil, from, to, nav.Drops|nav.Jumps|nav.Pads|nav.Lifts)
	for i := 1; i < len(path); i++ {
		units += path[i].Origin.Dist(path[i-1].Origin)
	}
	return units, ok
}
