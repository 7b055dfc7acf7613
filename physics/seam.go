package physics

import "math"

// A floor is made of many convex pieces. Met alone, each has sides and edges that its neighbours bury, and a body that
// lands or slides would trip on those. So a contact counts only where the surface of all the pieces together has it.

const (
	// A contact is with a face, and not with an edge, if their normals have at least this cosine.
	faceCosine = 1 - 1e-9
	// A face is buried where a neighbour holds the point buriedUnits in front of it.
	buriedUnits = 0.02
	// An edge is buried if, besideEdgeUnits past it, a neighbour rises riseUnits above the plane of the contact.
	besideEdgeUnits, riseUnits = 0.25, 2.5e-5
	// A point within throughUnits of a face's plane lies on it.
	throughUnits = 1e-3
)

// pieces is the convex parts of one solid that are near a body, and the one that the body is meeting.
type pieces struct {
	all []convex
	met *convex
}

func (p pieces) neighbourContains(point Vec3, slack float64) bool {
	for i := range p.all {
		if other := &p.all[i]; other != p.met && other.contains(point, slack) {
			return true
		}
	}
	return false
}

func (p pieces) contains(point Vec3) bool {
	return p.met.contains(point, 0) || p.neighbourContains(point, 0)
}

// hasFace reports whether a normal is that of one of a solid's faces.
func (c *convex) hasFace(normal Vec3) bool {
	local := c.toLocal(normal)
	for i := 0; i < c.planeCount() && !c.round(); i++ {
		if c.plane(i).Normal.Dot(local) > faceCosine {
			return true
		}
	}
	return false
}

// nearest returns, in the axes of the piece that is met, the point of it that is nearest to another.
func (p pieces) nearest(point Vec3) Vec3 {
	return p.met.nearest(p.met.toLocal(point.Sub(p.met.center)))
}

// buries reports whether a patch is with a face or an edge that is no part of the surface. If so it returns a point of
// that, in the piece's axes.
func (p pieces) buries(own *convex, found *patch) (at Vec3, buried bool) {
	piece := p.met
	if piece.round() {
		return at, false
	}
	if piece.hasFace(found.normal) {
		return p.buriesFace(own, found)
	}

	// The plane of the patch touches the piece at an edge. That is the one beside the body, unless the body has sunk in.
	deepest := 0
	for i := range found.count {
		if found.touches[i].gap < found.touches[deepest].gap {
			deepest = i
		}
	}
	at = p.nearest(found.onOther(deepest))
	if p.buriesEdge(at, found.normal) {
		return at, true
	}
	at = p.nearest(found.onOther(deepest).AddScaled(found.normal, MaxBodySize))
	return at, p.buriesEdge(at, found.normal)
}

// buriesEdge reports whether, beside a point in the piece's axes, a neighbour rises above the plane with some normal.
func (p pieces) buriesEdge(at, normal Vec3) bool {
	piece := p.met
	normal = piece.toLocal(normal)
	for i := range piece.planeCount() {
		if side := piece.plane(i); side.height(at) > -throughUnits {
			across := side.Normal.AddScaled(normal, -side.Normal.Dot(normal)).Normalize()
			beyond := at.AddScaled(across, besideEdgeUnits).AddScaled(normal, riseUnits)
			if p.neighbourContains(piece.center.Add(piece.toWorld(beyond)), 0) {
				return true
			}
		}
	}
	return false
}

// buriesFace is false if the face is bare at any touch, or where it is nearest to the body. The second counts for a body
// that falls into a corner: its path reaches the wall only under the floor.
func (p pieces) buriesFace(own *convex, found *patch) (at Vec3, buried bool) {
	for i := range found.count {
		if !p.covers(found.onOther(i), found.normal) {
			return at, false
		}
	}
	at = p.nearest(own.middle().AddScaled(found.normal, MaxCoordinate)) // from so far out, that is on the face
	return at, p.covers(p.met.center.Add(p.met.toWorld(at)), found.normal)
}

// covers reports whether a neighbour lies against a point of the face with some normal.
func (p pieces) covers(point, normal Vec3) bool {
	return p.neighbourContains(p.offEdges(point, normal).AddScaled(normal, buriedUnits), 0)
}

// offEdges moves a point of a face a little way in from any edge that it is near.
func (p pieces) offEdges(point, normal Vec3) Vec3 {
	piece := p.met
	local := piece.toLocal(point.Sub(piece.center))
	normal = piece.toLocal(normal)
	for i := range piece.planeCount() {
		side := piece.plane(i)
		if cosine := side.Normal.Dot(normal); side.height(local) > -besideEdgeUnits && math.Abs(cosine) < faceCosine {
			point = point.AddScaled(piece.toWorld(side.Normal.AddScaled(normal, -cosine).Normalize()), -besideEdgeUnits)
		}
	}
	return point
}

// meetSurface replaces a buried patch by one with a bare face beside it, as if that face went on over the seam. It is
// false if there is none, which leaves the body to the neighbours.
func (c *clipper) meetSurface(own *convex, p pieces, at, travel Vec3, margin float64, found *patch) bool {
	piece := p.met
	plane := separation{gap: -infinity}
	for i := range piece.planeCount() {
		side := piece.plane(i)
		normal := piece.toWorld(side.Normal)
		if side.height(at) < -throughUnits || p.covers(piece.center.Add(piece.toWorld(at)), normal) {
			continue
		}
		height, core := own.lowest(normal)
		if gap := height - side.Dist - piece.center.Dot(normal); gap > plane.gap {
			plane = separation{normal, gap, core}
		}
	}
	closing := max(0-travel.Dot(plane.normal), 0)
	if plane.gap < -2*Gap || plane.gap-closing > margin {
		return false
	}

	var moved Vec3
	if plane.gap < closing && closing > restGap {
		moved = travel.Scale(min(max(plane.gap+Gap, 0)/closing, 1))
	}
	landed := *own
	landed.center = own.center.Add(moved)
	plane.core = plane.core.Add(moved)
	plane.gap += moved.Dot(plane.normal)
	if own.round() {
		under := plane.core.AddScaled(plane.normal, -own.radius-plane.gap-buriedUnits)
		if !p.contains(under) {
			return false
		}
	}

	found.normal = plane.normal
	found.moved = moved
	found.count = copy(found.touches[:], c.clip(&landed, piece, &plane, margin+closing))
	return found.count > 0
}

// meetWholeFace replaces a patch with a piece's face by that with the face's endless plane, if there is solid under
// each point of that. The seams under the body then add no points, and each piece gives the same patch.
func (c *clipper) meetWholeFace(own *convex, p pieces, travel Vec3, margin float64, found *patch) {
	const halfUnits = 2 * MaxBodySize
	if !p.met.hasFace(found.normal) {
		return
	}
	across := acrossOf(found.normal)
	plane := convex{
		center: found.onOther(0).AddScaled(found.normal, -halfUnits),
		axes:   frame{across, found.normal.Cross(across), found.normal},
		half:   Vec3{halfUnits, halfUnits, halfUnits},
	}
	var whole patch
	if !c.meet(own, &plane, travel, margin, &whole) {
		return
	}
	for i := range whole.count {
		if !p.contains(whole.onOther(i).AddScaled(found.normal, -buriedUnits)) {
			return
		}
	}
	*found = whole
}
