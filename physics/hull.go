package physics

import (
	"errors"
	"math"
	"slices"
)

// hull holds a brush's corners, faces and edges, which are worked out from its planes.
type hull struct {
	brush   *Brush
	corners []Vec3
	faces   []face
	edges   []Vec3 // one unit vector for each direction
	ridges  []ridge
	middle  Vec3 // the mean of the corners
}

// ridge is an edge, with the normals of the two faces that meet there.
type ridge struct{ from, along, left, right Vec3 }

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
	for _, corner := range h.corners {
		h.middle = h.middle.AddScaled(corner, 1/float64(len(h.corners)))
	}
	h.findRidges()
	return h
}

func (h *hull) findRidges() {
	const onFaceUnits = 1e-3
	for i, f := range h.faces {
		for j, from := range f.outline {
			to := f.outline[(j+1)%len(f.outline)]
			for _, other := range h.faces[i+1:] {
				if min(other.height(from), other.height(to)) > -onFaceUnits && from.Dist(to) > onFaceUnits {
					h.ridges = append(h.ridges, ridge{from, to.Sub(from).Normalize(), f.Normal, other.Normal})
				}
			}
		}
	}
}

// hullAround returns the least convex solid that holds some points. Its faces are the planes through three of them that
// have none in front.
func hullAround(points []Vec3) (*hull, error) {
	const flatUnits = 1e-4
	var planes []Plane
	try := func(p Plane) {
		inFront := func(point Vec3) bool { return p.height(point) > flatUnits }
		known := func(other Plane) bool { return other.Normal.Dot(p.Normal) > parallelCosine }
		if !slices.ContainsFunc(points, inFront) && !slices.ContainsFunc(planes, known) {
			planes = append(planes, p)
		}
	}
	for i, a := range points {
		for j, b := range points[:i] {
			for _, c := range points[:j] {
				if across := b.Sub(a).Cross(c.Sub(a)); across.Dot(across) > minCrossSquared {
					normal := across.Normalize()
					try(Plane{normal, normal.Dot(a)})
					try(Plane{Vec3{}.Sub(normal), -normal.Dot(a)})
				}
			}
		}
	}
	if len(planes) < 4 {
		return nil, errors.New("its points enclose no volume")
	}
	brush, err := NewBrush(planes, LayerSolid)
	if err != nil {
		return nil, err
	}
	brush.slanted = slices.DeleteFunc(brush.slanted, func(p Plane) bool { return !slices.Contains(planes, p) }) // the bevels
	return newHull(&brush), nil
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
