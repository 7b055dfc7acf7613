package physics_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/internal/plumbing/gltf/gltftest"
	. "github.com/hindsight/hindsight/physics"
)

var unmoved = Place(Vec3{}, Angles{}, 1)

func must[T any](made T, err error) T {
	if err != nil {
		panic(err)
	}
	return made
}

func worldOf(terrain *Terrain, meshes ...PlacedMesh) *World {
	return must(NewWorld(nil).With(meshes, terrain))
}

func boxTriangles(box Box) []Triangle { return gltftest.Box(box.Min, box.Max) }

// hills returns ground of 40 cells a side about the origin, which is nowhere much steeper than a slope.
func hills(r *Rand, cellUnits, slope float64) *Terrain {
	const cells = 40
	phases := randomVec(r, 180)
	return must(NewTerrain(TerrainConfig{
		Origin: Vec3{X: -cells / 2 * cellUnits, Y: -cells / 2 * cellUnits}, Columns: cells, Rows: cells, CellUnits: cellUnits,
		Height: func(column, row int) float64 {
			waves := Sin(float64(25*column)+phases.X) + Sin(float64(20*row)+phases.Y)
			return slope * cellUnits * (waves + r.Range(-0.15, 0.15))
		},
	}))
}

func asMesh(terrain *Terrain) *World {
	return worldOf(nil, PlacedMesh{must(NewMesh(slices.Collect(terrain.TrianglesIn(terrain.Bounds())))), unmoved})
}

// flatFloor returns a plane through the origin, as one brush and as triangles of every shape.
func flatFloor(t *testing.T, r *Rand, lie Angles) (brush, mesh *World) {
	const cells, cellUnits = 24, 80
	var corners [cells + 1][cells + 1]Vec3
	for x := range corners {
		for y := range corners {
			corners[x][y] = Vec3{X: float64(x-cells/2) + r.Range(-0.24, 0.24), Y: float64(y-cells/2) + r.Range(-0.24, 0.24)}.Scale(cellUnits)
			corners[x][y] = lie.Quat().Rotate(corners[x][y])
		}
	}
	var triangles []Triangle
	for x := range cells {
		for y := range cells {
			triangles = append(triangles,
				Triangle{corners[x][y], corners[x+1][y], corners[x+1][y+1], LayerSolid},
				Triangle{corners[x][y], corners[x+1][y+1], corners[x][y+1], LayerSolid})
		}
	}
	whole, _ := slab(t, lie, Vec3{}, Vec3{X: 1})
	return NewWorld(whole), worldOf(nil, PlacedMesh{must(NewMesh(triangles)), unmoved})
}

func randomSweep(r *Rand, reach float64) Sweep {
	s := Sweep{From: randomVec(r, reach), Layers: LayerSolid}
	s.To = s.From.Add(randomVec(r, []float64{20, reach, 3 * reach}[r.IntN(3)]))
	if r.IntN(2) == 0 {
		half := Vec3{r.Range(1, 30), r.Range(1, 30), r.Range(1, 30)}
		s.Box = Box{half.Scale(-1), half}
	}
	return s
}

// wantSameStop allows for the corners that a sweep may cut off a brush, by making the two agree on the surface alone.
func wantSameStop(t *testing.T, what string, s Sweep, want, got Hit) (met bool) {
	t.Helper()
	if want.StartSolid || got.StartSolid {
		return false
	}
	if want.End.Dist(got.End) > 0.01 && want.Normal.Dist(got.Normal) < 1e-3 {
		t.Fatalf("%s %+v: got %+v, want %+v", what, s, got, want)
	}
	return want.Fraction < 1 && want.End.Dist(got.End) <= 0.01
}

