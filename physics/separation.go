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
// either solid is round, a must be.
func separate(a, b *convex, enough float64) separation {
	switch {
	case b.round():
		return separateRounds(a, b)
	case a.round():
		return separateRound(a, b)
	case a.hull == nil && b.hull == nil:
		return separateBoxes(a, b, enough)
	case a.hull == nil:
		return separateBoxAndHull(a, b, enough)
	case b.hull == nil:
		s := separateBoxAndHull(b, a, enough)
		s.normal = s.normal.Scale(-1)
		return s
	default:
		return separateHulls(a, b, enough)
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

// Between two solids with flat faces, the widest gap is at a face of either, or at a plane along an edge of each. A
// later kind must be clearlyUnits better, so that rounding does not make the choice flicker.
const clearlyUnits = 0.01

func separateBoxes(a, b *convex, enough float64) separation {
	const alignedCosine = 1 - 1e-5
	center := b.toLocal(a.center.Sub(b.center))
	axes := [3]Vec3{b.toLocal(a.axes.x), b.toLocal(a.axes.y), b.toLocal(a.axes.z)}
	sizes := [3]Vec3{axes[0].abs(), axes[1].abs(), axes[2].abs()}
	half := a.half.array()

	gaps := center.abs().Sub(b.half).Sub(frame{sizes[0], sizes[1], sizes[2]}.toWorld(a.half))
	normal, gap := unitAxes[0], gaps.X
	if gaps.Y > gap {
		normal, gap = unitAxes[1], gaps.Y
	}
	if gaps.Z > gap {
		normal, gap = unitAxes[2], gaps.Z
	}
	for i := 0; i < len(axes) && gap <= enough; i++ {
		if apart := math.Abs(center.Dot(axes[i])) - half[i] - sizes[i].Dot(b.half); apart > gap+clearlyUnits {
			normal, gap = axes[i], apart
		}
	}

	// Two boxes that lie face to face need no edge planes.
	lean := Vec3{axes[0].Dot(normal), axes[1].Dot(normal), axes[2].Dot(normal)}.abs()
	upright := normal.abs()
	flush := (lean.X > alignedCosine || lean.Y > alignedCosine || lean.Z > alignedCosine) &&
		(upright.X > alignedCosine || upright.Y > alignedCosine || upright.Z > alignedCosine)
	for i := 0; i < len(axes) && gap <= enough && !flush; i++ {
		axis := axes[i]
		next, last := (i+1)%3, (i+2)%3
		reaches := sizes[last].Scale(half[next]).AddScaled(sizes[next], half[last]).array()
		for k, across := range [3]Vec3{{0, axis.Z, -axis.Y}, {-axis.Z, 0, axis.X}, {axis.Y, -axis.X, 0}} {
			squared := across.Dot(across)
			length := math.Sqrt(squared)
			apart := math.Abs(center.Dot(across)) - across.abs().Dot(b.half) - reaches[k]
			if squared > minCrossSquared && apart > (gap+clearlyUnits)*length {
				normal, gap = across.Scale(1/length), apart/length
			}
		}
	}
	return separation{normal: b.toWorld(normal.Scale(math.Copysign(1, center.Dot(normal)))), gap: gap}
}

func separateBoxAndHull(a, b *convex, enough float64) separation {
	center := b.toLocal(a.center.Sub(b.center))
	axes := [3]Vec3{b.toLocal(a.axes.x), b.toLocal(a.axes.y), b.toLocal(a.axes.z)}
	x, y, z := axes[0].Scale(a.half.X), axes[1].Scale(a.half.Y), axes[2].Scale(a.half.Z)
	room := func(dir Vec3) float64 { return math.Abs(x.Dot(dir)) + math.Abs(y.Dot(dir)) + math.Abs(z.Dot(dir)) }
	normal := Vec3{}
	gap := -infinity

	try := func(dir Vec3) {
		low, high := b.span(dir)
		height := center.Dot(dir)
		reach := room(dir)
		if above := height - reach - high; above > gap+clearlyUnits {
			normal, gap = dir, above
		}
		if below := low - height - reach; below > gap+clearlyUnits {
			normal, gap = dir.Scale(-1), below
		}
	}

	for i := range b.hull.faces {
		f := &b.hull.faces[i]
		if above := f.height(center) - room(f.Normal); above > gap {
			normal, gap = f.Normal, above
		}
	}
	for i := 0; i < len(axes) && gap <= enough; i++ {
		try(axes[i])
	}
	for i := 0; i < len(b.hull.edges) && gap <= enough; i++ {
		for _, axis := range axes {
			if across := axis.Cross(b.hull.edges[i]); across.Dot(across) > minCrossSquared {
				try(across.Scale(1 / across.Len()))
			}
		}
	}
	return separation{normal: b.toWorld(normal), gap: gap}
}

func separateHulls(a, b *convex, enough float64) separation {
	center := b.toLocal(a.center.Sub(b.center))
	axes := frame{b.toLocal(a.axes.x), b.toLocal(a.axes.y), b.toLocal(a.axes.z)}
	normal := Vec3{}
	gap := -infinity
	for i := 0; i < len(b.hull.faces) && gap <= enough; i++ {
		f := &b.hull.faces[i]
		if low, _ := a.span(axes.toLocal(f.Normal)); f.height(center)+low > gap {
			normal, gap = f.Normal, f.height(center)+low
		}
	}
	for i := 0; i < len(a.hull.faces) && gap <= enough; i++ {
		f := &a.hull.faces[i]
		dir := axes.toWorld(f.Normal)
		if low, _ := b.span(dir); low-center.Dot(dir)-f.Dist > gap+clearlyUnits {
			normal, gap = dir.Scale(-1), low-center.Dot(dir)-f.Dist
		}
	}

	for i := 0; i < len(a.hull.ridges) && gap <= enough; i++ {
		own := &a.hull.ridges[i]
		from, along := center.Add(axes.toWorld(own.from)), axes.toWorld(own.along)
		left, right := axes.toWorld(own.left), axes.toWorld(own.right)
		for j := range b.hull.ridges {
			// Two edges can touch only if the plane along both lies between the faces of each.
			other := &b.hull.ridges[j]
			if other.left.Dot(along)*other.right.Dot(along) >= 0 || left.Dot(other.along)*right.Dot(other.along) >= 0 {
				continue
			}
			across := along.Cross(other.along)
			dir := across.Normalize().Scale(math.Copysign(1, across.Dot(other.left.Add(other.right))))
			facing := across.Dot(across) > minCrossSquared && dir.Dot(left.Add(right)) < 0
			if apart := from.Sub(other.from).Dot(dir); facing && apart > gap+clearlyUnits {
				normal, gap = dir, apart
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
