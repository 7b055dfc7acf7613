package physics_test

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	. "github.com/hindsight/hindsight/physics"
)

const recordings = "../../shared/movement"

func vec(v [3]float64) Vec3 { return Vec3{v[0], v[1], v[2]} }

func TestMoveMatchesRecordedRuns(t *testing.T) {
	data, err := os.ReadFile(filepath.Join(recordings, "scenarios.json"))
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("the recorded runs are not in ../shared/movement")
	}
	var index struct {
		Scenarios []struct {
			Name, File string
			Commands   int
			Start      struct {
				Origin, Velocity [3]float64
				OnGround         bool `json:"on_ground"`
			}
			Brushes [][]struct {
				Normal [3]float64
				Dist   float64
			}
		}
	}
	if err := errors.Join(err, json.Unmarshal(data, &index)); err != nil || len(index.Scenarios) != 11 {
		t.Fatalf("%d runs, error %v", len(index.Scenarios), err)
	}
	for _, run := range index.Scenarios {
		t.Run(run.Name, func(t *testing.T) {
			var brushes []Brush
			for _, sides := range run.Brushes {
				var planes []Plane
				for _, side := range sides {
					planes = append(planes, Plane{vec(side.Normal), side.Dist})
				}
				brushes = append(brushes, mustBrush(t, planes))
			}
			world := NewWorld(brushes)
			config := DefaultMoveConfig()
			s := MoveState{Origin: vec(run.Start.Origin), Velocity: vec(run.Start.Velocity), OnGround: run.Start.OnGround}
			rows := readNumbers(t, filepath.Join(recordings, run.File))
			if len(rows) != run.Commands {
				t.Fatalf("%d rows, want %d", len(rows), run.Commands)
			}
			// The files print angles to three places; the true ones are 16-bit.
			angle := func(degrees float64) float64 { return math.Round(degrees*65536/360) * 360 / 65536 }
			worst := 0.0
			for _, r := range rows {
				in := MoveInput{r[1] / 127, r[2] / 127, r[3] / 127, Angles{Yaw: angle(r[4]), Pitch: angle(r[5])}}
				config.Move(&s, in, 0.016, world)
				origin := Vec3{r[6], r[7], r[8]}
				velocity := Vec3{r[9], r[10], r[11]}
				worst = max(worst, s.Origin.Dist(origin), s.Velocity.Dist(velocity))
				if !(worst <= 0.01) || s.OnGround != (r[12] == 1) {
					t.Fatalf("command %v: got %+v, want %v at %v, on ground %v", r[0], s, origin, velocity, r[12])
				}
			}
			t.Logf("largest error %.4f", worst)
		})
	}
}

func readNumbers(t *testing.T, path string) (rows [][]float64) {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range records[1:] {
		row := make([]float64, len(record))
		for i, field := range record {
			row[i], err = strconv.ParseFloat(field, 64)
			if err != nil {
				t.Fatal(err)
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func mustBrush(t testing.TB, planes []Plane) Brush {
	t.Helper()
	brush, err := NewBrush(planes, LayerSolid)
	if err != nil {
		t.Fatal(err)
	}
	return brush
}