func TestAClosedMeshStopsSweepsAsABrushDoes(t *testing.T) {
	r := NewRand(1, 0)
	unit := must(NewMesh(boxTriangles(Box{}.Grow(1))))
	stopped, agreed := 0, 0
	for range 300 {
		center, angles := randomVec(&r, 50), randomAngles(&r)
		half := Vec3{r.Range(5, 80), r.Range(5, 80), r.Range(5, 80)}
		turn := Place(center, angles, 1)
		mirror := float64(2*r.IntN(2) - 1)
		mesh := worldOf(nil, PlacedMesh{unit, turn.Times(Affine{X: Vec3{X: half.X * mirror}, Y: Vec3{Y: half.Y}, Z: Vec3{Z: half.Z}})})
		brush := NewWorld([]Brush{mustBrush(t, turnedBox(center, half, angles))})
		for range 100 {
			s := randomSweep(&r, 150)
			want, got := brush.Trace(s), mesh.Trace(s)
			if r.IntN(3) == 0 {
				radius := r.Range(1, 30)
				want, got = brush.TraceSphere(s.From, s.To, radius, LayerSolid), mesh.TraceSphere(s.From, s.To, radius, LayerSolid)
				if !want.StartSolid && want.Fraction < 1 && got.Fraction < 1 && math.Abs(want.End.Sub(got.End).Dot(got.Normal)) < 0.05 {
					got = want // beside an edge, the two step back by Gap along slightly different normals
				}
			}
			if want.Fraction < 1 && !want.StartSolid || got.Fraction < 1 && !want.StartSolid {
				stopped++
			}
			if wantSameStop(t, "sweep", s, want, got) {
				agreed++
			}
			if got.StartSolid && !want.StartSolid {
				t.Fatalf("%+v starts in the mesh, but not in the brush", s)
			}
		}
	}
	if stopped < 1000 || agreed < stopped*98/100 {
		t.Errorf("%d of %d stopped sweeps agree", agreed, stopped)
	}
}

func TestATurnedMeshIsMetAsItLies(t *testing.T) {
	r := NewRand(2, 0)
	door := must(NewMesh(boxTriangles(Box{Vec3{-4, 0, 0}, Vec3{4, 90, 120}})))
	met := 0
	for range 3000 {
		origin, angles := randomVec(&r, 30), randomAngles(&r)
		s := randomSweep(&r, 100)
		want := worldOf(nil, PlacedMesh{door, Place(origin, angles, 1)}).Trace(s)
		got := worldOf(nil, PlacedMesh{door, unmoved}).TraceAt(origin, angles, s)
		if want.StartSolid != got.StartSolid || (want.Fraction < 1) != (got.Fraction < 1) && want.End.Dist(got.End) > 4 {
			t.Fatalf("%+v: got %+v, want %+v", s, got, want)
		}
		if wantSameStop(t, "turned", s, want, got) {
			met++
		}
	}
	if met < 100 {
		t.Errorf("only %d sweeps met the door", met)
	}
}

func TestTerrainIsMetAsItsTrianglesAre(t *testing.T) {
	met := 0
	eachSeed(t, 20, func(t *testing.T, seed uint64) {
		r := NewRand(seed, 3)
		terrain := hills(&r, r.Range(20, 80), 1)
		ground, mesh := worldOf(terrain), asMesh(terrain)
		var excerpt Excerpt
		for range 2000 {
			s := randomSweep(&r, 900)
			s.From.Z /= 8
			s.To.Z /= 8
			want, got := mesh.Trace(s), ground.Trace(s)
			if want.StartSolid != got.StartSolid || !want.StartSolid && want.End.Dist(got.End) > 0.1 {
				t.Fatalf("%+v: got %+v, want %+v", s, got, want)
			}
			if blocked := ground.Obstacle(s.From, s.To, LayerSolid) != nil; s.Box == (Box{}) && blocked != (got.Fraction < 1) {
				t.Fatalf("%+v: Obstacle says %v, and Trace %+v", s, blocked, got)
			}
			excerpt.Take(ground, s.Bounds().Grow(1))
			if excerpt.Trace(s) != got {
				t.Fatalf("%+v: an excerpt differs", s)
			}
			if got.Fraction < 1 {
				met++
			}
		}
	})
	if met < 4000 {
		t.Errorf("only %d sweeps met the ground", met)
	}
}

func TestNoRaySlipsBetweenTriangles(t *testing.T) {
	r := NewRand(4, 0)
	terrain := hills(&r, 37.3, 0.3)
	for _, w := range []*World{worldOf(terrain), asMesh(terrain)} {
		for range 20000 {
			column, row := 1+r.IntN(37), 1+r.IntN(37)
			onEdge := terrain.Corner(column, row).Lerp(terrain.Corner(column+r.IntN(2), row+r.IntN(2)), r.Float64())
			way := Vec3{r.Range(-50, 50), r.Range(-50, 50), 100}.Scale(float64(2*r.IntN(2) - 1))
			if hit := w.Trace(Sweep{From: onEdge.Add(way), To: onEdge.Sub(way), Layers: LayerSolid}); hit.Fraction > 0.5 {
				t.Fatalf("a ray passed through %v", onEdge)
			}
		}
	}
}

