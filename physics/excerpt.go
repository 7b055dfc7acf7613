package physics

// Excerpt is the part of a [World] about one place. Many sweeps there, such as those of a walker's step, cost less
// through it. It gives the very answers that the whole world does, anywhere. Its zero value is an empty world.
type Excerpt struct {
	whole *World
	area  Box
	part  World
	// terrainAlone stands in for the whole's surfaces where no mesh is near.
	terrainAlone surfaces
}

// Take makes e the excerpt of a world, which may be nil, about an area. It reuses e's storage.
func (e *Excerpt) Take(whole *World, area Box) {
	e.whole = whole
	e.area = area
	e.part.nodes = e.part.nodes[:0]
	e.part.surfaces = nil
	if whole == nil {
		return
	}
	if whole.surfaces != nil {
		e.part.surfaces = whole.surfaces.about(&area, &e.terrainAlone)
	}
	if len(whole.nodes) == 0 {
		return
	}
	e.part.brushes = whole.brushes
	e.part.grid = whole.grid
	e.copyNodes(0, whole.grid.pack(&area))
}

// copyNodes copies what touches the area of the tree under a node, and reports whether there is any. It leaves out each
// node that would have one child, and keeps the order of the rest, as that settles ties.
func (e *Excerpt) copyNodes(at int32, area packedBox) bool {
	nodes := e.whole.nodes
	for nodes[at].count == 0 {
		first, second := at+1, nodes[at].index
		touchesFirst, touchesSecond := nodes[first].bounds.overlaps(area), nodes[second].bounds.overlaps(area)
		switch {
		case touchesFirst && touchesSecond:
			return e.copyFork(at, area)
		case touchesFirst:
			at = first
		case touchesSecond:
			at = second
		default:
			return false
		}
	}
	e.part.nodes = append(e.part.nodes, nodes[at])
	return true
}

func (e *Excerpt) copyFork(at int32, area packedBox) bool {
	fork := len(e.part.nodes)
	e.part.nodes = append(e.part.nodes, e.whole.nodes[at])
	if !e.copyNodes(at+1, area) {
		e.part.nodes = e.part.nodes[:fork]
		return e.copyNodes(e.whole.nodes[at].index, area)
	}
	e.part.nodes[fork].index = int32(len(e.part.nodes))
	if e.copyNodes(e.whole.nodes[at].index, area) {
		return true
	}
	// The first child takes the fork's place.
	below := e.part.nodes[fork:]
	copy(below, below[1:])
	e.part.nodes = e.part.nodes[:len(e.part.nodes)-1]
	for i := range below[:len(below)-1] {
		if below[i].count == 0 {
			below[i].index--
		}
	}
	return true
}

// Trace returns the first thing that s meets.
func (e *Excerpt) Trace(s Sweep) Hit {
	var c caster
	c.start(&s)
	w := &e.part
	if !holds(&e.area, &c.bounds) {
		w = e.whole
	}
	if w != nil {
		w.meetAll(&c, s.Layers, false)
	}
	return c.finish(&s)
}

func holds(outer, inner *Box) bool {
	return inner.Min.X >= outer.Min.X && inner.Min.Y >= outer.Min.Y && inner.Min.Z >= outer.Min.Z &&
		inner.Max.X <= outer.Max.X && inner.Max.Y <= outer.Max.Y && inner.Max.Z <= outer.Max.Z
}
