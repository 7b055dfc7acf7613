package physics

import (
	"math"
	"slices"
)

// touch is a point of one solid, and how far the other is from it along their normal.
type touch struct {
	point Vec3
	gap   float64
}

// patch is where a body touches another solid, or will within the step. Its points are on the body, once that has moved.
type patch struct {
	normal  Vec3 // towards the body
	moved   Vec3
	count   int
	touches [4]touch
}

// meet finds where a part of a body first touches a part of another solid, as the body travels.
func (c *clipper) meet(own, other *convex, travel Vec3, margin float64, found *patch) bool {
	first, second := *own, other
	swapped := other.round() && !own.round()
	if swapped {
		first, second = *other, own
		travel = travel.Scale(-1)
	}
	plane, moved, near := firstTouch(&first, second, travel, margin)
	if !near {
		return false
	}
	touches := c.clip(&first, second, &plane, margin+max(0-travel.Dot(plane.normal), 0))
	if len(touches) == 0 && plane.gap < 0 {
		nearest := second.nearest(second.toLocal(first.middle().Sub(second.center)))
		touches = append(touches, touch{second.center.Add(second.toWorld(nearest)), plane.gap})
	}

	found.normal = plane.normal
	found.moved = moved
	found.count = copy(found.touches[:], touches)
	if swapped {
		found.normal = plane.normal.Scale(-1)
		found.moved = moved.Scale(-1)
		for i, t := range touches {
			found.touches[i].point = t.point.Add(found.moved).AddScaled(found.normal, t.gap)
		}
	}
	return found.count > 0
}

// onOther returns the point of the other solid that faces a touch.
func (p *patch) onOther(index int) Vec3 {
	return p.touches[index].point.AddScaled(p.normal, -p.touches[index].gap)
}

// liesFlat reports whether all its points touch. Only such patches of different parts are put together, as the others
// need every point that they have.
func (p *patch) liesFlat() bool {
	return p.moved.IsZero() && !slices.ContainsFunc(p.touches[:p.count], func(t touch) bool { return math.Abs(t.gap) > Gap })
}

// absorb takes in a patch that lies in the same plane, so that a floor of many pieces holds a body as one piece would.
// It is false for any other.
func (p *patch) absorb(other *patch) bool {
	const (
		sameCosine = 1 - 1e-8
		sameUnits  = 0.01
	)
	if p.normal.Dot(other.normal) < sameCosine || math.Abs(p.onOther(0).Sub(other.onOther(0)).Dot(p.normal)) > sameUnits {
		return false
	}
	var both [2 * len(p.touches)]touch
	touches := append(both[:0], p.touches[:p.count]...)
	shift := p.moved.Sub(other.moved)
	for _, t := range other.touches[:other.count] {
		t = touch{t.point.Add(shift), t.gap + shift.Dot(p.normal)}
		if !slices.ContainsFunc(touches, func(known touch) bool { return known.point.Dist(t.point) < sameUnits }) {
			touches = append(touches, t)
		}
	}
	p.count = copy(p.touches[:], fourOf(touches, p.normal))
	return true
}

// clipper finds where two solids touch. It keeps its lists from one pair to the next.
type clipper struct {
	polygon, spare []Vec3
	touches        []touch
}

// clip returns up to four contact points, at which two solids are within margin of each other. s separates the two.
func (c *clipper) clip(a, b *convex, s *separation, margin float64) []touch {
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

	// Of points that are as deep, the first should be a corner.
	const depthPerUnitOut = 1e-5
	var middle Vec3
	for _, t := range touches {
		middle = middle.AddScaled(t.point, 1/float64(len(touches)))
	}

	for place := range 4 {
		best := place
		most := -infinity
		for i := place; i < len(touches); i++ {
			var worth float64
			switch way := touches[i].point.Sub(touches[0].point); place {
			case 0:
				worth = float64(touches[i].point.Dist(middle)*depthPerUnitOut) - touches[i].gap
			case 1:
				worth = way.Dot(way)
			default:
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
