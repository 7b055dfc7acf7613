package sight

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/internal/lab/outdoors"
	"github.com/hindsight/hindsight/internal/plumbing/gltf/gltftest"
	"github.com/hindsight/hindsight/internal/sim/nav"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// survey sets pairs of walkers on a level's floors. It fails if one that is proved hidden can be seen, and returns the share
// of those that cannot be seen which are proved so.
func survey(t *testing.T, level *maps.Map, seed uint64, cameraUnits float64) (share float64) {
	t.Helper()
	const pairs, linesPerPair = 600, 60
	move := physics.DefaultMoveConfig()
	graph := nav.Build(level.Collision, level, move)
	var scene Scene
	scene.SetLevel(level.Collision)
	random := physics.NewRand(seed, 0)
	start := graph.Spawns()[0].Origin
	var meshes []physics.PlacedMesh
	for placed := range level.Collision.Meshes() {
		triangles := slices.DeleteFunc(slices.Collect(placed.Mesh.Triangles()), func(t physics.Triangle) bool { return t.Layers&physics.LayerSeeThrough != 0 })
		placed.Mesh, _ = physics.NewMesh(triangles)
		meshes = append(meshes, placed)
	}
	opaque, _ := level.Collision.With(meshes, level.Collision.Terrain())
	blocked := func(from, to vec) bool {
		return opaque.Trace(physics.Sweep{From: from, To: to, Layers: physics.LayerSolid}).Fraction < 1
	}
	// within returns a point of a box that can be reached from another. It favours the faces, from which the most is seen.
	within := func(box physics.Box, middle vec) vec {
		pick := func(low, high float64) float64 { return physics.Lerp(low, high, min(max(random.Range(-1, 2), 0), 1)) }
		point := vec{X: pick(box.Min.X, box.Max.X), Y: pick(box.Min.Y, box.Max.Y), Z: pick(box.Min.Z, box.Max.Z)}
		return level.Collision.Trace(physics.Sweep{From: middle, To: middle.Add(point), Layers: physics.LayerSolid}).End
	}

	unseen, proved := 0, 0
	for range pairs {
		eye, _ := graph.Random(&random, start, 0)
		body, _ := graph.Random(&random, start, 0)
		eye.Z += move.StandingEye
		eyeReach, bodyReach := physics.Box{}.Grow(32+cameraUnits), move.Standing.Grow(16)
		var viewer Viewer
		var target Volume
		viewer.Reset(100)
		viewer.Fill(&scene, &Reach{From: eye, Stopped: eyeReach}, 1)
		target.Fill(&scene, &Reach{From: body, Stopped: bodyReach}, 1)
		hidden := viewer.Hidden(&scene, &target)
		seen := false
		for i := 0; i < linesPerPair && !seen; i++ {
			from, to := within(eyeReach, eye), within(bodyReach, body)
			seen = !blocked(from, to)
			if seen && hidden {
				t.Fatalf("seed %d: a body at %v is withheld from an eye at %v, but %v sees %v", seed, body, eye, from, to)
			}
		}
		if !seen {
			unseen++
		}
		if hidden {
			proved++
		}
	}
	t.Logf("%d of %d are out of sight, and %d are withheld", unseen, pairs, proved)
	return float64(proved) / float64(max(unseen, 1))
}

func TestHillsHideNoOneWhoCanBeSeen(t *testing.T) {
	for seed := range uint64(4) {
		level, err := outdoors.Make(outdoors.Config{Seed: seed, Metres: 400, Trees: 100, Houses: 6})
		if err != nil {
			t.Fatal(err)
		}
		cameraUnits := float64(seed%2) * 160
		if share := survey(t, level, seed, cameraUnits); share < 0.3 {
			t.Errorf("seed %d: only %.2f of the unseen are withheld", seed, share)
		}
	}
}

func TestAHoleInAHillHidesNothing(t *testing.T) {
	for _, holed := range []bool{false, true} {
		ground, _ := physics.NewTerrain(physics.TerrainConfig{
			Columns: 40, Rows: 9, CellUnits: 80,
			Height: func(column, _ int) float64 { return min(max(60*float64(10-max(column-20, 20-column)), 0), 400) },
			Hole:   func(column, row int) bool { return holed && row == 4 && (column == 10 || column == 29) },
		})
		level, _ := physics.NewWorld(nil).With(nil, ground)
		var scene Scene
		scene.SetLevel(level)
		var viewer Viewer
		var target Volume
		viewer.Reset(9)
		viewer.Fill(&scene, &Reach{From: vec{X: 200, Y: 360, Z: 30}, Stopped: physics.Box{}.Grow(9)}, 1)
		target.Fill(&scene, &Reach{From: vec{X: 3000, Y: 360, Z: 30}, Stopped: physics.Box{}.Grow(9)}, 1)
		if viewer.Hidden(&scene, &target) == holed {
			t.Errorf("with a tunnel %v, it is hidden %v", holed, holed)
		}
	}
}

func TestMeshWallsHideNoOneWhoCanBeSeen(t *testing.T) {
	for seed := range uint64(8) {
		random := physics.NewRand(seed, 1)
		var s gltftest.Scene
		s.Block(vec{X: -20, Y: -20, Z: -1}, vec{X: 20, Y: 20}, "")
		paints := []int{-1, -1, -1, s.Material(`"alphaMode":"BLEND"`)}
		for range 25 {
			wall := gltftest.Box(vec{X: -random.Range(1, 6), Y: -0.1}, vec{X: random.Range(1, 6), Y: 0.1, Z: random.Range(1, 6)})
			if random.IntN(3) == 0 {
				wall = wall[4:6] // a single sheet
			}
			yaw := random.Range(0, 180)
			if seed%2 == 0 {
				yaw = 45 * float64(random.IntN(4))
			}
			turn := fmt.Sprintf(`"rotation":[0,%v,0,%v]`, physics.Sin(yaw), physics.Cos(yaw))
			s.Node("wall", s.Mesh(paints[random.IntN(4)], wall...), vec{X: random.Range(-18, 18), Y: random.Range(-18, 18)}, turn)
		}
		level, err := maps.Read("walls", s.Bytes())
		if err != nil {
			t.Fatal(err)
		}
		if share := survey(t, level, seed, 0); share < 0.2 {
			t.Errorf("seed %d: only %.2f of the unseen are withheld", seed, share)
		}
	}
}

func TestSampleLevelsHideNoOneWhoCanBeSeen(t *testing.T) {
	for _, name := range []string{"dive.glb", "dungeon.gltf"} {
		data, err := os.ReadFile("../../../../shared/levels/" + name)
		if err != nil {
			t.Skip("the sample levels are not in ../shared/levels")
		}
		level, err := maps.Read(name, data)
		if err != nil {
			t.Fatal(err)
		}
		survey(t, level, 1, 0)
	}
}
