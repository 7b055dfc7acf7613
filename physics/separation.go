package physics

import (
	"math"
)

// separation is a plane between two solids.
type separation struct {
	normal Vec3    // from the second to the first
	gap    float64 // negative where they overlap
	core   Vec3    // if the first is round, the nearest point of its segment
}

// separate returns the plane with the widest gap between two solids, or any plane whose gap is more than enough. If
// either solid is round, a must be. a must not be a hull.
func separate(a, b *convex, enough float64) separation {
	switch {
	case b.round():
		return separateRounds(a, b)
	case a.round():
		return separateRound(a, b)
	default:
		return separateBox(a, b, enough)
	}
}

func separateRounds(a, b *convex) separation {
	const parallelSineSquared = 1e-9
	apart := b.center.Sub(a.center)
	aa := a.half.Dot(a.half)
	ab := a.half.Dot(b.half)
	bb := b.half.Dot(b.half)
	core := a.center
	if skew := float64(aa*bb) - float64(ab*ab); skew > parallelSineSquared*aa*bb {
		share := (float64(bb*a.half.Dot(apart)) - float64(ab*b.half.Dot(apart))) / skew
		core = core.AddScaled(a.half, clampTo(share, 1))
	}

	other := b.nearestCore(core)
	core = a.nearestCore(other)
	away := core.Sub(other)
	distance := away.Len()
	if distance < onPlane {
		return separation{Vec3{Z: 1}, -a.radius - b.radius, core}
	}
	return separation{away.Scale(1 / distance), distance - a.radius - b.radius, core}
}

func (c *convex) nearestCore(point Vec3) Vec3 {
	if c.half.IsZero() {
		return c.center
	}
	return c.center.AddScaled(c.half, clampTo(point.Sub(c.center).Dot(c.half)/c.half.Dot(c.half), 1))
}

func separateRound(a, b *convex) separation {
	const outsideUnits = 1e-3
	center, half := b.toLocal(a.center.Sub(b.center)), b.toLocal(a.half)
	core := center
	if !half.IsZero() {
		core = b.nearestAlong(center.Sub(half), center.Add(half))
	}

	away := core.Sub(b.nearest(core))
	if distance := away.Len(); distance > outsideUnits {
		return separation{b.toWorld(away.Scale(1 / distance)), distance - a.radius, b.center.Add(b.toWorld(core))}
	}

	// The segment itself is inside, so it leaves by the nearest face.
	best := separation{gap: -infinity}
	for i := range b.planeCount() {
		p := b.plane(i)
		end := center.AddScaled(half, -math.Copysign(1, p.Normal.Dot(half)))
		if gap := p.height(end) - a.radius; gap > best.gap {
			best = separation{p.Normal, gap, end}
		}
	}
	return separation{b.toWorld(best.normal), best.gap, b.center.Add(b.toWorld(best.core))}
}

// nearestAlong returns the point of a segment that is nearest to the solid. The slope of the distance only rises along
// the segment, so bisection finds where the slope is zero.
func (c *convex) nearestAlong(from, to Vec3) Vec3 {
	const bisections = 8
	along := to.Sub(from)
	rise := func(point Vec3) float64 { return point.Sub(c.nearest(point)).Dot(along) }
	low, high := rise(from), rise(to)
	if low >= 0 {
		return from
	} else if high <= 0 {
		return to
	}

	for range bisections {
		middle := from.Add(to).Scale(0.5)
		if slope := rise(middle); slope < 0 {
			from, low = middle, slope
		} else {
			to, high = middle, slope
		}
	}
	return from.Lerp(to, low/(low-high))
}

// separateBox tries the faces of both, and then the planes along an edge of each. A later kind must be clearly better,
// so that rounding does not make the choice flicker.
func separateBox(a, b *convex, enough float64) separation {
	const (
		clearlyUnits  = 0.01
		alignedCosine = 1 - 1e-5
	)
	center := b.toLocal(a.center.Sub(b.center))
	axes := [3]Vec3{b.toLocal(a.axes.x), b.toLocal(a.axes.y), b.toLocal(a.axes.z)}
	x, y, z := axes[0].Scale(a.half.X), axes[1].Scale(a.half.Y), axes[2].Scale(a.half.Z)
	normal := Vec3{}
	gap := -infinity

	try := func(dir Vec3, margin float64) {
		low, high := b.span(dir)
		height := center.Dot(dir)
		reach := Vec3{x.Dot(dir), y.Dot(dir), z.Dot(dir)}.abs()
		room := reach.X + reach.Y + reach.Z
		if above := height - room - high; above > gap+margin {
			normal = dir
			gap = above
		}
		if below := low - height - room; below > gap+margin {
			normal = dir.Scale(-1)
			gap = below
		}
	}

	for i := range b.planeCount() {
		if b.hull != nil || i%2 == 1 {
			try(b.plane(i).Normal, 0)
		}
	}
	for _, axis := range axes {
		try(axis, clearlyUnits)
	}

	// Two boxes that lie face to face need no edge planes.
	lean := Vec3{axes[0].Dot(normal), axes[1].Dot(normal), axes[2].Dot(normal)}.abs()
	isFaceOfA := max(lean.X, lean.Y, lean.Z) > alignedCosine
	isFaceOfB := max(math.Abs(normal.X), math.Abs(normal.Y), math.Abs(normal.Z)) > alignedCosine
	flush := b.hull == nil && isFaceOfA && isFaceOfB
	if gap <= enough && !flush {
		for _, edge := range b.edges() {
			for _, axis := range axes {
				if across := axis.Cross(edge); across.Dot(across) > minCrossSquared {
					try(across.Scale(1/across.Len()), clearlyUnits)
				}
			}
		}
	}
	return separation{normal: b.toWorld(normal), gap: gap}
}

// firstTouch moves a along its travel to where it would sink into b, and returns the separating plane there. The plane
// at the start would not do: it trips whatever rolls or slides over the seam between two brushes. ok is false if the
// two stay more than margin apart.
func firstTouch(a, b *convex, travel Vec3, margin float64) (s separation, moved Vec3, ok bool) {
	const steps = 6
	start := a.center
	at := 0.0
	sunk := 0.0
	for step := range steps {
		s = separate(a, b, margin+travel.Len())
		closing := 0 - s.normal.Dot(travel)
		left := float64(closing * (1 - at))
		if step == 0 {
			sunk = min(s.gap, 0)
		}

		// A plane that cuts a at its start belongs to a part of b that a has passed.
		passed := s.gap+float64(closing*at) < sunk-Gap
		staysApart := s.gap-max(left, 0) > margin
		if passed || staysApart {
			return s, moved, false
		}

		stopsShort := s.gap >= left
		touches := s.gap <= -0.9*Gap
		if stopsShort || touches || left <= restGap || step == steps-1 {
			break
		}
		at = min(at+(s.gap+Gap)/closing, 1)
		moved = travel.Scale(at)
		a.center = start.Add(moved)
	}
	return s, moved, true
}
