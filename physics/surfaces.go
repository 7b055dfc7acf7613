package physics

import "iter"

// surfaces is the part of a world that is made of triangles.
type surfaces struct {
	tree
	copies  []meshCopy
	terrain *Terrain
	layers  Layers
}

func newSurfaces(copies []meshCopy, terrain *Terrain) *surfaces {
	s := &surfaces{terrain: terrain}
	s.copies, _ = plant(&s.tree, copies, 1, func(c *meshCopy) (Box, Layers) { return c.bounds, c.Mesh.layers })
	if len(s.nodes) > 0 {
		s.layers = s.nodes[0].layers
	}
	if terrain != nil {
		s.layers |= terrain.layers
	}
	return s
}

func (s *surfaces) meet(c *triangleCaster) {
	long := c.travel.Dot(c.travel) > shortSweepUnits*shortSweepUnits
	if s.terrain != nil && s.terrain.layers&c.layers != 0 {
		s.terrain.meet(c, long)
	}
	if len(s.copies) > 0 {
		s.meetCopies(c, long)
	}
}

func (s *surfaces) meetCopies(c *triangleCaster, long bool) {
	var search treeSearch
	search.within(&s.tree, &c.bounds, c.layers)
	if long {
		search.along(&s.tree, c.from, c.travel, c.halfWithMargin())
	}
	for first, end := search.next(c.limit()); first < end; first, end = search.next(c.limit()) {
		s.copies[first].meet(c, long)
	}
}

// about returns surfaces that give the same answers inside an area. If no mesh is there, those are written to spare.
func (s *surfaces) about(area *Box, spare *surfaces) *surfaces {
	var search treeSearch
	search.within(&s.tree, area, ^Layers(0))
	if first, end := search.next(1); first < end {
		return s
	}
	if s.terrain == nil {
		return nil
	}
	spare.terrain = s.terrain
	spare.layers = s.terrain.layers
	return spare
}

// visitMeshes reports whether yield wants more.
func (s *surfaces) visitMeshes(area *Box, layers Layers, yield func(Triangle) bool) bool {
	var search treeSearch
	search.within(&s.tree, area, layers)
	for i := range search.items {
		if !s.copies[i].visit(area, layers, yield) {
			return false
		}
	}
	return true
}

// MeshTrianglesIn visits the meshes' triangles on some layers whose bounds overlap an area. For the terrain's, see
// [Terrain.TrianglesIn].
func (w *World) MeshTrianglesIn(area Box, layers Layers) iter.Seq[Triangle] {
	return func(yield func(Triangle) bool) {
		if w != nil && w.surfaces != nil {
			w.surfaces.visitMeshes(&area, layers, yield)
		}
	}
}

// Meshes visits the copies of meshes.
func (w *World) Meshes() iter.Seq[PlacedMesh] {
	return func(yield func(PlacedMesh) bool) {
		for i := 0; w != nil && w.surfaces != nil && i < len(w.surfaces.copies); i++ {
			if !yield(w.surfaces.copies[i].PlacedMesh) {
				return
			}
		}
	}
}

// Terrain returns the world's terrain, or nil.
func (w *World) Terrain() *Terrain {
	if w == nil || w.surfaces == nil {
		return nil
	}
	return w.surfaces.terrain
}
