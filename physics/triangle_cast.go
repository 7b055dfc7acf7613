package physics

import "math"

// A sweep meets triangles by finding the very first place at which it would touch any, and only then stepping back by
// Gap. An edge inside a floor can never be touched first, so nothing trips on one.

// overrunUnits is how far past its end a sweep looks for a surface that it has come within Gap of.
const overrunUnits = 4

// triangleCaster is a sweep in progress among triangles.
type triangleCaster struct {
	*caster
	travel Vec3
	layers Layers
	// anyHit ends the search at the first triangle that stops the sweep.
	anyHit bool
	first  firstTouched
}

// firstTouched is the triangle that a sweep touches soonest.
type firstTouched struct {
	// at is the fraction of the sweep at which it touches, and stop that at which it is Gap short of touching.
	at, stop float64
	normal   Vec3
	layers   Layers
	back     bool // a ray met it from behind
}

func amongTriangles(of *caster, layers Layers, anyHit bool) triangleCaster {
	c := triangleCaster{caster: of, travel: of.to.Sub(of.from), layers: layers, anyHit: anyHit, first: firstTouched{at: 1, stop: 1}}
	if length := c.travel.Len(); length > 0 {
		c.first.at += overrunUnits / length
	}
	return c
}

// limit returns the fraction of the sweep beyond which nothing matters any more, or less than zero once it is settled.
func (c *triangleCaster) limit() float64 {
	if c.hit.AllSolid || c.anyHit && c.first.stop < 1 {
		return -1
	}
	if c.first.at < c.hit.Fraction {
		return c.first.at
	}
	return c.hit.Fraction
}

// end adds what was touched first to the sweep's hit, and reports whether that is what stops it.
func (c *triangleCaster) end() bool {
	if c.first.stop >= c.hit.Fraction {
		return false
	}
	c.hit.Fraction = c.first.stop
	c.hit.Normal = c.first.normal
	c.hit.Layers = c.first.layers
	return true
}

// touch records a touch, if it is the soonest. closing is how many units the whole sweep moves against its normal.
func (c *triangleCaster) touch(at, closing float64, normal Vec3, layers Layers) bool {
	if !(at < c.first.at) {
		return false
	}
	c.first = firstTouched{at: at, stop: max(at-Gap/closing, 0), normal: normal, layers: layers}
	return true
}

func (c *triangleCaster) meet(t *Triangle) {
	switch {
	case t.beside(&c.bounds):
	case c.radius > 0:
		c.meetWithBall(t)
	case c.half.IsZero():
		c.meetWithRay(t)
	case c.turned:
		inBoxAxes := func(corner Vec3) Vec3 { return c.axes.toLocal(corner.Sub(c.from)) }
		seen := Triangle{inBoxAxes(t.A), inBoxAxes(t.B), inBoxAxes(t.C), t.Layers}
		if c.meetWithBox(&seen, c.axes.toLocal(c.travel), c.turnedHalf) {
			c.first.normal = c.axes.toWorld(c.first.normal)
		}
	default:
		var seen Triangle
		seen.set(t.A.Sub(c.from), t.B.Sub(c.from), t.C.Sub(c.from), t.Layers)
		c.meetWithBox(&seen, c.travel, c.half)
	}
}

func (c *triangleCaster) meetWithRay(t *Triangle) {
	front := t.areaNormal()
	height := c.from.Sub(t.A).Dot(front)
	closing := 0 - c.travel.Dot(front)
	at := height / closing
	if !(at >= 0 && at < c.first.at) {
		return
	}
	length := front.Len()
	normal := front.Scale(1 / length)
	if !t.over(c.from.AddScaled(c.travel, at), normal) {
		return
	}
	if height == 0 {
		c.startInside(t.Layers, false)
		return
	}
	c.touch(at, math.Abs(closing)/length, Vec3{}.AddScaled(normal, math.Copysign(1, height)), t.Layers)
	c.first.back = height < 0
}

func (c *triangleCaster) meetWithBall(t *Triangle) {
	front := t.Normal()
	height := c.from.Sub(t.A).Dot(front)
	normal := Vec3{}.AddScaled(front, math.Copysign(1, height))
	gap := math.Abs(height) - c.radius
	closing := 0 - c.travel.Dot(normal)
	if gap > 0 {
		if closing <= 0 || gap-closing >= Gap {
			return
		}
		if at := gap / closing; t.over(c.from.AddScaled(c.travel, at), front) {
			c.touch(at, closing, normal, t.Layers)
			return
		}
	} else if t.nearest(c.from, front).Dist(c.from) <= c.radius {
		c.startInside(t.Layers, t.nearest(c.to, front).Dist(c.to) <= c.radius)
		return
	}

	length := c.travel.Len()
	if length == 0 {
		return
	}
	dir := c.travel.Scale(1 / length)
	first := castCapsule(c.from, dir, t.A, t.B, c.radius).
		earlier(castCapsule(c.from, dir, t.B, t.C, c.radius)).
		earlier(castCapsule(c.from, dir, t.C, t.A, c.radius))
	stillClearOfPlane := first.distance > length && gap > closing
	if closing := 0 - c.travel.Dot(first.normal); closing > 0 && !stillClearOfPlane {
		c.touch(first.distance/length, closing, first.normal, t.Layers)
	}
}

