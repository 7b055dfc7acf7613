package physics

import (
	"math"
	"slices"
)

// Outlines returns, for each plane, the corners of its face on the solid
// behind all of planes, counter-clockwise from outside. A plane that does not
// shape the solid, or repeats an earlier one, gets nil.
func Outlines(planes []Plane) [][]Vec3 {
	outlines := make([][]Vec3, len(planes))
	polygon := make([]Vec3, 0, 16)
	spare := make([]Vec3, 0, 16)

	for i, plane := range planes {
		polygon = appendSheet(polygon[:0], plane)
		for j, other := range planes {
			switch {
			case len(polygon) < 3:
			case !samePlane(plane, other):
				polygon, spare = appendBehind(spare[:0], polygon, other), polygon
			case j < i:
				polygon = polygon[:0]
			}
		}

		if len(polygon) >= 3 {
			outlines[i] = slices.Clone(polygon)
		}
	}
	return outlines
}

func samePlane(a, b Plane) bool {
	const distTolerance, normalTolerance = 1e-4, 1e-8
	return math.Abs(a.Dist-b.Dist) < distTolerance && a.Normal.Dist(b.Normal) < normalTolerance
}

// appendSheet appends a square in the plane that is larger than any brush.
func appendSheet(polygon []Vec3, p Plane) []Vec3 {
	const halfSide = 4 * MaxCoordinate
	const steepZ = 0.7 // above this the normal is too close to Z for a cross product with it
	across := Vec3{Z: 1}
	if math.Abs(p.Normal.Z) > steepZ {
		across = Vec3{X: 1}
	}

	u := across.Cross(p.Normal).Normalize().Scale(halfSide)
	v := p.Normal.Cross(u)
	center := p.Normal.Scale(p.Dist / p.Normal.Dot(p.Normal))
	return append(polygon, center.Sub(u).Sub(v), center.Add(u).Sub(v), center.Add(u).Add(v), center.Sub(u).Add(v))
}

// appendBehind appends the part of a convex polygon that is behind a plane.
func appendBehind(kept, polygon []Vec3, p Plane) []Vec3 {
	from := polygon[len(polygon)-1]
	fromHeight := p.height(from)
	for _, to := range polygon {
		toHeight := p.height(to)
		if (fromHeight > onPlane && toHeight < -onPlane) || (fromHeight < -onPlane && toHeight > onPlane) {
			kept = append(kept, from.Lerp(to, fromHeight/(fromHeight-toHeight)))
		}
		if toHeight <= onPlane {
			kept = append(kept, to)
		}
		from = to
		fromHeight = toHeight
	}
	return kept
}
