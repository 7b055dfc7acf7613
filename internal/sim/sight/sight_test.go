package sight

import (
	"testing"

	"github.com/hindsight/hindsight/physics"
)

func randomIn(r *physics.Rand, b physics.Box) vec {
	pick := func(low, high float64) float64 {
		return min(max(r.Range(1.3*low-0.3*high, 1.3*high-0.3*low), low), high)
	} // often on a side
	return vec{X: pick(b.Min.X, b.Max.X), Y: pick(b.Min.Y, b.Max.Y), Z: pick(b.Min.Z, b.Max.Z)}
}

// tiledWall returns a wall of many boxes across the X axis, turned about the origin, and the middle of a slit in it.
func tiledWall(t *testing.T, r *physics.Rand, turn physics.Quat, slit bool) (brushes []physics.Brush, opening vec) {
	opening = vec{Y: r.Range(-60, 60), Z: r.Range(-60, 60)}
	ys := []float64{-900, opening.Y - r.Range(0.2, 8), opening.Y + 0.2, 900}
	zs := []float64{-900, opening.Z - 0.2, opening.Z + r.Range(0.2, 30), 900}
	for i := range 9 {
		if slit && i == 4 {
			continue
		}
		low, high := coords{-0.1, ys[i%3], zs[i/3]}, coords{0.1, ys[i%3+1], zs[i/3+1]}
		var planes []physics.Plane
		for axis, normal := range []vec{{X: 1}, {Y: 1}, {Z: 1}} {
			planes = append(planes, physics.Plane{Normal: turn.Rotate(normal), Dist: high[axis]}, physics.Plane{Normal: turn.Rotate(normal).Scale(-1), Dist: -low[axis]})
		}
		brush, err := physics.NewBrush(planes, physics.LayerSolid)
		if err != nil {
			t.Fatal(err)
		}
		brushes = append(brushes, brush)
	}
	return brushes, turn.Rotate(opening)
}

func hidden(level *physics.World, from, to physics.Box) bool {
	s := &Scene{}
	s.SetLevel(level)
	var viewer Viewer
	var target Volume
	viewer.Reset(1000)
	viewer.span = spanOf(from)
	viewer.middle = from.Center()
	target.span = spanOf(to)
	target.middle = to.Center()
	return viewer.Hidden(s, &target)
}

func TestAnySlitIsSeenThroughAndNoSeamIs(t *testing.T) {
	r := physics.NewRand(1, 0)
	for _, lean := range []physics.Angles{{}, {Yaw: 90}, {Yaw: 180}, {Yaw: 30}, {Pitch: 50}, {Yaw: 20, Pitch: 10}} {
		proved := 0
		for i := range 400 {
			slit := i%2 == 0
			turn := lean.Quat()
			brushes, opening := tiledWall(t, &r, turn, slit)
			through := turn.Rotate(vec{X: 1, Y: r.Range(-0.5, 0.5), Z: r.Range(-0.5, 0.5)})
			around := func(point vec) physics.Box {
				return physics.Box{Min: point.Sub(vec{X: r.Range(0, 60), Y: r.Range(0, 60), Z: r.Range(0, 60)}), Max: point.Add(vec{X: r.Range(0, 60), Y: r.Range(0, 60), Z: r.Range(0, 60)})}
			}
			if hidden(physics.NewWorld(brushes), around(opening.AddScaled(through, -r.Range(150, 500))), around(opening.AddScaled(through, r.Range(150, 500)))) {
				proved++
				if slit {
					t.Fatalf("turned by %+v, case %d is hidden through a slit", lean, i)
				}
			}
		}
		t.Log(lean, proved)
		if proved < 100 && lean.Pitch*lean.Yaw == 0 { // none is tried if its middle ray meets only trim
			t.Errorf("turned by %+v, only %d of 200 whole walls are proved to hide", lean, proved)
		}
	}
}

func TestNoRayJoinsTwoVolumesThatAreProvedHidden(t *testing.T) {
	r := physics.NewRand(2, 0)
	proved := 0
	room := physics.Box{}.Grow(400)
	for i := range 1500 {
		var brushes []physics.Brush
		for range 25 {
			half := coords{r.Range(20, 250), r.Range(20, 250), r.Range(20, 250)}
			center := randomIn(&r, room)
			turn := physics.Angles{}
			half[r.IntN(3)] = 4
			if r.IntN(3) == 0 {
				turn = physics.Angles{Yaw: r.Range(0, 90), Pitch: float64(r.IntN(2)) * r.Range(0, 90)}
			}
			var planes []physics.Plane
			for axis, normal := range []vec{{X: 1}, {Y: 1}, {Z: 1}} {
				n := turn.Quat().Rotate(normal)
				planes = append(planes, physics.Plane{Normal: n, Dist: n.Dot(center) + half[axis]}, physics.Plane{Normal: n.Scale(-1), Dist: half[axis] - n.Dot(center)})
			}
			if brush, err := physics.NewBrush(planes, physics.LayerSolid); err == nil {
				brushes = append(brushes, brush)
			}
		}
		s := physics.NewWorld(brushes)
		from := physics.Box{}.Grow(r.Range(1, 50)).Translate(randomIn(&r, room))
		to := physics.Box{}.Grow(r.Range(1, 50)).Translate(randomIn(&r, room))
		if !hidden(s, from, to) {
			continue
		}
		proved++
		for range 400 {
			if a, b := randomIn(&r, from), randomIn(&r, to); !s.Trace(physics.Sweep{From: a, To: b, Layers: physics.LayerSolid}).StartSolid && s.Obstacle(a, b, physics.LayerSolid) == nil {
				t.Fatalf("case %d is proved hidden, but %v sees %v", i, a, b)
			}
		}
	}
	t.Log(proved)
	if proved < 200 {
		t.Errorf("only %d cases were proved hidden", proved)
	}
}

func TestAProofAllocatesNothing(t *testing.T) {
	r := physics.NewRand(3, 0)
	brushes, _ := tiledWall(t, &r, physics.Angles{Yaw: 30}.Quat(), false)
	scene := &Scene{}
	viewer := &Viewer{}
	scene.SetLevel(physics.NewWorld(brushes))
	volume := func(x float64) Volume {
		return Volume{span: spanOf(physics.Box{}.Grow(40).Translate(vec{X: x, Z: 90})), middle: vec{X: x, Z: 90}}
	}
	target := volume(300)
	viewer.Volume = volume(-300)
	if allocations := testing.AllocsPerRun(10, func() {
		viewer.Reset(1000)
		if !viewer.beamsEnd(scene, &target) {
			t.Fatal("the wall is not proved to hide")
		}
	}); allocations > 0 {
		t.Errorf("a proof allocates %v times", allocations)
	}
}
