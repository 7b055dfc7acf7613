package physics

// TraceAt is Trace against the world moved to an origin and turned about it, as a mover's brushes are. The swept box
// does not turn. Beside a slanted edge it may stop a little early.
func (w *World) TraceAt(origin Vec3, angles Angles, s Sweep) Hit {
	local := s
	local.From, local.To = s.From.Sub(origin), s.To.Sub(origin)
	var hit Hit
	if angles == (Angles{}) || !w.hasAny(s.Layers) {
		hit = w.Trace(local)
	} else {
		var c caster
		f := c.turn(&local, angles)
		w.cast(&c, &local, false)
		hit = c.hit
		hit.Normal = f.toWorld(hit.Normal)
	}

	hit.End = s.From.Lerp(s.To, hit.Fraction)
	return hit
}

// turn moves a sweep, which is relative to a solid's origin, into the solid's own axes. The swept box is then turned,
// so s gets that box's bounds and c the box itself. It returns the solid's axes.
func (c *caster) turn(s *Sweep, angles Angles) frame {
	f := Shape{Kind: ShapeOrientedBox}.frame(angles)
	c.turned = true
	c.turnedHalf = s.Box.halfSize()
	c.axes = frame{f.toLocal(unitAxes[0]), f.toLocal(unitAxes[1]), f.toLocal(unitAxes[2])}
	half := frame{c.axes.x.abs(), c.axes.y.abs(), c.axes.z.abs()}.toWorld(c.turnedHalf)

	center := s.Box.Center()
	s.From, s.To = f.toLocal(s.From.Add(center)), f.toLocal(s.To.Add(center))
	s.Box = Box{half.Scale(-1), half}
	return f
}

// meetTurned is meet for a box that is turned in the solid's axes. Besides the solid's planes, those of the box and
// those along an edge of each can keep the two apart.
func (c *caster) meetTurned(b *Brush) {
	const minNormalLength = 1e-6
	var between [3 * 4 * 2]Plane // for each axis of the box, its own normal and three cross products, each both ways
	extra := between[:0]
	middle := b.bounds.Center()
	half := b.bounds.halfSize()

	add := func(normal Vec3) {
		if size := normal.Len(); size > minNormalLength {
			normal = normal.Scale(1 / size)
			reach := normal.abs().Dot(half)
			extra = append(extra, Plane{normal, normal.Dot(middle) + reach}, Plane{normal.Scale(-1), reach - normal.Dot(middle)})
		}
	}
	for _, axis := range [...]Vec3{c.axes.x, c.axes.y, c.axes.z} {
		add(axis)
		for _, edge := range unitAxes {
			add(axis.Cross(edge))
		}
	}

	own := len(boxNormals) + len(b.slanted)
	planeAt := func(i int) Plane {
		if i < own {
			return b.plane(i)
		}
		return extra[i-own]
	}

	p := clipInterval{leave: 1, face: -1}
	for i := range own + len(extra) {
		plane := planeAt(i)
		plane.Dist += c.axes.toLocal(plane.Normal).abs().Dot(c.turnedHalf)
		if !p.cut(i, plane.height(c.from), plane.height(c.to)) {
			return
		}
	}

	if c.enter(&p, b.layers) {
		c.hit.Normal = planeAt(p.face).Normal
	}
}

// Trace sweeps a box against s as it lies in a pose, by the rules of [Hit].
func (s Shape) Trace(origin Vec3, angles Angles, sweep Sweep) Hit {
	var c caster
	local := sweep
	switch s.Kind {
	case ShapeBox:
		return TraceBox(sweep, s.box().Translate(origin))
	case ShapeOrientedBox:
		local.From, local.To = sweep.From.Sub(origin), sweep.To.Sub(origin)
		f := c.turn(&local, angles)
		c.start(&local)
		c.meetTurned(&Brush{bounds: s.box(), layers: sweep.Layers})
		c.hit.Normal = f.toWorld(c.hit.Normal)
	case ShapeSphere, ShapeCapsule:
		var round convex
		round.setShape(&s, origin, s.frame(angles))
		c.start(&sweep)
		c.approach(sweep.Layers, func(center Vec3) (Vec3, float64) {
			apart := separateRound(&round, &convex{center: center, axes: worldAxes, half: c.half})
			return apart.normal.Scale(-1), apart.gap
		})
	default:
		c.hit.Fraction = 1
	}
	return c.finish(&sweep)
}