// overlapSpan is the part of a sweep during which a box and a triangle overlap along every axis that has been tried.
type overlapSpan struct {
	enter, leave float64
	// axis is the one along which they come to overlap last, facing the box, and closing how far the sweep goes against
	// it. Neither is of unit length. closing is zero if they overlap from the start.
	axis    Vec3
	closing float64
}

// narrow tries an axis, along which the box's centre overlaps from low to high, starts at zero and moves by some amount.
// It reports false if the two never touch.
func (s *overlapSpan) narrow(axis Vec3, low, high, moved float64) bool {
	sign := -1.0
	if high < 0 || low <= 0 && moved < 0 {
		low, high = -high, -low
		moved = -moved
		sign = 1
	}
	if low > 0 {
		left := low - moved
		if moved <= 0 || left > 0 && left*left >= Gap*Gap*axis.Dot(axis) {
			return false
		}
		if at := low / moved; at > s.enter {
			s.enter = at
			s.axis = Vec3{}.AddScaled(axis, sign)
			s.closing = moved
		}
	}
	if high < s.leave*moved {
		s.leave = high / moved
	}
	return s.enter <= s.leave
}

// meetWithBox takes a triangle in the axes of the box, relative to its centre. It reports whether that is touched first.
func (c *triangleCaster) meetWithBox(t *Triangle, travel, half Vec3) bool {
	span := overlapSpan{leave: c.first.at}
	front := t.areaNormal()
	height := front.Dot(t.A)
	reach := front.abs().Dot(half)
	if !span.narrow(front, height-reach, height+reach, front.Dot(travel)) {
		return false
	}
	entersPlane := span.enter
	if !span.narrowByEdge(&t.A, &t.B, &t.C, &travel, &half) || !span.narrowByEdge(&t.B, &t.C, &t.A, &travel, &half) ||
		!span.narrowByEdge(&t.C, &t.A, &t.B, &travel, &half) {
		return false
	}
	if !span.narrowAcross(unitAxes[2], t.A.Z, t.B.Z, t.C.Z, half.Z, travel.Z) ||
		!span.narrowAcross(unitAxes[0], t.A.X, t.B.X, t.C.X, half.X, travel.X) ||
		!span.narrowAcross(unitAxes[1], t.A.Y, t.B.Y, t.C.Y, half.Y, travel.Y) {
		return false
	}

	const roundingShare = 1e-6
	switch {
	case span.closing == 0:
		c.startInside(t.Layers, span.leave >= 1)
		return false
	case entersPlane > 1 && span.enter > entersPlane*(1+roundingShare): // it ends over the surface, beside this piece
		return false
	}
	length := span.axis.Len()
	return c.touch(span.enter, span.closing/length, span.axis.Scale(1/length), t.Layers)
}

// narrowAcross is narrow for a triangle whose corners lie at three places along the axis, and a box of some reach.
func (s *overlapSpan) narrowAcross(axis Vec3, a, b, c, reach, moved float64) bool {
	if a > b {
		a, b = b, a
	}
	if c < a {
		a = c
	} else if c > b {
		b = c
	}
	return s.narrow(axis, a-reach, b+reach, moved)
}

// narrowByEdge tries the three axes that are at right angles both to an edge and to an edge of the box.
func (s *overlapSpan) narrowByEdge(from, to, opposite, travel, half *Vec3) bool {
	edge := to.Sub(*from)
	size := edge.abs()
	own, other, moved := edge.Cross(*from), edge.Cross(*opposite), edge.Cross(*travel)
	// An edge that runs along an axis of the box gives no new axis, but only rounding errors.
	const leastUnits = 1e-6
	if size.X+size.Y > leastUnits {
		reach := float64(size.Y*half.X) + float64(size.X*half.Y)
		if !s.narrowAcross(Vec3{-edge.Y, edge.X, 0}, own.Z, other.Z, own.Z, reach, moved.Z) {
			return false
		}
	}
	if size.Y+size.Z > leastUnits {
		reach := float64(size.Z*half.Y) + float64(size.Y*half.Z)
		if !s.narrowAcross(Vec3{0, -edge.Z, edge.Y}, own.X, other.X, own.X, reach, moved.X) {
			return false
		}
	}
	reach := float64(size.Z*half.X) + float64(size.X*half.Z)
	return size.X+size.Z <= leastUnits || s.narrowAcross(Vec3{edge.Z, 0, -edge.X}, own.Y, other.Y, own.Y, reach, moved.Y)
}
