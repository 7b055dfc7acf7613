package physics_test

import (
	"math"
	"strings"
	"testing"

	. "github.com/hindsight/hindsight/physics"
)

func cornersOf(box Box) (corners []Vec3) {
	for _, x := range []float64{box.Min.X, box.Max.X} {
		for _, y := range []float64{box.Min.Y, box.Max.Y} {
			corners = append(corners, Vec3{x, y, box.Min.Z}, Vec3{x, y, box.Max.Z})
		}
	}
	return corners
}

func TestABoxInPartsHasTheInertiaOfTheBox(t *testing.T) {
	low, high := Vec3{-10, -4, 0}, Vec3{30, 6, 8}
	parts := mustCompound(t, []Shape{OrientedBox(low, Vec3{0, 6, 8})}, cornersOf(Box{Vec3{0, -4, 0}, high}))
	turn := Angles{Pitch: 20, Yaw: 50, Roll: 70}.Quat()
	whole, inParts := Body{Shape: OrientedBox(low, high), Mass: 7, Rotation: turn}, Body{Compound: parts, Mass: 7, Rotation: turn}
	whole.Push(Vec3{1, 2, 3}, Vec3{9, -5, 2})
	inParts.Push(Vec3{1, 2, 3}, Vec3{9, -5, 2})
	if whole.Center().Dist(inParts.Center()) > 1e-6 || whole.Spin.Dist(inParts.Spin) > 1e-6 {
		t.Errorf("centres %v and %v; spins %v and %v", whole.Center(), inParts.Center(), whole.Spin, inParts.Spin)
	}
}

func TestQueriesMeetAHullAsTheyMeetTheSameBox(t *testing.T) {
	box := OrientedBox(Vec3{-10, -4, 0}, Vec3{30, 6, 8})
	hull := mustCompound(t, nil, cornersOf(Box{box.A, box.B}))
	r := NewRand(1, 0)
	hits := 0
	for range 1000 {
		angles, from := randomAngles(&r), randomAngles(&r).Forward().Scale(90)
		ray := Ray{From: from, Dir: randomVec(&r, 20).Sub(from).Normalize(), Length: 200}
		radius := float64(r.IntN(2) * 3)
		want, _, wantMet := box.Cast(Vec3{}, angles, ray, radius)
		got, _, met := hull.Cast(Vec3{}, angles, ray, radius)
		if met != wantMet || math.Abs(got-want) > 0.01 {
			t.Fatalf("a cast gives %v %v, want %v %v", got, met, want, wantMet)
		}
		if met {
			hits++
		}
		if got, want := hull.Distance(Vec3{}, angles, from), box.Distance(Vec3{}, angles, from); math.Abs(got-want) > 1e-6 {
			t.Fatalf("a distance is %v, want %v", got, want)
		}
		sweep := Sweep{From: from, To: ray.End(), Box: Box{}.Grow(8), Layers: LayerSolid}
		if hit := hull.Trace(Vec3{}, angles, sweep); hit.Fraction < 1 {
			sweep.From, sweep.To, sweep.Box = hit.End, hit.End, Box{}.Grow(8.3)
			if !box.Trace(Vec3{}, angles, sweep).StartSolid {
				t.Fatalf("a sweep stops in the air, at %v", hit.End)
			}
		} else if met && radius == 0 {
			t.Fatal("a sweep passes where a ray does not")
		}
	}
	if hits < 100 {
		t.Errorf("only %d casts hit", hits)
	}
}

func TestATableStandsOverABallAndHullsStack(t *testing.T) {
	shapes := []Shape{OrientedBox(Vec3{-30, -20, 30}, Vec3{30, 20, 34})}
	for _, foot := range []Vec3{{26, 16, 0}, {-26, 16, 0}, {26, -16, 0}, {-26, -16, 0}} {
		shapes = append(shapes, OrientedBox(foot.Sub(Vec3{2, 2, 0}), foot.Add(Vec3{2, 2, 30})))
	}
	frustum := mustCompound(t, nil, append(cornersOf(Box{Vec3{-12, -12, 0}, Vec3{12, 12, 1}}), cornersOf(Box{Vec3{-8, -8, 9}, Vec3{8, 8, 10}})...))
	s := newScene([]Brush{ground},
		Body{Shape: Sphere(8), Mass: 1, Origin: Vec3{Z: 8}},
		Body{Compound: mustCompound(t, shapes), Mass: 20, Friction: 0.6, Origin: Vec3{Z: 2}},
		Body{Compound: frustum, Mass: 5, Friction: 0.6, Origin: Vec3{Z: 38}},
		Body{Compound: frustum, Mass: 5, Friction: 0.6, Origin: Vec3{Z: 50}, Rotation: Angles{Yaw: 30}.Quat()})
	s.rounds = true
	s.runUntilAsleep(t, 3)
	for i, height := range []float64{8, 0, 34, 44} {
		if at := s.bodies[i].Origin; at.Dist(Vec3{Z: height}) > 0.3 {
			t.Errorf("body %d is at %v, and not %v up", i, at, height)
		}
	}
}

func TestALowCentreOfMassRightsABody(t *testing.T) {
	s := newScene([]Brush{ground}, Body{
		Shape: Sphere(16), CenterOffset: Vec3{Z: -8}, Mass: 5, Friction: 1, Drag: 1, Origin: Vec3{Z: 16}, Rotation: Angles{Roll: 120}.Quat(),
	})
	s.runUntilAsleep(t, 20)
	if up := s.bodies[0].Rotation.Rotate(Vec3{Z: 1}); up.Z < 0.999 {
		t.Errorf("its up is %v", up)
	}
}

func TestABadCompoundIsRefusedWithItsCause(t *testing.T) {
	square := []Vec3{{}, {X: 9}, {Y: 9}, {X: 9, Y: 9}}
	for want, hull := range map[string][]Vec3{
		"no volume":      square,
		"4 to 32 points": square[:3],
		"not within":     append(square[:3:3], Vec3{Z: math.NaN()}),
		"units across":   append(square[:3:3], Vec3{Z: 0.5}),
	} {
		if _, err := NewCompound(nil, hull); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	for want, shapes := range map[string][]Shape{"1 to 16 parts": nil, "shape 2": {cube(4), AlignedBox(Vec3{}, Vec3{4, 4, 4})}} {
		if _, err := NewCompound(shapes); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
