package model

import (
	"bytes"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/physics"
)

const samples = "../../shared/models"

func openSample(t testing.TB, name string, config Config) *Model {
	t.Helper()
	if _, err := os.Stat(samples); err != nil {
		t.Skip("the sample models are not in ../shared/models")
	}
	m, err := Open(os.DirFS(samples), name, config)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// table returns the numbers of each row by the names of their columns.
func table(t *testing.T, name string) (rows []map[string]float64) {
	data, err := os.ReadFile(filepath.Join(samples, name))
	if err != nil {
		t.Fatal(err)
	}
	records, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	if err != nil || len(records) < 2 {
		t.Fatal(name, err)
	}
	for _, record := range records[1:] {
		row := map[string]float64{}
		for i, text := range record {
			row[records[0][i]], _ = strconv.ParseFloat(text, 64)
		}
		rows = append(rows, row)
	}
	return rows
}

// still poses a model at a time of its file, or at rest for a clip of -1.
func still(m *Model, clip int, seconds float64) *Figure {
	if clip >= 0 {
		seconds = max(seconds-m.clips[clip].startSeconds, 0)
	}
	return &Figure{Model: m, Animation: components.Animation{Body: components.Layer{{Clip: uint8(clip + 1), FromSeconds: seconds}}}}
}

func skinned(f *Figure) (points []physics.Vec3) {
	bones := f.Bones(nil)
	for _, mesh := range f.Model.Meshes() {
		for _, v := range mesh.Vertices {
			points = append(points, v.Skin(bones))
		}
	}
	return points
}

func TestPosesMatchThoseOfThreeJS(t *testing.T) {
	for name, hasSkin := range map[string]bool{"Fox.glb": true, "RiggedSimple.gltf": true, "InterpolationTest.glb": false} {
		m := openSample(t, name, Config{Scale: 1})
		stem := strings.TrimSuffix(name, filepath.Ext(name))
		bounds := boundsOf(skinned(&Figure{Model: m}))
		size := largest(bounds.Max.Sub(bounds.Min))
		worst := 0.0
		check := func(row map[string]float64, got physics.Vec3) {
			off := got.Dist(physics.Vec3{X: row["z"], Y: row["x"], Z: row["y"]}) / size
			worst = max(worst, off)
			if !(off <= 1e-4) {
				t.Errorf("%s: %v is at %v", name, row, got)
			}
		}
		for _, row := range table(t, stem+".joints.csv") {
			index := slices.IndexFunc(m.Joints(), func(j Joint) bool { return j.Node == int(row["node"]) && j.Rigged })
			origin, angles, _ := still(m, int(row["clip"]), row["time"]).Joint(uint16(index))
			check(row, origin)
			want := physics.Quat{X: row["qx"], Y: row["qy"], Z: row["qz"], W: row["qw"]}.Normalize()
			scaledAway := strings.Contains(m.Clips()[max(int(row["clip"]), 0)].Name, "Scale")
			for _, axis := range []physics.Vec3{identity.X, identity.Y} {
				if !scaledAway && !(angles.Quat().Rotate(m.root.vector(axis)).Dist(m.root.vector(want.Rotate(axis))) < 1e-4) {
					t.Errorf("%s: %v is turned by %v", name, row, angles)
				}
			}
		}
		if hasSkin {
			for _, row := range table(t, stem+".vertices.csv") {
				check(row, skinned(still(m, int(row["clip"]), row["time"]))[int(row["vertex"])])
			}
		}
		t.Logf("%s: at most %.1e of its size off", name, worst)
	}
}
