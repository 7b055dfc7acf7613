package physics

import (
	"math"
	"slices"
)

// convex is a posed solid, in the form that contact finding uses: a box, a brush, or a round solid, which is all the
// points within a radius of a segment.
type convex struct {
	center Vec3
	axes   frame
	// half is a box's half size in its own axes. For a round solid it is the vector from the center to an end.
	half   Vec3
	radius float64 // zero unless it is round
	hull   *hull   // of a brush that is no box; center is then the origin of its world
}

// hull holds a brush's corners, faces and edges, which are worked out from its planes.
type hull struct {
	brush   *Brush
	corners []Vec3
	faces   []face
	edges   []Vec3 // one unit vector for each direction
}

type face struct {
	Plane
	outline []Vec3 // counter-clockwise from outside
}

func newHull(b *Brush) *hull {
	const (
		minDoubleArea = 1e-2 // in square units; a smaller outline is a bevel, and no face
		minEdgeUnits  = 1e-3
	)
	planes := make([]Plane, len(boxNormals)+len(b.slanted))
	for i := range planes {
		planes[i] = b.plane(i)
	}
	outlines := Outlines(planes)
	h := &hull{brush: b, corners: distinctCorners(outlines)}

	for i, outline := range outlines {
		var area Vec3
		for j := 2; j < len(outline); j++ {
			area = area.Add(outline[j-1].Sub(outline[0]).Cross(outline[j].Sub(outline[0])))
		}
		if area.Len() < minDoubleArea {
			continue
		}

		h.faces = append(h.faces, face{planes[i], outline})
		for j, from := range outline {
			edge := outline[(j+1)%len(outline)].Sub(from)
			along := edge.Normalize()
			parallel := func(known Vec3) bool { return math.Abs(known.Dot(along)) > parallelCosine }
			if edge.Len() > minEdgeUnits && !slices.ContainsFunc(h.edges, parallel) {
				h.edges = append(h.edges, along)
			}
		}
	}
	return h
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

// bounds returns the box round a solid. It must not be a hull.
func (c *convex) bounds() Box {
	half := c.half.abs().Add(Vec3{c.radius, c.radius, c.radius})
	if !c.round() {
		half = c.axes.x.abs().Scale(c.half.X).AddScaled(c.axes.y.abs(), c.half.Y).AddScaled(c.axes.z.abs(), c.half.Z)
	}
	return Box{c.center.Sub(half), c.center.Add(half)}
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

func (c *convex) edges() []Vec3 {
	if c.hull != nil {
		return c.hull.edges
	}
	return unitAxes[:]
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

func (h *hull) facing(dir Vec3) (best face) {
	const touchUnits = 1e-2
	tip := h.corners[0]
	for _, corner := range h.corners {
		if corner.Dot(dir) > tip.Dot(dir) {
			tip = corner
		}
	}

	most := -infinity
	for _, f := range h.faces {
		if along := f.Normal.Dot(dir); along > most && f.height(tip) > -touchUnits {
			best = f
			most = along
		}
	}
	return best
}
