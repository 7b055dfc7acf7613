package maps_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

func TestEditorFiles(t *testing.T) {
	const folder = "../../../shared/maps"
	if _, err := os.Stat(folder); err != nil {
		t.Skip("the editors' files are not in ../shared/maps")
	}
	for name, want := range map[string][3]int{ // entities, brushes, patches
		"e3m4": {1301, 3441, 0}, "q1_mountain": {3, 393, 0}, "qbspfeatures": {29, 71, 0}, "q2_liquids": {2, 28, 0},
		"q2_playerclip": {3, 9, 0}, "standard_untagged": {1, 1, 0}, "valve_untagged": {1, 1, 0},
		"patch_seam": {3, 6, 2}, "duplicate_plane": {3, 7, 0}, "disappearing_sliver": {4, 7, 0},
	} {
		t.Run(name, func(t *testing.T) {
			m := load(t, filepath.Join(folder, name+".map"), "")
			equal(t, "counts", [3]int{len(m.Entities), m.Brushes, m.Patches}, want)
			roam(t, m)
		})
	}
}

// eachPackedLevel visits the levels in the .pk3 files of the folder that HINDSIGHT_PK3_DIR names.
func eachPackedLevel(t testing.TB, visit func(path, name string)) {
	folder := os.Getenv("HINDSIGHT_PK3_DIR")
	if folder == "" {
		t.Skip("set HINDSIGHT_PK3_DIR to a folder of .pk3 files, such as OpenArena's baseoa")
	}
	paths, _ := filepath.Glob(filepath.Join(folder, "*.pk3"))
	if len(paths) == 0 {
		t.Fatalf("no .pk3 in %s", folder)
	}
	for _, path := range paths {
		names, err := maps.List(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range names {
			visit(path, name)
		}
	}
}

func TestPackedLevels(t *testing.T) {
	eachPackedLevel(t, func(path, name string) {
		t.Run(name, func(t *testing.T) {
			m := load(t, path, name)
			if wrong, total := backwards(m); len(m.Spawns) == 0 || wrong > total/10 {
				t.Errorf("%d spawns; %d of %d triangles are backwards", len(m.Spawns), wrong, total)
			}
			roam(t, m)
		})
	})
}

func BenchmarkPackedLevels(b *testing.B) {
	eachPackedLevel(b, func(path, name string) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				load(b, path, name)
			}
		})
	})
}

// roam runs and jumps about for two minutes, and fails on entering or crossing a solid.
func roam(t *testing.T, m *maps.Map) {
	t.Helper()
	random := physics.NewRand(1, 0)
	var s physics.MoveState
	var in physics.MoveInput
	for tick := 0; tick < 7200 && len(m.Spawns) > 0; tick++ {
		if tick%600 == 0 {
			s = physics.MoveState{Origin: m.Spawns[random.IntN(len(m.Spawns))].Origin}
		}
		if tick%30 == 0 {
			in = physics.MoveInput{Forward: 1, Up: float64(random.IntN(2)), Aim: physics.Angles{Yaw: random.Range(0, 360)}}
		}
		from := s.Origin
		player.Move(&s, in, tickSeconds, m.Collision)
		s.Origin = physics.Snap(s.Origin, 1.0/64, player.Standing, player.Layers, m.Collision)
		if inSolid(m, s.Origin, player.Standing) || m.Collision.Trace(physics.Sweep{From: from, To: s.Origin, Layers: player.Layers}).Fraction < 1 {
			t.Fatalf("tick %d: from %v into or through a solid, to %v", tick, from, s.Origin)
		}
	}
}
