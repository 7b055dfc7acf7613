package physics

import (
	"cmp"
	"slices"
)

const (
	leafBrushes = 2
	// Below freeDepth every split is an even one, so no tree outgrows maxDepth.
	freeDepth = 32
	maxDepth  = 64
)

func (w *World) build(brushes []*Brush, depth int) {
	var all cluster
	for _, b := range brushes {
		all.add(cluster{b.bounds, 1})
	}
	n := node{bounds: w.grid.pack(&all.bounds)}
	for _, b := range brushes {
		n.layers |= b.layers
	}

	at := len(w.nodes)
	w.nodes = append(w.nodes, node{})
	if len(brushes) <= leafBrushes {
		n.index = int32(len(w.brushes))
		n.count = uint8(len(brushes))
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
		n.index = int32(len(w.nodes))
		n.axis = uint8(axis)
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

// cost is the surface area heuristic: it is in proportion to the work that the cluster causes a random sweep.
func (c *cluster) cost() float64 {
	size := c.bounds.Max.Sub(c.bounds.Min)
	return float64(size.Dot(Vec3{size.Y, size.Z, size.X}) * float64(c.count))
}

// split moves the brushes below the cheapest cut to the front, and returns the
// axis of the cut and their number: 0 if no cut separates any.
func split(brushes []*Brush) (axis, lower int) {
	const (
		binCount       = 12
		maxSpreadUnits = 1e300 // so that nothing overflows
	)
	first := brushes[0].bounds.Center()
	centers := Box{first, first}
	for _, b := range brushes {
		center := b.bounds.Center()
		centers = centers.Union(Box{center, center})
	}

	low := centers.Min.array()
	spread := centers.Max.Sub(centers.Min).array()
	binOf := func(b *Brush, axis int) int {
		return min(int((b.center(axis)-low[axis])/spread[axis]*binCount), binCount-1)
	}

	bestCut := 0
	bestCost := 0.0
	for a := range 3 {
		if !(spread[a] > 0 && spread[a] < maxSpreadUnits) {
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
				axis = a
				bestCut = cut
				bestCost = cost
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