func TestAHoleLetsThrough(t *testing.T) {
	terrain := must(NewTerrain(TerrainConfig{
		Columns: 3, Rows: 3, CellUnits: 100, Height: func(column, _ int) float64 { return float64(10 * column) },
		Hole: func(column, row int) bool { return column == 1 && row == 2 },
	}))
	for _, at := range []Vec3{{X: 150, Y: 250}, {X: 250, Y: 150}} {
		inHole := at.Y == 250
		hit := worldOf(terrain).Trace(Sweep{From: at.Add(Vec3{Z: 90}), To: at.Sub(Vec3{Z: 90}), Box: Box{}.Grow(15), Layers: LayerSolid})
		ground, _, found := terrain.Ground(at)
		if (hit.Fraction == 1) != inHole || found == inHole || math.Abs(ground.Z-at.X/10) > 1e-6 {
			t.Errorf("at %v: %+v, and ground at %v (%v)", at, hit, ground, found)
		}
	}
}

func TestExitFromMeshes(t *testing.T) {
	wall := func(from, to float64) PlacedMesh {
		return PlacedMesh{must(NewMesh(boxTriangles(Box{Vec3{from, -50, -50}, Vec3{to, 50, 50}}))), unmoved}
	}
	sheet := PlacedMesh{must(NewMesh(boxTriangles(Box{Vec3{0, -50, -50}, Vec3{8, 50, 50}})[2:4])), unmoved}
	for name, c := range map[string]struct {
		world      *World
		dir, exitX float64
		through    bool
	}{
		"a wall":              {worldOf(nil, wall(0, 8)), 1, 8 + Gap, true},
		"walls that overlap":  {worldOf(nil, wall(0, 8), wall(4, 20)), 1, 20 + Gap, true},
		"a thick wall":        {worldOf(nil, wall(0, 80)), 1, 0, false},
		"a sheet's front":     {worldOf(nil, sheet), 1, 0, false},
		"a sheet from behind": {worldOf(nil, sheet), -1, -Gap, true},
	} {
		dir := Vec3{X: c.dir}
		hit := c.world.Trace(Sweep{From: dir.Scale(-99), To: dir.Scale(99), Layers: LayerSolid})
		exit, through := Exit(c.world, Ray{hit.End, dir, 32}, LayerSolid)
		if through != c.through || math.Abs(exit.X-c.exitX) > 0.01 {
			t.Errorf("%s: exit at %v (%v)", name, exit, through)
		}
	}
}

func TestBadSurfacesAreRefused(t *testing.T) {
	flat := func(int, int) float64 { return 0 }
	cube := must(NewMesh(boxTriangles(Box{}.Grow(1))))
	errOf := func(_ interface{ Bounds() Box }, err error) error { return err }
	_, notANumber := NewMesh([]Triangle{{A: Vec3{X: math.NaN()}}})
	for want, err := range map[string]error{
		"no finite number":  notANumber,
		"scaled to nothing": errOf(NewWorld(nil).With([]PlacedMesh{{cube, Affine{X: Vec3{X: 1}}}}, nil)),
		"mesh 0 reaches":    errOf(NewWorld(nil).With([]PlacedMesh{{cube, Place(Vec3{}, Angles{}, 1e7)}}, nil)),
		"1 to 4096":         errOf(NewTerrain(TerrainConfig{Columns: 5000, Rows: 1, CellUnits: 1, Height: flat})),
		"at least 1":        errOf(NewTerrain(TerrainConfig{Columns: 1, Rows: 1, Height: flat})),
		"terrain reaches":   errOf(NewTerrain(TerrainConfig{Columns: 9, Rows: 9, CellUnits: 1e6, Height: flat})),
		"row 0 is NaN":      errOf(NewTerrain(TerrainConfig{Columns: 1, Rows: 1, CellUnits: 1, Height: func(int, int) float64 { return math.NaN() }})),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestHashTellsSurfacesApart(t *testing.T) {
	cube := must(NewMesh(boxTriangles(Box{}.Grow(1))))
	ground := func(height float64, hole bool) *World {
		return worldOf(must(NewTerrain(TerrainConfig{
			Columns: 2, Rows: 2, CellUnits: 8, Height: func(c, r int) float64 { return height * float64(c*r) },
			Hole: func(c, r int) bool { return hole && c+r == 0 },
		})))
	}
	seen := map[uint64]bool{}
	for i, w := range []*World{
		nil, ground(1, false), ground(2, false), ground(1, true), worldOf(nil, PlacedMesh{cube, unmoved}),
		worldOf(nil, PlacedMesh{cube, Place(Vec3{}, Angles{Yaw: 5}, 1)}), worldOf(nil, PlacedMesh{must(NewMesh(boxTriangles(Box{}.Grow(2)))), unmoved}),
	} {
		if seen[w.Hash()] {
			t.Errorf("world %d has the hash of another", i)
		}
		seen[w.Hash()] = true
	}
}
