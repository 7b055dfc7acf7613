package physics_test

import (
	"math"
	"testing"

	. "github.com/hindsight/hindsight/physics"
)

func near(a, b Vec3, within float64) bool { return a.Dist(b) <= within }

func randomVec(r *Rand, reach float64) Vec3 {
	return Vec3{r.Range(-reach, reach), r.Range(-reach, reach), r.Range(-reach, reach)}
}

func randomAngles(r *Rand) Angles {
	return Angles{r.Range(-89, 89), r.Range(-179, 179), r.Range(-180, 180)}
}

func TestTrigonometryAgreesWithMath(t *testing.T) {
	r := NewRand(1, 0)
	for range 20000 {
		degrees := r.Range(-1000, 1000)
		v := randomVec(&r, 10)
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		if !near(Vec3{Sin(degrees), Cos(degrees), 0}, Vec3{sin, cos, 0}, 1e-14) {
			t.Fatalf("at %v: sine %v and cosine %v, want %v and %v", degrees, Sin(degrees), Cos(degrees), sin, cos)
		}
		if got, want := Atan2(v.Y, v.X), math.Atan2(v.Y, v.X)*180/math.Pi; !(math.Abs(got-want) < 1e-12) {
			t.Fatalf("Atan2(%v, %v) = %v, want %v", v.Y, v.X, got, want)
		}
	}
	exact := [...]float64{Sin(180), Cos(90), Sin(-90), Cos(720), Atan2(0, 0), Atan2(0, -1), Atan2(-2, 0), Atan2(3, 3)}
	if want := [...]float64{0, 0, -1, 1, 0, 180, -90, 45}; exact != want {
		t.Errorf("got %v, want exactly %v", exact, want)
	}
}

func TestAngles(t *testing.T) {
	r := NewRand(2, 0)
	for range 1000 {
		a := randomAngles(&r)
		forward, right, up := a.Axes()
		if forward != a.Forward() || !near(right.Cross(forward), up, 1e-12) || !near(AnglesOf(forward.Scale(7)).Forward(), forward, 1e-12) {
			t.Fatalf("%v has the axes %v %v %v", a, forward, right, up)
		}
	}
	if _, right, _ := (Angles{Roll: 90}).Axes(); right != (Vec3{Z: -1}) || (Angles{Pitch: 90}).Forward() != (Vec3{Z: -1}) {
		t.Error("positive pitch must look down, and positive roll must lower the right side")
	}
	if got, want := (Angles{10, 350, -170}).Lerp(Angles{350, 10, 170}, 0.25), (Angles{5, 355, -175}); got != want {
		t.Errorf("blend = %v, want %v", got, want)
	}
}

func TestRandIsEvenAndStreamsDiffer(t *testing.T) {
	var counts [10]int
	for stream := range uint64(20000) {
		r := NewRand(7, stream)
		counts[r.IntN(len(counts))]++
	}
	for value, count := range counts {
		if count < 1800 || count > 2200 {
			t.Errorf("%d came first in %d of 20000 streams", value, count)
		}
	}
}

func TestPaths(t *testing.T) {
	base := Vec3{1, 2, 3}
	rate := Vec3{10, 0, 20}
	for kind, want := range map[PathKind]Vec3{
		PathStationary: base, PathInterpolated: base, PathLinear: {51, 2, 103},
		PathLinearStop: {41, 2, 83}, PathSine: {11, 2, 23}, PathGravity: {51, 2, 3},
	} {
		p := Path{Kind: kind, Base: base, Rate: rate, Seconds: 4, Gravity: 8}
		if p.At(5) != want || p.At(-1) != base || !p.VelocityAt(-1).IsZero() {
			t.Errorf("type %d is at %v after 5 s, want %v; and at %v before its start", kind, p.At(5), want, p.At(-1))
		}
		for _, seconds := range []float64{0.3, 2.5, 6} {
			if slope := p.At(seconds + 1e-5).Sub(p.At(seconds - 1e-5)).Scale(0.5e5); !near(slope, p.VelocityAt(seconds), 1e-6) {
				t.Errorf("type %d at %v s: velocity %v, but it moves at %v", kind, seconds, p.VelocityAt(seconds), slope)
			}
		}
	}
}

var testShapes = []Shape{
	AlignedBox(Vec3{-15, -10, -24}, Vec3{15, 20, 32}),
	OrientedBox(Vec3{-30, -5, -10}, Vec3{20, 15, 10}),
	{Kind: ShapeSphere, A: Vec3{5, 0, 20}, Radius: 12},
	Capsule(Vec3{0, -10, -20}, Vec3{10, 5, 20}, 9),
}

// Stepping along a ray by the distance to a shape finds the first contact by another method.
func TestCastAgreesWithDistance(t *testing.T) {
	r := NewRand(3, 0)
	for _, shape := range testShapes {
		hits := 0
		misses := 0
		for i := range 4000 {
			origin := randomVec(&r, 1000)
			angles := randomAngles(&r)
			radius := float64(i%2) * r.Range(1, 20)
			from := origin.Add(randomVec(&r, 80))
			ray := Ray{from, origin.Add(randomVec(&r, 30)).Sub(from).Normalize(), r.Range(20, 200)}
			if i%10 < 2 {
				ray.Dir = Vec3{Z: -1}
			}
			clearance := func(at Vec3) float64 { return shape.Distance(origin, angles, at) - radius }
			want := 0.0
			for want <= ray.Length && clearance(ray.At(want)) > 1e-9 {
				want += clearance(ray.At(want))
			}
			got, normal, ok := shape.Cast(origin, angles, ray, radius)
			if ok != (want <= ray.Length) || (ok && math.Abs(got-want) > 1e-5) {
				t.Fatalf("%+v, radius %v: cast gives %v, %v; stepping gives %v of %v", shape, radius, got, ok, want, ray.Length)
			}
			if !ok {
				misses++
				continue
			}
			hits++
			if point := ray.At(got); got > 0 && math.Abs(clearance(point.Add(normal))-1) > 1e-6 {
				t.Fatalf("%+v: the normal %v does not lead straight out", shape, normal)
			} else if !shape.Bounds(origin, angles).Grow(radius+1e-6).Contains(point) || point.Dist(origin) > shape.Reach()+radius+1e-6 {
				t.Fatalf("%+v: a contact lies beyond its bounds or reach", shape)
			}
		}
		if min(hits, misses) < 200 {
			t.Errorf("%+v: %d hits and %d misses test too little", shape, hits, misses)
		}
	}
}

func TestShapesTurnAndBlend(t *testing.T) {
	nose := Shape{Kind: ShapeSphere, A: Vec3{X: 10}, Radius: 1}
	if got := nose.Bounds(Vec3{}, Angles{Yaw: 90}).Center(); got != (Vec3{Y: 10}) {
		t.Errorf("at yaw 90 a shape in front is at %v", got)
	}
	if _, _, ok := (Shape{}).Cast(Vec3{}, Angles{}, Ray{Dir: Vec3{X: 1}, Length: math.Inf(1)}, 5); ok {
		t.Error("hit ShapeNone")
	}
	box := testShapes[0]
	if Sphere(2).Lerp(Sphere(4), 0.5) != Sphere(3) || nose.Lerp(box, 0.9) != nose || nose.Lerp(box, 1) != box {
		t.Error("shapes must blend within a kind and step between kinds")
	}
}
