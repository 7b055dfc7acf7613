package physics

import "math"

// The solver meets convex solids, so it gives each triangle a body behind its front. That body runs along an axis of the
// world and not along the normal, so that neighbours' bodies share their sides, and bury them.
const (
	meshDepthUnits    = 0.5
	terrainDepthUnits = 8
)

// prism is a triangle's hull, with the storage for it.
type prism struct {
	hull     hull
	brush    Brush
	planes   [5]Plane
	faces    [5]face
	corners  [6]Vec3
	edges    [4]Vec3
	ridges   [9]ridge
	outlines [3 + 3 + 3*4]Vec3
}

// behind returns the way from a mesh's triangle to the back of its prism.
func behind(normal Vec3) Vec3 {
	const floorNormalZ = 0.5
	switch size := normal.abs(); {
	case size.Z >= floorNormalZ:
		return Vec3{Z: -math.Copysign(meshDepthUnits, normal.Z)}
	case size.X >= size.Y:
		return Vec3{X: -math.Copysign(meshDepthUnits, normal.X)}
	default:
		return Vec3{Y: -math.Copysign(meshDepthUnits, normal.Y)}
	}
}

func (p *prism) set(t *Triangle, normal, depth Vec3) {
	p.corners = [6]Vec3{t.A, t.B, t.C, t.A.Add(depth), t.B.Add(depth), t.C.Add(depth)}
	front, back := p.corners[:3], p.corners[3:]
	rear := Vec3{}.Sub(normal)
	p.planes[0], p.planes[1] = Plane{normal, normal.Dot(front[0])}, Plane{rear, rear.Dot(back[0])}
	p.faces[0] = face{p.planes[0], append(p.outlines[:0], front...)}
	p.faces[1] = face{p.planes[1], append(p.outlines[3:3], back[2], back[1], back[0])}
	p.edges[3] = depth.Normalize()
	for i := range front {
		next := (i + 1) % len(front)
		p.edges[i] = front[next].Sub(front[i]).Normalize()
		outwards := p.edges[3].Cross(p.edges[i]).Normalize()
		p.planes[2+i] = Plane{outwards, outwards.Dot(front[i])}
		p.faces[2+i] = face{p.planes[2+i], append(p.outlines[6+4*i:6+4*i], front[next], front[i], back[i], back[next])}
	}
	for i := range front {
		side, before := p.planes[2+i].Normal, p.planes[2+(i+2)%len(front)].Normal
		p.ridges[3*i] = ridge{front[i], p.edges[i], normal, side}
		p.ridges[3*i+1] = ridge{back[i], p.edges[i], side, rear}
		p.ridges[3*i+2] = ridge{front[i], p.edges[3], before, side}
	}

	bounds := t.Bounds()
	p.brush = Brush{bounds: bounds.Union(bounds.Translate(depth)), slanted: p.planes[:], layers: t.Layers}
	middle := t.A.Add(t.B).Add(t.C).Scale(1.0/3).AddScaled(depth, 0.5)
	p.hull = hull{brush: &p.brush, corners: p.corners[:], faces: p.faces[:], edges: p.edges[:], ridges: p.ridges[:], middle: middle}
}

// addPrisms adds to the solver's near pieces those of a solid's triangles that can come into a box, which is in its axes.
func (s *Solver) addPrisms(d *solid, box *Box) {
	used := 0
	add := func(t *Triangle, normal, depth Vec3) {
		reach := normal.abs().Dot(box.halfSize())
		if height := box.Center().Sub(t.A).Dot(normal); height > reach || height < depth.Dot(normal)-reach {
			return
		}
		if used == len(s.prisms) {
			s.prisms = append(s.prisms, new(prism))
		}
		p := s.prisms[used]
		used++
		p.set(t, normal, depth)
		s.near = append(s.near, convex{center: d.origin, axes: d.axes, half: p.brush.bounds.halfSize(), hull: &p.hull})
	}
	for t := range d.brushes.MeshTrianglesIn(box.Grow(meshDepthUnits), LayerSolid) {
		normal := t.Normal()
		add(&t, normal, behind(normal))
	}
	if terrain := d.brushes.Terrain(); terrain != nil && terrain.layers&LayerSolid != 0 {
		for t := range terrain.TrianglesIn(Box{box.Min, box.Max.Add(Vec3{Z: terrainDepthUnits})}) {
			add(&t, t.Normal(), Vec3{Z: -terrainDepthUnits})
		}
	}
}
