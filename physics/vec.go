package physics

import "math"

// Vec2 is a point or direction in a plane.
type Vec2 struct{ X, Y float64 }

// Len returns the length of v.
func (v Vec2) Len() float64 { return math.Sqrt(float64(v.X*v.X) + float64(v.Y*v.Y)) }

// Vec3 is a point or direction in space. Z is up.
type Vec3 struct{ X, Y, Z float64 }

// Add returns v + w.
func (v Vec3) Add(w Vec3) Vec3 { return Vec3{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vec3) Sub(w Vec3) Vec3 { return Vec3{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns v * s.
func (v Vec3) Scale(s float64) Vec3 {
	return Vec3{float64(v.X * s), float64(v.Y * s), float64(v.Z * s)}
}

// AddScaled returns v + w*s.
func (v Vec3) AddScaled(w Vec3, s float64) Vec3 {
	return Vec3{v.X + float64(w.X*s), v.Y + float64(w.Y*s), v.Z + float64(w.Z*s)}
}

// Dot returns the dot product of v and w.
func (v Vec3) Dot(w Vec3) float64 { return float64(v.X*w.X) + float64(v.Y*w.Y) + float64(v.Z*w.Z) }

// Cross returns the right-handed cross product of v and w.
func (v Vec3) Cross(w Vec3) Vec3 {
	return Vec3{
		float64(v.Y*w.Z) - float64(v.Z*w.Y),
		float64(v.Z*w.X) - float64(v.X*w.Z),
		float64(v.X*w.Y) - float64(v.Y*w.X),
	}
}

// Len returns the length of v.
func (v Vec3) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Dist returns the distance between v and w.
func (v Vec3) Dist(w Vec3) float64 { return v.Sub(w).Len() }

// Normalize returns v at length 1, or the zero vector if v has no length.
func (v Vec3) Normalize() Vec3 {
	length := v.Len()
	if length == 0 {
		return Vec3{}
	}
	return Vec3{v.X / length, v.Y / length, v.Z / length}
}

// Lerp returns the point a fraction t of the way from v to to.
func (v Vec3) Lerp(to Vec3, t float64) Vec3 {
	if t == 1 {
		return to
	}
	return v.AddScaled(to.Sub(v), t)
}

// RotateZ turns v about the Z axis, as a yaw of that many degrees does.
func (v Vec3) RotateZ(degrees float64) Vec3 {
	sin, cos := sinCos(degrees)
	return Vec3{float64(v.X*cos) - float64(v.Y*sin), float64(v.X*sin) + float64(v.Y*cos), v.Z}
}

// IsZero reports whether every component is 0.
func (v Vec3) IsZero() bool { return v == Vec3{} }

// Lerp returns the value a fraction t of the way from a to b. It is exactly a
// at 0 and exactly b at 1.
func Lerp(a, b, t float64) float64 {
	if t == 1 {
		return b
	}
	return a + float64((b-a)*t)
}

func (v Vec3) abs() Vec3 { return Vec3{math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z)} }

func (v Vec3) lower(w Vec3) Vec3 { return Vec3{min(v.X, w.X), min(v.Y, w.Y), min(v.Z, w.Z)} }

func (v Vec3) upper(w Vec3) Vec3 { return Vec3{max(v.X, w.X), max(v.Y, w.Y), max(v.Z, w.Z)} }

func (v Vec3) array() [3]float64 { return [3]float64{v.X, v.Y, v.Z} }

var unitAxes = [3]Vec3{{X: 1}, {Y: 1}, {Z: 1}}
