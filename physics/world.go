package physics

// World is a fixed set of brushes in a bounding volume hierarchy. It is safe
// for concurrent use. A nil World is empty.
type World struct {
	nodes   []node // depth first, so that a node's first child follows it
	brushes []Brush
	bounds  Box
	grid    grid
}

type node struct {
	bounds packedBox
	index  int32 // a leaf's first brush, or an inner node's second child
	count  uint8 // of a leaf's brushes; 0 in an inner node
	axis   uint8 // along which the first child is the lower
	layers Layers
}

// NewWorld returns a world that holds a copy of brushes.
func NewWorld(brushes []Brush) *World {
	w := &World{brushes: make([]Brush, 0, len(brushes))}
	var all cluster
	order := make([]*Brush, len(brushes))
	for i := range brushes {
		order[i] = &brushes[i]
		all.add(cluster{brushes[i].bounds, 1})
	}

	w.bounds = all.bounds
	w.grid = gridOver(all.bounds)
	if len(order) > 0 {
		w.build(order, 0)
	}
	return w
}

// Bounds returns the smallest box that holds every brush, or the zero Box if there are none.
func (w *World) Bounds() Box {
	if w == nil {
		return Box{}
	}
	return w.bounds
}

// Trace returns the first thing that s meets.
func (w *World) Trace(s Sweep) Hit {
	if w == nil || len(w.nodes) == 0 || w.nodes[0].layers&s.Layers == 0 {
		return Hit{Fraction: 1, End: s.To}
	}
	var c caster
	w.cast(&c, &s, false)
	return c.finish(&s)
}

// Obstacle returns some brush that stops a ray between two points, or nil if Trace would find the way clear. It is
// cheaper than Trace, and what stops one line of sight often stops the next: see [Brush.Stops].
func (w *World) Obstacle(from, to Vec3, layers Layers) *Brush {
	if w == nil || len(w.nodes) == 0 {
		return nil
	}
	var c caster
	w.cast(&c, &Sweep{From: from, To: to, Layers: layers}, true)
	return c.stopper
}

// Stops reports whether b stops a ray between two points.
func (b *Brush) Stops(from, to Vec3) bool {
	c := caster{from: from, to: to, hit: Hit{Fraction: 1}}
	c.meet(&b.bounds, b.slanted, b.layers)
	return c.hit.Fraction < 1
}

// cast meets the brushes along a sweep, near ones first, or with anyHit only until one stops it.
func (w *World) cast(c *caster, s *Sweep, anyHit bool) {
	c.start(s)
	w.meetBrushes(c, s.Layers, anyHit)
}

// meetBrushes is cast for a caster that has started.
func (w *World) meetBrushes(c *caster, layers Layers, anyHit bool) {
	if root := &w.nodes[0]; root.count > 0 {
		c.meetAll(w.brushes[root.index:][:root.count], layers)
		return
	}
	travel := c.to.Sub(c.from)
	bounds := w.grid.pack(&c.bounds)
	backwards := [3]bool{travel.X < 0, travel.Y < 0, travel.Z < 0}

	// The bounds of a short sweep are tight enough by themselves.
	const shortSweepUnits = 64
	long := travel.Dot(travel) > shortSweepUnits*shortSweepUnits
	var line gridLine
	if long {
		line = w.grid.line(c.from, travel, c.half)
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
				c.meetAll(w.brushes[n.index:][:n.count], layers)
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

func (c *caster) meetAll(brushes []Brush, layers Layers) {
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

// appendNear appends the brushes on some layers whose bounds overlap a box.
func (w *World) appendNear(found []*Brush, box *Box, layers Layers) []*Brush {
	if w == nil || len(w.nodes) == 0 {
		return found
	}
	bounds := w.grid.pack(box)
	var pending [maxDepth + 1]int32
	for count := 1; count > 0; {
		count--
		at := pending[count]
		switch n := &w.nodes[at]; {
		case n.layers&layers == 0 || !n.bounds.overlaps(bounds):
		case n.count == 0:
			pending[count], pending[count+1] = n.index, at+1
			count += 2
		default:
			for i := range int32(n.count) {
				if b := &w.brushes[n.index+i]; b.layers&layers != 0 && overlap(&b.bounds, box) {
					found = append(found, b)
				}
			}
		}
	}
	return found
}
