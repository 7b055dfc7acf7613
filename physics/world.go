package physics

import (
	"cmp"
	"slices"
)

// World is a fixed set of brushes in a bounding volume hierarchy. It is safe
// for concurrent use. A nil World is empty.
type World struct {
	nodes   []node // depth first, so that a node's first child follows it
	brushes []Brush
}

type node struct {
	bounds Box
	index  int32 // a leaf's first brush, or an inner node's second child
	count  uint8 // of a leaf's brushes; 0 in an inner node
	axis   uint8 // along which the first child is the lower
	layers Layers
}

const (
	leafBrushes = 4
	// Below freeDepth every split is an even one, so no tree outgrows maxDepth.
	freeDepth = 32
	maxDepth  = 64
)

// NewWorld returns a world that holds a copy of brushes.
func NewWorld(brushes []Brush) *World {
	w := &World{brushes: make([]Brush, 0, len(brushes))}
	order := make([]*Brush, len(brushes))
	for i := range brushes {
		order[i] = &brushes[i]
	}
	if len(order) > 0 {
		w.build(order, 0)
	}
	return w
}

// Bounds returns the smallest box that holds every brush, or the zero Box if there are none.
func (w *World) Bounds() Box {
	if w == nil || len(w.nodes) == 0 {
		return Box{}
	}
	return w.nodes[0].bounds
}

// Trace returns the first thing that s meets.
func (w *World) Trace(s Sweep) Hit {
	if w == nil || len(w.nodes) == 0 || w.nodes[0].layers&s.Layers == 0 {
		return Hit{Fraction: 1, End: s.To}
	}
	var c caster
	c.start(&s)
	travel := c.to.Sub(c.from)
	backwards := [3]bool{travel.X < 0, travel.Y < 0, travel.Z < 0}
	// The bounds of a short sweep are tight enough by themselves.
	long := travel.Dot(travel) > 64*64

	var pending [maxDepth]int32
	for count := 1; count > 0 && !c.hit.AllSolid; {
		count--
		for at := pending[count]; ; {
			n := &w.nodes[at]
			if n.layers&s.Layers == 0 || !overlap(&n.bounds, &c.bounds) || (long && !c.reaches(&n.bounds, travel)) {
				break
			}
			if n.count > 0 {
				c.meetAll(w.brushes[n.index:][:n.count], s.Layers)
				break
			}
			near, far := at+1, n.index
			if backwards[n.axis] {
				near, far = far, near
			}
			at, pending[count] = near, far
			count++
		}
	}
	return c.finish(&s)
}

func (c *caster) meetAll(brushes []Brush, layers Layers) {
	for i := range brushes {
		if b := &brushes[i]; b.layers&layers != 0 && overlap(&b.bounds, &c.bounds) {
			c.meet(&b.bounds, b.slanted, b.layers)
		}
	}
}

// reaches reports whether the sweep comes near a box that overlaps its bounds
// before its nearest hit so far.
func (c *caster) reaches(b *Box, travel Vec3) bool {
	const margin = 2 * Gap
	enter, leave := 0.0, c.hit.Fraction
	slab := func(low, high, half, from, travel float64) {
		if travel == 0 {
			return
		}
		near, far := (low-half-margin-from)/travel, (high+half+margin-from)/travel
		if travel < 0 {
			near, far = far, near
		}
		if near > enter {
			enter = near
		}
		if far < leave {
			leave = far
		}
	}
	slab(b.Min.X, b.Max.X, c.half.X, c.from.X, travel.X)
	slab(b.Min.Y, b.Max.Y, c.half.Y, c.from.Y, travel.Y)
	slab(b.Min.Z, b.Max.Z, c.half.Z, c.from.Z, travel.Z)
	return enter <= leave
}

func (w *World) build(brushes []*Brush, depth int) {
	var all cluster
	for _, b := range brushes {
		all.add(cluster{b.bounds, 1})
	}
	n := node{bounds: all.bounds}
	for _, b := range brushes {
		n.layers |= b.layers
	}
	at := len(w.nodes)
	w.nodes = append(w.nodes, node{})
	if len(brushes) <= leafBrushes {
		n.index, n.count = int32(len(w.brushes)), uint8(len(brushes))
		for _, b := range brushes {
			w.brushes = append(w.brushes, *b)
		}
	} else {
		axis, lower := split(brushes)
		if lower == 0 || depth >= freeDepth {
			slices.SortStableFunc(brushes, func(a, b *Brush) int { return cmp.Compare(a.center(axis), b.center(axis)) })
			lower = len(brushes) / 2
		}
		w.build(brushes[:lower], depth+1)
		n.index, n.axis = int32(len(w.nodes)), uint8(axis)
		w.build(brushes[lower:], depth+1)
	}
	w.nodes[at] = n
}

func (b *Brush) center(axis int) float64 { return b.bounds.Center().array()[axis] }

// cluster sums up a group of brushes while the tree is built.
type cluster struct {
	bounds Box
	count  int
}

func (c *cluster) add(other cluster) {
	if c.count == 0 {
		*c = other
	} else if other.count > 0 {
		*c = cluster{c.bounds.Union(other.bounds), c.count + other.count}
	}
}

// cost is in proportion to the work that the cluster causes a random sweep.
func (c *cluster) cost() float64 {
	size := c.bounds.Max.Sub(c.bounds.Min)
	return float64(size.Dot(Vec3{size.Y, size.Z, size.X}) * float64(c.count))
}

// split moves the brushes below the cheapest cut to the front, and returns the
// axis of the cut and their number: 0 if no cut separates any.
func split(brushes []*Brush) (axis, lower int) {
	const binCount = 12
	first := brushes[0].bounds.Center()
	centers := Box{first, first}
	for _, b := range brushes {
		center := b.bounds.Center()
		centers = centers.Union(Box{center, center})
	}
	low, spread := centers.Min.array(), centers.Max.Sub(centers.Min).array()
	binOf := func(b *Brush, axis int) int {
		return min(int((b.center(axis)-low[axis])/spread[axis]*binCount), binCount-1)
	}
	bestCut, bestCost := 0, 0.0
	for a := range 3 {
		if !(spread[a] > 0 && spread[a] < 1e300) {
			continue
		}
		var bins [binCount]cluster
		for _, b := range brushes {
			bins[binOf(b, a)].add(cluster{b.bounds, 1})
		}
		above := bins
		for i := binCount - 2; i > 0; i-- {
			above[i].add(above[i+1])
		}
		var below cluster
		for cut := 1; cut < binCount; cut++ {
			below.add(bins[cut-1])
			if cost := below.cost() + above[cut].cost(); bestCut == 0 || cost < bestCost {
				axis, bestCut, bestCost = a, cut, cost
			}
		}
	}
	for i, b := range brushes {
		if bestCut > 0 && binOf(b, axis) < bestCut {
			brushes[lower], brushes[i] = b, brushes[lower]
			lower++
		}
	}
	return axis, lower
}
