package physics

import "math"

// convex is a posed solid, in the form that contact finding uses: a box, a brush, or a round solid, which is all the
// points within a radius of a segment.
type convex struct {
	center Vec3
	axes   frame
	// half is the half size of a box, or of a hull's bounds, in its own axes.
	// For a round solid it is the vector from the center to an end.
	half   Vec3
	radius float64 // zero unless it is round
	hull   *hull   // of a solid that is no box; center is then the origin of the hull's axes
}

func (c *convex) setShape(s *Shape, origin Vec3, axes frame) {
	if s.Kind == ShapeBox {
		axes = worldAxes
	}
	*c = convex{center: origin.Add(axes.toWorld(s.middle())), axes: axes, half: s.otherEnd().Sub(s.A).Scale(0.5)}
	if s.Kind == ShapeSphere || s.Kind == ShapeCapsule {
		c.half = axes.toWorld(c.half)
		c.radius = max(s.Radius, onPlane)
	}
}

var worldAxes = frame{Vec3{X: 1}, Vec3{Y: 1}, Vec3{Z: 1}}

func (c *convex) round() bool { return c.radius > 0 }

// placed returns in the world a solid that is given in the axes of its owner.
func (c *convex) placed(origin Vec3, axes frame) convex {
	placed := convex{center: origin.Add(axes.toWorld(c.center)), axes: axes, half: c.half, radius: c.radius, hull: c.hull}
	if c.round() {
		placed.half = axes.toWorld(c.half)
	}
	return placed
}

// middle returns a point deep inside the solid.
func (c *convex) middle() Vec3 {
	if c.hull != nil {
		return c.center.Add(c.toWorld(c.hull.middle))
	}
	return c.center
}

// thickness returns the radius of a ball about the middle that the solid holds.
func (c *convex) thickness() float64 {
	if c.round() {
		return c.radius
	} else if c.hull == nil {
		return min(c.half.X, c.half.Y, c.half.Z)
	}
	least := infinity
	for _, f := range c.hull.faces {
		least = min(least, -f.height(c.hull.middle))
	}
	return least
}

// bounds returns a box round a solid.
func (c *convex) bounds() Box {
	center := c.center
	half := c.half
	if c.hull != nil {
		center = center.Add(c.toWorld(c.hull.brush.bounds.Center()))
	}
	if c.round() {
		half = half.abs().Add(Vec3{c.radius, c.radius, c.radius})
	} else {
		half = c.axes.x.abs().Scale(half.X).AddScaled(c.axes.y.abs(), half.Y).AddScaled(c.axes.z.abs(), half.Z)
	}
	return Box{center.Sub(half), center.Add(half)}
}

// contains reports whether a point is inside the solid, or within some slack of each of its faces.
func (c *convex) contains(point Vec3, slack float64) bool {
	if c.round() {
		return point.Dist(c.nearestCore(point)) <= c.radius+slack
	}
	local := c.toLocal(point.Sub(c.center))
	for i := range c.planeCount() {
		if c.plane(i).height(local) > slack {
			return false
		}
	}
	return true
}

// cast returns where a ray that starts outside the solid first meets it.
func (c *convex) cast(from, dir Vec3) contact {
	if c.round() {
		return castCapsule(from, dir, c.center.Sub(c.half), c.center.Add(c.half), c.radius)
	}
	from, dir = c.toLocal(from.Sub(c.center)), c.toLocal(dir)
	first := contact{}
	leave := infinity
	for i := range c.planeCount() {
		p := c.plane(i)
		switch height, closing := p.height(from), -p.Normal.Dot(dir); {
		case height > 0 && closing <= 0:
			return noContact
		case closing < 0:
			leave = min(leave, height/closing)
		case height > 0 && height/closing > first.distance:
			first = contact{height / closing, p.Normal}
		}
	}
	if first.distance == 0 || first.distance > leave {
		return noContact
	}
	return contact{first.distance, c.toWorld(first.normal)}
}

// lowest returns the least height of the solid along a direction, and the end of its segment that is lowest.
func (c *convex) lowest(dir Vec3) (height float64, core Vec3) {
	if c.round() {
		core = c.center.AddScaled(c.half, -math.Copysign(1, c.half.Dot(dir)))
		return core.Dot(dir) - c.radius, core
	}
	low, _ := c.span(c.toLocal(dir))
	return c.center.Dot(dir) + low, c.center
}

func (c *convex) toLocal(v Vec3) Vec3 { return Vec3{v.Dot(c.axes.x), v.Dot(c.axes.y), v.Dot(c.axes.z)} }

func (c *convex) toWorld(v Vec3) Vec3 {
	return c.axes.x.Scale(v.X).AddScaled(c.axes.y, v.Y).AddScaled(c.axes.z, v.Z)
}

// The rest is for boxes and hulls, in their own axes.

// span returns the least and the greatest height of the solid along a direction.
func (c *convex) span(dir Vec3) (low, high float64) {
	if c.hull == nil {
		high = dir.abs().Dot(c.half)
		return -high, high
	}

	low, high = infinity, -infinity
	for _, corner := range c.hull.corners {
		height := corner.Dot(dir)
		low, high = min(low, height), max(high, height)
	}
	return low, high
}

func (c *convex) nearest(point Vec3) Vec3 {
	if c.hull != nil {
		return c.hull.brush.nearest(point)
	}
	return Vec3{clampTo(point.X, c.half.X), clampTo(point.Y, c.half.Y), clampTo(point.Z, c.half.Z)}
}

func clampTo(x, limit float64) float64 {
	if x > limit {
		return limit
	} else if x < -limit {
		return -limit
	}
	return x
}

func (c *convex) planeCount() int {
	if c.hull != nil {
		return len(c.hull.faces)
	}
	return len(boxNormals)
}

func (c *convex) plane(i int) Plane {
	if c.hull != nil {
		return c.hull.faces[i].Plane
	}
	return Plane{boxNormals[i], boxNormals[i].abs().Dot(c.half)}
}

// facing returns the face whose normal is closest to a direction, among the faces that touch the solid's furthest
// corner that way. A box's outline is written to corners.
func (c *convex) facing(dir Vec3, corners *[4]Vec3) face {
	if c.hull != nil {
		return c.hull.facing(dir)
	}

	x, y, z := Vec3{X: c.half.X}, Vec3{Y: c.half.Y}, Vec3{Z: c.half.Z}
	normal := Vec3{Z: 1}
	out := z
	u := x
	v := y
	if size := dir.abs(); size.X > size.Y && size.X > size.Z {
		normal = Vec3{X: 1}
		out = x
		u = y
		v = z
	} else if size.Y > size.Z {
		normal = Vec3{Y: 1}
		out = y
		u = z
		v = x
	}

	if normal.Dot(dir) < 0 {
		normal = normal.Scale(-1)
		out = out.Scale(-1)
		u, v = v, u
	}
	corners[0] = out.Sub(u).Sub(v)
	corners[1] = out.Add(u).Sub(v)
	corners[2] = out.Add(u).Add(v)
	corners[3] = out.Sub(u).Add(v)
	return face{Plane{normal, normal.Dot(out)}, corners[:]}
}
