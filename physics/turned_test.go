package physics_test

import (
	"math"
	"testing"

	. "github.com/hindsight/hindsight/physics"
)

func TestAQuatTurnsAsItsAnglesDo(t *testing.T) {
	r := NewRand(1, 0)
	for i := range 2000 {
		a := randomAngles(&r)
		if i%4 == 0 {
			a.Pitch = float64(90 - i%8*45) // the poles
		}
		forward, right, up := a.Axes()
		for _, q := range []Quat{a.Quat(), a.Quat().Angles().Quat(), QuatAbout(a.Quat().Turn())} {
			if q.Rotate(Vec3{X: 1}).Dist(forward)+q.Rotate(Vec3{Y: -1}).Dist(right)+q.Rotate(Vec3{Z: 1}).Dist(up) > 1e-9 {
				t.Fatalf("%+v is not the orientation %+v", q, a)
			}
		}
		from, to := a.Quat(), randomAngles(&r).Quat()
		whole := to.Mul(from.Inverse()).Turn().Len()
		part := from.Slerp(to, 0.25).Mul(from.Inverse()).Turn().Len()
		if whole > 180 || math.Abs(part-whole/4) > 1e-9 {
			t.Fatalf("a quarter of a turn of %v degrees is %v", whole, part)
		}
	}
}

func TestASphereMeetsABrushAsItMeetsTheSameShape(t *testing.T) {
	r := NewRand(2, 0)
	hits := 0
	for range 2000 {
		half := Vec3{X: 20, Y: 30, Z: 10}
		angles := randomAngles(&r)
		radius := r.Range(1, 30)
		from, to := randomVec(&r, 1).Normalize().Scale(120), randomVec(&r, 60)
		ray := Ray{From: from, Dir: to.Sub(from).Normalize(), Length: to.Dist(from)}
		want, normal, met := OrientedBox(half.Scale(-1), half).Cast(Vec3{}, angles, ray, radius+Gap)
		got := NewWorld([]Brush{mustBrush(t, turnedBox(Vec3{}, half, angles))}).TraceSphere(from, to, radius, LayerSolid)
		if met != (got.Fraction < 1) || met && (math.Abs(got.Fraction*ray.Length-want) > 0.02 || got.Normal.Dist(normal) > 0.02) {
			t.Fatalf("the brush stops it at %v with %v, and the shape (%v) at %v with %v", got.Fraction*ray.Length, got.Normal, met, want, normal)
		}
		if met {
			hits++
		}
	}
	if hits < 500 {
		t.Errorf("only %d sweeps met anything", hits)
	}
}

func TestABoxMeetsATurnedWorldAsIfItWereBuiltSo(t *testing.T) {
	r := NewRand(3, 0)
	hits := 0
	half := Vec3{X: 4, Y: 60, Z: 30}
	origin := Vec3{X: 100, Y: -50, Z: 20}
	upright := NewWorld([]Brush{BoxBrush(Box{Min: half.Scale(-1), Max: half}, LayerSolid)})
	for range 2000 {
		angles := randomAngles(&r)
		sweep := Sweep{From: origin.AddScaled(randomVec(&r, 1).Normalize(), 150), To: origin.Add(randomVec(&r, 80)), Box: config.Standing, Layers: LayerSolid}
		got := upright.TraceAt(origin, angles, sweep)
		want := NewWorld([]Brush{mustBrush(t, turnedBox(origin, half, angles))}).Trace(sweep)
		if got.End.Dist(want.End) > 0.5 {
			t.Fatalf("at %+v it stops at %v, and at %v when built so", angles, got.End, want.End)
		}
		if got.Fraction < 1 {
			hits++
		}
	}
	if hits < 500 {
		t.Errorf("only %d sweeps met anything", hits)
	}
}

func TestABoxStopsAtAShapeAsItLies(t *testing.T) {
	r := NewRand(7, 0)
	hits := 0
	for i := range 3000 {
		shape := bodyShapes[i%4]
		angles := randomAngles(&r)
		hull := Box{Vec3{-15, -15, -24}, Vec3{15, 15, 32}}
		hit := shape.Trace(Vec3{}, angles, Sweep{From: randomVec(&r, 1).Normalize().Scale(150), To: randomVec(&r, 50), Box: hull, Layers: LayerBody})
		inside := func(at Vec3) bool {
			return shape.Trace(Vec3{}, angles, Sweep{From: at, To: at, Box: hull, Layers: LayerBody}).StartSolid
		}
		if inside(hit.End) {
			t.Fatalf("the box ends inside %+v", shape)
		}
		if hit.Fraction == 1 {
			continue
		}
		hits++
		// The shape's own point that is furthest along the normal lies a gap behind the box's.
		far := hit.Normal.Scale(1e6)
		reach := 1e6 - shape.Distance(Vec3{}, angles, far)
		box := hull.Translate(hit.End)
		if gap := box.Nearest(far.Scale(-1e6)).Dot(hit.Normal) - reach; math.Abs(gap-Gap) > 0.02 {
			t.Fatalf("it stops %v from %+v at %+v", gap, shape, angles)
		}
	}
	if hits < 1000 {
		t.Errorf("only %d sweeps met anything", hits)
	}
}

func TestARouteFollowsItsLegs(t *testing.T) {
	r := Route{Start: Angles{Yaw: 10}, Loops: true, Legs: []Leg{
		{Move: Vec3{X: 100}, Seconds: 2}, {Seconds: 1}, {Move: Vec3{X: -100}, Turn: Vec3{Z: 360}, Seconds: 3, Eased: true},
	}}
	for _, want := range []struct{ seconds, x, speed, yaw float64 }{
		{-1, 0, 0, 10}, {1, 50, 50, 10}, {2.5, 100, 0, 10}, {4, 75, -50 * math.Pi / 3 * Sin(60), 100}, {6e6 + 1, 50, 50, 10},
	} {
		offset, velocity, angles := r.At(want.seconds)
		if math.Abs(offset.X-want.x)+math.Abs(velocity.X-want.speed)+math.Abs(angles.Yaw-want.yaw) > 1e-9 {
			t.Errorf("got %v, %v and %v; want %+v", offset, velocity, angles, want)
		}
	}
	if offset, _, _ := (&Route{Loops: true, Legs: []Leg{{Move: Vec3{X: 1}}}}).At(5); !offset.IsZero() {
		t.Errorf("a loop that takes no time is at %v", offset)
	}
}
