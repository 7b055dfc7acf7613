package physics_test

import (
	"math"
	"strings"
	"testing"

	. "github.com/hindsight/hindsight/physics"
)

// turnedBox returns the planes of a box of some half size, turned about its centre.
func turnedBox(center, half Vec3, angles Angles) (planes []Plane) {
	forward, right, up := angles.Axes()
	for _, side := range []Plane{{forward, half.X}, {right, half.Y}, {up, half.Z}} {
		along := side.Normal.Dot(center)
		planes = append(planes, Plane{side.Normal, side.Dist + along}, Plane{side.Normal.Scale(-1), side.Dist - along})
	}
	return planes
}

func scatteredBrushes(t testing.TB, r *Rand, count int) (brushes []Brush) {
	for range count {
		brushes = append(brushes, mustBrush(t, turnedBox(randomVec(r, 500), randomVec(r, 20).Add(Vec3{25, 25, 25}), randomAngles(r))))
	}
	return brushes
}

func TestTraceStopsShortOfASurface(t *testing.T) {
	wall := Box{Vec3{100, -50, -50}, Vec3{110, 50, 50}}
	world := NewWorld([]Brush{BoxBrush(wall, LayerClip)})
	for name, c := range map[string]struct {
		from, to float64
		layers   Layers
		want     Hit
	}{
		"blocked":      {0, 128, LayerClip, Hit{Fraction: 97.875 / 128, End: Vec3{X: 97.875}, Normal: Vec3{X: -1}, Layers: LayerClip}},
		"other layer":  {0, 128, LayerSolid, Hit{Fraction: 1, End: Vec3{X: 128}}},
		"leaving":      {105, 0, LayerClip, Hit{Fraction: 1, StartSolid: true, Layers: LayerClip}},
		"inside":       {105, 106, LayerClip, Hit{End: Vec3{X: 105}, StartSolid: true, AllSolid: true, Layers: LayerClip}},
		"touching":     {98, 98, LayerClip, Hit{End: Vec3{X: 98}, StartSolid: true, AllSolid: true, Layers: LayerClip}},
		"in the gap":   {97.95, 97.95, LayerClip, Hit{Fraction: 1, End: Vec3{X: 97.95}}},
		"from the gap": {97.95, 99, LayerClip, Hit{End: Vec3{X: 97.95}, Normal: Vec3{X: -1}, Layers: LayerClip}},
	} {
		if got := world.Trace(Sweep{Vec3{X: c.from}, Vec3{X: c.to}, Box{}.Grow(2), c.layers}); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
	r := NewRand(1, 0)
	for range 5000 {
		s := Sweep{randomVec(&r, 130), randomVec(&r, 130), Box{}.Grow(float64(r.IntN(2) * 15)), LayerClip}
		if got, want := TraceBox(s, wall), world.Trace(s); got != want {
			t.Fatalf("%+v: TraceBox gives %+v, the world %+v", s, got, want)
		}
	}
}

func TestTreeFindsWhatEveryBrushWould(t *testing.T) {
	r := NewRand(2, 0)
	brushes := scatteredBrushes(t, &r, 300)
	world := NewWorld(brushes)
	var alone []*World
	for _, brush := range brushes {
		alone = append(alone, NewWorld([]Brush{brush}))
	}
	hits := 0
	for i := range 3000 {
		s := Sweep{From: randomVec(&r, 500), Box: Box{}.Grow(float64(i % 2 * 15)), Layers: LayerSolid}
		s.To = s.From.Add(randomVec(&r, []float64{0, 30, 900}[i%3]))
		fraction := 1.0
		startSolid := false
		for _, one := range alone {
			hit := one.Trace(s)
			fraction = min(fraction, hit.Fraction)
			startSolid = startSolid || hit.StartSolid
		}
		got := world.Trace(s)
		if got.Fraction != fraction || got.StartSolid != startSolid {
			t.Fatalf("%+v: got %+v, want fraction %v, start solid %v", s, got, fraction, startSolid)
		}
		if fraction < 1 && !startSolid {
			hits++
			if world.Trace(Sweep{got.End, got.End, s.Box, s.Layers}).StartSolid {
				t.Fatalf("%+v ends in a solid", s)
			}
		}
	}
	if hits < 300 {
		t.Errorf("only %d hits", hits)
	}
}

// Without bevels a box would stop in the air beside edges and corners.
func TestBevelsMakeOverlapExact(t *testing.T) {
	r := NewRand(3, 0)
	half := Vec3{60, 8, 20}
	probe := Box{}.Grow(15)
	for range 1000 {
		angles := randomAngles(&r)
		at := randomVec(&r, 50)
		world := NewWorld([]Brush{mustBrush(t, turnedBox(Vec3{}, half, angles))})
		// Projecting onto each box in turn converges on their nearest points.
		forward, right, up := angles.Axes()
		point := at
		apart := 0.0
		for range 2000 {
			local := Box{half.Scale(-1), half}.Nearest(Vec3{point.Dot(forward), point.Dot(right), point.Dot(up)})
			onBrush := forward.Scale(local.X).AddScaled(right, local.Y).AddScaled(up, local.Z)
			point = probe.Translate(at).Nearest(onBrush)
			apart = point.Dist(onBrush)
		}
		if overlaps := world.Trace(Sweep{at, at, probe, LayerSolid}).StartSolid; (overlaps && apart > 0.1) || (!overlaps && apart < 1e-6) {
			t.Fatalf("at %v, turned %v: overlap %v, but %v apart", at, angles, overlaps, apart)
		}
	}
}

func TestNewBrushRefusesWhatIsNoSolid(t *testing.T) {
	cube := turnedBox(Vec3{}, Vec3{8, 8, 8}, Angles{})
	for want, planes := range map[string][]Plane{
		"no volume": turnedBox(Vec3{}, Vec3{8, 0, 8}, Angles{Yaw: 30}),
		"encloses":  turnedBox(Vec3{}, Vec3{8, -8, 8}, Angles{}),
		"open":      cube[:5],
		"length 1":  append(cube[:6:6], Plane{Vec3{X: math.NaN()}, 0}),
		"limit":     make([]Plane, MaxBrushPlanes+1),
	} {
		if _, err := NewBrush(planes, LayerSolid); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if got := mustBrush(t, append(cube, cube[0], Plane{Vec3{X: 1}, 99})).Bounds(); got != (Box{}).Grow(8) {
		t.Errorf("needless planes changed the bounds to %v", got)
	}
}

func TestAnObstacleIsWhatATraceWouldMeet(t *testing.T) {
	r := NewRand(5, 0)
	world := NewWorld(scatteredBrushes(t, &r, 60))
	blocked := 0
	const rays = 5000
	for range rays {
		from, to := randomVec(&r, 500), randomVec(&r, 500)
		obstacle := world.Obstacle(from, to, LayerSolid)
		hit := world.Trace(Sweep{From: from, To: to, Layers: LayerSolid})
		if (obstacle != nil) != (hit.Fraction < 1) || obstacle != nil && !obstacle.Stops(from, to) {
			t.Fatalf("from %v to %v: the obstacle is %v, and the trace gives %+v", from, to, obstacle, hit)
		}
		if obstacle == nil {
			continue
		}
		blocked++
		if elsewhere := randomVec(&r, 500); obstacle.Stops(from, elsewhere) && world.Obstacle(from, elsewhere, LayerSolid) == nil {
			t.Fatalf("%v stops the clear ray from %v to %v", obstacle, from, elsewhere)
		}
	}
	if blocked < rays/10 || blocked > rays*9/10 {
		t.Errorf("%d of %d rays were blocked, which tests little", blocked, rays)
	}
}

func BenchmarkTrace(b *testing.B) {
	r := NewRand(4, 0)
	world := NewWorld(scatteredBrushes(b, &r, 1000))
	for _, c := range []struct {
		name  string
		box   Box
		reach float64
	}{{"step", DefaultMoveConfig().Standing, 5}, {"ray", Box{}, 2000}} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				from := randomVec(&r, 500)
				world.Trace(Sweep{from, from.Add(randomVec(&r, c.reach)), c.box, LayerSolid})
			}
		})
	}
}
