package physics

// ShapeKind says how the fields of a [Shape] are read.
type ShapeKind uint8

// The kinds of shape. All but ShapeBox turn with their owner's angles.
const (
	ShapeNone        ShapeKind = iota // nothing hits it
	ShapeBox                          // from A to B, always aligned with the world's axes
	ShapeOrientedBox                  // from A to B
	ShapeSphere                       // Radius about A
	ShapeCapsule                      // Radius about the line from A to B
)

// Shape is a hitbox, relative to an origin: X is forward, Y left and Z up.
type Shape struct {
	Kind   ShapeKind
	A, B   Vec3
	Radius float64
}

// AlignedBox returns a box that does not turn.
func AlignedBox(min, max Vec3) Shape { return Shape{Kind: ShapeBox, A: min, B: max} }

// OrientedBox returns a box that turns.
func OrientedBox(min, max Vec3) Shape { return Shape{Kind: ShapeOrientedBox, A: min, B: max} }

// Sphere returns a sphere about the origin. Set A to move it.
func Sphere(radius float64) Shape { return Shape{Kind: ShapeSphere, Radius: radius} }

// Capsule returns all points within radius of the line from a to b.
func Capsule(a, b Vec3, radius float64) Shape {
	return Shape{Kind: ShapeCapsule, A: a, B: b, Radius: radius}
}

// Bounds returns the smallest box that holds s in a pose.
func (s Shape) Bounds(origin Vec3, angles Angles) Box {
	f := s.frame(angles)
	switch s.Kind {
	case ShapeBox:
		return s.box().Translate(origin)
	case ShapeOrientedBox:
		center := origin.Add(f.toWorld(s.box().Center()))
		half := frame{f.x.abs(), f.y.abs(), f.z.abs()}.toWorld(s.box().halfSize())
		return Box{center.Sub(half), center.Add(half)}
	case ShapeSphere, ShapeCapsule:
		a, b := f.toWorld(s.A), f.toWorld(s.otherEnd())
		return Box{a.lower(b), a.upper(b)}.Grow(s.Radius).Translate(origin)
	default:
		return Box{origin, origin}
	}
}

// Reach returns the radius about the origin that holds s at any angle.
func (s Shape) Reach() float64 {
	switch s.Kind {
	case ShapeBox, ShapeOrientedBox:
		return s.A.abs().upper(s.B.abs()).Len()
	case ShapeSphere, ShapeCapsule:
		return max(s.A.Len(), s.otherEnd().Len()) + s.Radius
	default:
		return 0
	}
}

// Lerp blends s towards to. If their kinds differ, it stays s until t is 1.
func (s Shape) Lerp(to Shape, t float64) Shape {
	switch {
	case s.Kind == to.Kind:
		return Shape{s.Kind, s.A.Lerp(to.A, t), s.B.Lerp(to.B, t), Lerp(s.Radius, to.Radius, t)}
	case t < 1:
		return s
	default:
		return to
	}
}

// Distance returns how far point is from s in a pose: 0 inside it, and
// infinite from ShapeNone.
func (s Shape) Distance(origin Vec3, angles Angles, point Vec3) float64 {
	return s.localDistance(s.frame(angles).toLocal(point.Sub(origin)))
}

// Cast sweeps a sphere of some radius, or a point if that is 0, along ray. It
// returns how far the centre gets before touching s in a pose, with no gap, and
// the normal of s there. A start inside gives 0 and a normal against the ray.
func (s Shape) Cast(origin Vec3, angles Angles, ray Ray, radius float64) (distance float64, normal Vec3, ok bool) {
	f := s.frame(angles)
	from, dir := f.toLocal(ray.From.Sub(origin)), f.toLocal(ray.Dir)
	if s.localDistance(from) <= radius {
		return 0, Vec3{}.Sub(ray.Dir), true
	}

	first := noContact
	switch s.Kind {
	case ShapeBox, ShapeOrientedBox:
		first = castRoundedBox(from, dir, s.box(), radius)
	case ShapeSphere, ShapeCapsule:
		first = castCapsule(from, dir, s.A, s.otherEnd(), s.Radius+radius)
	case ShapeNone:
	}

	if first == noContact || !(first.distance <= ray.Length) {
		return 0, Vec3{}, false
	}
	return first.distance, f.toWorld(first.normal), true
}

func (s Shape) localDistance(point Vec3) float64 {
	switch s.Kind {
	case ShapeBox, ShapeOrientedBox:
		return point.Dist(s.box().Nearest(point))
	case ShapeSphere, ShapeCapsule:
		return max(point.Dist(nearestOnSegment(s.A, s.otherEnd(), point))-s.Radius, 0)
	default:
		return infinity
	}
}

func (s Shape) box() Box { return Box{s.A, s.B} }

// otherEnd lets a sphere be treated as a capsule with no length.
func (s Shape) otherEnd() Vec3 {
	if s.Kind == ShapeSphere {
		return s.A
	}
	return s.B
}

// frame holds a shape's own axes in world coordinates.
type frame struct{ x, y, z Vec3 }

func (s Shape) frame(angles Angles) frame {
	if s.Kind == ShapeBox || (s.Kind == ShapeSphere && s.A.IsZero()) {
		return frame{unitAxes[0], unitAxes[1], unitAxes[2]}
	}
	forward, right, up := angles.Axes()
	return frame{forward, Vec3{}.Sub(right), up}
}

func (f frame) toLocal(v Vec3) Vec3 { return Vec3{v.Dot(f.x), v.Dot(f.y), v.Dot(f.z)} }

func (f frame) toWorld(v Vec3) Vec3 { return f.x.Scale(v.X).AddScaled(f.y, v.Y).AddScaled(f.z, v.Z) }
