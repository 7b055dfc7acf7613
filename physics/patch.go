package physics

import (
	"slices"
)

// touch is a point of one solid, and how far the other is from it along their normal.
type touch struct {
	point Vec3
	gap   float64
}

// clipper finds where two solids touch. It keeps its lists from one pair to the next.
type clipper struct {
	polygon, spare []Vec3
	touches        []touch
}

// patch returns up to four contact points, at which two solids are within margin of each other. s separates the two.
func (c *clipper) patch(a, b *convex, s *separation, margin float64) []touch {
	const (
		lyingFlatCosine = 0.999 // between the normal and a face, for a capsule to lie along that face
		sameDepthUnits  = 0.01
	)
	c.touches = c.touches[:0]
	switch {
	case !a.round():
		var corners [4]Vec3
		c.polygon = c.polygon[:0]
		for _, corner := range a.facing(a.toLocal(s.normal.Scale(-1)), &corners).outline {
			c.polygon = append(c.polygon, b.toLocal(a.center.Sub(b.center).Add(a.toWorld(corner))))
		}
		c.overFace(b, s.normal, margin, 0)
		if len(c.touches) == 0 && s.gap < 0 {
			nearest := b.nearest(b.toLocal(a.center.Sub(b.center)))
			c.touches = append(c.touches, touch{b.center.Add(b.toWorld(nearest)), s.gap})
		}
		return fourOf(c.touches, s.normal)
	case a.half.IsZero(): // a sphere has only its deepest point
	case b.round():
		c.sideBySide(a, b, s, margin)
	default:
		under := a.center.Sub(b.center).AddScaled(s.normal, -a.radius)
		c.polygon = append(c.polygon[:0], b.toLocal(under.Sub(a.half)), b.toLocal(under.Add(a.half)))
		c.overFace(b, s.normal, margin, lyingFlatCosine)
	}

	hasDeepest := slices.ContainsFunc(c.touches, func(t touch) bool { return t.gap < s.gap+sameDepthUnits })
	if !hasDeepest {
		c.touches = append(c.touches, touch{s.core.AddScaled(s.normal, -a.radius), s.gap})
	}
	return fourOf(c.touches, s.normal)
}

// sideBySide gives two capsules that lie along each other a point at each end of what they share.
func (c *clipper) sideBySide(a, b *convex, s *separation, margin float64) {
	const parallelCosineSquared = 0.99
	if along := a.half.Dot(b.half); along*along <= parallelCosineSquared*a.half.Dot(a.half)*b.half.Dot(b.half) {
		return
	}
	for _, end := range [...]Vec3{b.center.Sub(b.half), b.center.Add(b.half)} {
		core := a.nearestCore(end)
		if gap := core.Sub(b.nearestCore(core)).Dot(s.normal) - a.radius - b.radius; gap <= margin {
			c.touches = append(c.touches, touch{core.AddScaled(s.normal, -a.radius), max(gap, s.gap)})
		}
	}
}

// overFace clips the polygon, which is in b's axes, to the face of b that looks along a normal, and adds the corners
// that are within margin of that face. It adds none if the cosine between the face and the normal is below leastCosine.
func (c *clipper) overFace(b *convex, worldNormal Vec3, margin, leastCosine float64) {
	const edgeOnCosine = 0.01
	var corners [4]Vec3
	normal := b.toLocal(worldNormal)
	f := b.facing(normal, &corners)
	cosine := f.Normal.Dot(normal)
	if cosine < max(leastCosine, edgeOnCosine) {
		return
	}

	from := f.outline[len(f.outline)-1]
	for _, to := range f.outline {
		outwards := to.Sub(from).Cross(normal)
		side := Plane{outwards, outwards.Dot(to)}
		from = to
		for _, point := range c.polygon {
			if side.height(point) > onPlane {
				c.polygon, c.spare = appendBehind(c.spare[:0], c.polygon, side), c.polygon
				break
			}
		}
	}

	for i, point := range c.polygon {
		repeated := i > 0 && point.Sub(c.polygon[i-1]).Dot(point.Sub(c.polygon[i-1])) < onPlane
		if gap := f.height(point) / cosine; gap <= margin && !repeated {
			c.touches = append(c.touches, touch{b.center.Add(b.toWorld(point)), gap})
		}
	}
}

// fourOf keeps the deepest point, the one furthest from that, and the one furthest to each side of those.
func fourOf(touches []touch, normal Vec3) []touch {
	if len(touches) <= 4 {
		return touches
	}

	for place := range 4 {
		best := place
		most := -infinity
		for i := place; i < len(touches); i++ {
			worth := -touches[i].gap
			way := touches[i].point.Sub(touches[0].point)
			if place == 1 {
				worth = way.Dot(way)
			} else if place > 1 {
				side := float64(5 - 2*place) // 1 for the third point, and -1 for the fourth
				worth = float64(touches[1].point.Sub(touches[0].point).Cross(way).Dot(normal) * side)
			}
			if worth > most {
				best = i
				most = worth
			}
		}
		touches[place], touches[best] = touches[best], touches[place]
	}
	return touches[:4]
}
