package physics

import (
	"fmt"
	"iter"
)

// World is a fixed level: convex brushes, meshes of triangles and terrain, all behind one Trace. It is safe for
// concurrent use. A nil World is empty.
type World struct {
	tree
	brushes  []Brush
	bounds   Box
	surfaces *surfaces // nil if it has brushes alone
}

// NewWorld returns a world that holds a copy of brushes.
func NewWorld(brushes []Brush) *World {
	const leafBrushes = 2
	w := new(World)
	w.brushes, w.bounds = plant(&w.tree, brushes, leafBrushes, func(b *Brush) (Box, Layers) { return b.bounds, b.layers })
	return w
}

// With returns a world that has the brushes of w, some meshes, and terrain, which may be nil. Those take the place of
// any that w has. It fails if a mesh is squashed flat, or reaches beyond [MaxCoordinate].
func (w *World) With(meshes []PlacedMesh, terrain *Terrain) (*World, error) {
	var whole World
	if w != nil {
		whole = World{tree: w.tree, brushes: w.brushes}
	}
	var all cluster
	for i := range whole.brushes {
		all.add(cluster{whole.brushes[i].bounds, 1})
	}
	copies := make([]meshCopy, 0, len(meshes))
	for i, placed := range meshes {
		if placed.Mesh == nil || len(placed.Mesh.faces) == 0 {
			continue
		}
		made, err := newMeshCopy(placed)
		if err != nil {
			return nil, fmt.Errorf("mesh %d %w", i, err)
		}
		copies = append(copies, made)
		all.add(cluster{made.bounds, 1})
	}
	if terrain != nil {
		all.add(cluster{terrain.bounds, 1})
	}
	whole.bounds = all.bounds
	if len(copies) > 0 || terrain != nil {
		whole.surfaces = newSurfaces(copies, terrain)
	}
	return &whole, nil
}

// Bounds returns the smallest box that holds everything, or the zero Box if there is nothing.
func (w *World) Bounds() Box {
	if w == nil {
		return Box{}
	}
	return w.bounds
}

// Trace returns the first thing that s meets.
func (w *World) Trace(s Sweep) Hit {
	if !w.hasAny(s.Layers) {
		return Hit{Fraction: 1, End: s.To}
	}
	var c caster
	w.cast(&c, &s, false)
	return c.finish(&s)
}

func (w *World) hasAny(layers Layers) bool {
	return w != nil && (len(w.nodes) > 0 && w.nodes[0].layers&layers != 0 || w.surfaces != nil && w.surfaces.layers&layers != 0)
}

// Obstacle returns some brush that stops a ray between two points, or nil if Trace would find the way clear. It is
// cheaper than Trace, and what stops one line of sight often stops the next: see [Brush.Stops]. For a triangle it
// returns a brush that stops nothing.
func (w *World) Obstacle(from, to Vec3, layers Layers) *Brush {
	if !w.hasAny(layers) {
		return nil
	}
	var c caster
	w.cast(&c, &Sweep{From: from, To: to, Layers: layers}, true)
	return c.stopper
}

// someTriangle lies where no ray goes.
var someTriangle = BoxBrush(Box{}.Translate(Vec3{Z: -1e30}), 0)

// Stops reports whether b stops a ray between two points.
func (b *Brush) Stops(from, to Vec3) bool {
	c := caster{from: from, to: to, hit: Hit{Fraction: 1}}
	c.meet(&b.bounds, b.slanted, b.layers)
	return c.hit.Fraction < 1
}

// cast meets what lies along a sweep, near things first, or with anyHit only until one stops it.
func (w *World) cast(c *caster, s *Sweep, anyHit bool) {
	c.start(s)
	w.meetAll(c, s.Layers, anyHit)
}

// meetAll is cast for a caster that has started.
func (w *World) meetAll(c *caster, layers Layers, anyHit bool) {
	if len(w.nodes) > 0 {
		w.meetBrushes(c, layers, anyHit)
	}
	if w.surfaces == nil || w.surfaces.layers&layers == 0 || anyHit && c.stopper != nil {
		return
	}
	among := amongTriangles(c, layers, anyHit)
	w.surfaces.meet(&among)
	if among.end() {
		c.stopper = &someTriangle
	}
}

// meetBrushes is a treeSearch written out, as it is the innermost loop of a walker's step.
func (w *World) meetBrushes(c *caster, layers Layers, anyHit bool) {
	if root := &w.nodes[0]; root.count > 0 {
		c.meetEach(w.brushes[root.index:][:root.count], layers)
		return
	}
	travel := c.to.Sub(c.from)
	bounds := w.grid.pack(&c.bounds)
	backwards := [3]bool{travel.X < 0, travel.Y < 0, travel.Z < 0}

	long := travel.Dot(travel) > shortSweepUnits*shortSweepUnits
	var line gridLine
	if long {
		line = w.grid.line(c.from, travel, c.halfWithMargin())
	}

	var pending [maxDepth]int32
	for count := 1; count > 0 && !c.hit.AllSolid && (!anyHit || c.stopper == nil); {
		count--
		for at := pending[count]; ; {
			n := &w.nodes[at]
			if n.layers&layers == 0 || !n.bounds.overlaps(bounds) {
				break
			}
			if long && !line.reaches(n.bounds, c.hit.Fraction) {
				break
			}
			if n.count > 0 {
				c.meetEach(w.brushes[n.index:][:n.count], layers)
				break
			}
			near, far := at+1, n.index
			if backwards[n.axis] {
				near, far = far, near
			}
			at = near
			pending[count] = far
			count++
		}
	}
}

func (c *caster) meetEach(brushes []Brush, layers Layers) {
	for i := range brushes {
		if b := &brushes[i]; b.layers&layers != 0 && overlap(&b.bounds, &c.bounds) {
			switch {
			case c.radius > 0:
				c.meetRound(b)
			case c.turned:
				c.meetTurned(b)
			default:
				c.meet(&b.bounds, b.slanted, b.layers)
			}
			if c.stopper == nil && c.hit.Fraction < 1 {
				c.stopper = b
			}
		}
	}
}

// BrushesIn visits the brushes on some layers whose bounds overlap an area. The caller must not change them.
func (w *World) BrushesIn(area Box, layers Layers) iter.Seq[*Brush] {
	return func(yield func(*Brush) bool) {
		if w == nil {
			return
		}
		var search treeSearch
		search.within(&w.tree, &area, layers)
		for i := range search.items {
			if b := &w.brushes[i]; b.layers&layers != 0 && overlap(&b.bounds, &area) && !yield(b) {
				return
			}
		}
	}
}
