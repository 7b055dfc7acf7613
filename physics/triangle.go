package physics

// Triangle is a piece of a surface. Its corners run counter-clockwise from its front. Both of its faces stop a sweep.
//
// It has no inside. So a sweep starts solid only if it begins by cutting a triangle, and a point inside a closed mesh,
// or under terrain, is in the clear.
type Triangle struct {
	A, B, C Vec3
	Layers  Layers
}

// set writes in place. Assigning a literal goes through a copy, which stalls the CPU.
func (t *Triangle) set(a, b, c Vec3, layers Layers) {
	t.A = a
	t.B = b
	t.C = c
	t.Layers = layers
}

// Normal returns the unit vector out of the front, or zero if the triangle has no area.
func (t *Triangle) Normal() Vec3 { return t.areaNormal().Normalize() }

// Area returns the area in square units.
func (t *Triangle) Area() float64 { return float64(t.areaNormal().Len() / 2) }

func (t *Triangle) areaNormal() Vec3 { return t.B.Sub(t.A).Cross(t.C.Sub(t.A)) }

// Bounds returns the smallest box that holds t.
func (t *Triangle) Bounds() Box { return Box{t.A.lower(t.B).lower(t.C), t.A.upper(t.B).upper(t.C)} }

// beside reports whether t lies wholly to one side of a box. It is !Bounds().Overlaps, at a third of the cost.
func (t *Triangle) beside(b *Box) bool {
	return t.A.Z < b.Min.Z && t.B.Z < b.Min.Z && t.C.Z < b.Min.Z || t.A.Z > b.Max.Z && t.B.Z > b.Max.Z && t.C.Z > b.Max.Z ||
		t.A.X < b.Min.X && t.B.X < b.Min.X && t.C.X < b.Min.X || t.A.X > b.Max.X && t.B.X > b.Max.X && t.C.X > b.Max.X ||
		t.A.Y < b.Min.Y && t.B.Y < b.Min.Y && t.C.Y < b.Min.Y || t.A.Y > b.Max.Y && t.B.Y > b.Max.Y && t.C.Y > b.Max.Y
}

// over reports whether a point lies straight in front of t or behind it. Its slack closes the cracks that rounding
// would leave between neighbours.
func (t *Triangle) over(point, normal Vec3) bool {
	const slackUnits = 1e-4
	for _, edge := range [...][2]*Vec3{{&t.A, &t.B}, {&t.B, &t.C}, {&t.C, &t.A}} {
		along := edge[1].Sub(*edge[0])
		inwards := along.Cross(point.Sub(*edge[0])).Dot(normal)
		if inwards < 0 && inwards*inwards > slackUnits*slackUnits*along.Dot(along) {
			return false
		}
	}
	return true
}

// nearest returns the point of t that is closest to another.
func (t *Triangle) nearest(point, normal Vec3) Vec3 {
	if t.over(point, normal) {
		return point.AddScaled(normal, -point.Sub(t.A).Dot(normal))
	}
	best := nearestOnSegment(t.A, t.B, point)
	for _, other := range [...]Vec3{nearestOnSegment(t.B, t.C, point), nearestOnSegment(t.C, t.A, point)} {
		if other.Dist(point) < best.Dist(point) {
			best = other
		}
	}
	return best
}
