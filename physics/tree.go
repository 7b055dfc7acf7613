package physics

import (
	"cmp"
	"slices"
)

const (
	// Below freeDepth every split is an even one, so no tree outgrows maxDepth.
	freeDepth = 32
	maxDepth  = 64
)

// tree is a bounding volume hierarchy over a list: of brushes, of a mesh's triangles, or of a world's meshes.
type tree struct {
	nodes []node // depth first, so that a node's first child follows it
	grid  grid
}

type node struct {
	bounds packedBox
	index  int32 // a leaf's first item, or an inner node's second child
	count  uint8 // of a leaf's items; 0 in an inner node
	axis   uint8 // along which the first child is the lower
	layers Layers
}

// treeItem stands for an item of the list while its tree is built.
type treeItem struct {
	bounds Box
	index  int32
	layers Layers
}

// plant builds the tree over a list, and returns a copy of the list in the order of the leaves, with its bounds.
func plant[T any](t *tree, list []T, leafItems int, describe func(*T) (Box, Layers)) (ordered []T, bounds Box) {
	var all cluster
	items := make([]treeItem, len(list))
	for i := range list {
		items[i].index = int32(i)
		items[i].bounds, items[i].layers = describe(&list[i])
		all.add(cluster{items[i].bounds, 1})
	}
	t.grid = gridOver(all.bounds)
	if len(items) > 0 {
		t.build(items, 0, leafItems, 0)
	}
	ordered = make([]T, len(list))
	for i := range items {
		ordered[i] = list[items[i].index]
	}
	return ordered, all.bounds
}

// build adds the nodes over some items, which start at an index of the ordered list.
func (t *tree) build(items []treeItem, first, leafItems, depth int) {
	var all cluster
	var n node
	for i := range items {
		all.add(cluster{items[i].bounds, 1})
		n.layers |= items[i].layers
	}
	n.bounds = t.grid.pack(&all.bounds)

	at := len(t.nodes)
	t.nodes = append(t.nodes, node{})
	if len(items) <= leafItems {
		n.index = int32(first)
		n.count = uint8(len(items))
	} else {
		axis, lower := split(items)
		if lower == 0 || depth >= freeDepth {
			slices.SortStableFunc(items, func(a, b treeItem) int { return cmp.Compare(a.center(axis), b.center(axis)) })
			lower = len(items) / 2
		}
		t.build(items[:lower], first, leafItems, depth+1)
		n.index = int32(len(t.nodes))
		n.axis = uint8(axis)
		t.build(items[lower:], first+lower, leafItems, depth+1)
	}
	t.nodes[at] = n
}

func (item *treeItem) center(axis int) float64 { return item.bounds.Center().array()[axis] }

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

// split moves the items below the cheapest cut to the front, and returns the
// axis of the cut and their number: 0 if no cut separates any.
func split(items []treeItem) (axis, lower int) {
	const (
		binCount       = 12
		maxSpreadUnits = 1e300 // so that nothing overflows
	)
	first := items[0].bounds.Center()
	centers := Box{first, first}
	for i := range items {
		center := items[i].bounds.Center()
		centers = centers.Union(Box{center, center})
	}

	low := centers.Min.array()
	spread := centers.Max.Sub(centers.Min).array()
	binOf := func(item *treeItem, axis int) int {
		return min(int((item.center(axis)-low[axis])/spread[axis]*binCount), binCount-1)
	}

	bestCut := 0
	bestCost := 0.0
	for a := range 3 {
		if !(spread[a] > 0 && spread[a] < maxSpreadUnits) {
			continue
		}

		var bins [binCount]cluster
		for i := range items {
			bins[binOf(&items[i], a)].add(cluster{items[i].bounds, 1})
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

	for i := range items {
		if bestCut > 0 && binOf(&items[i], axis) < bestCut {
			items[lower], items[i] = items[i], items[lower]
			lower++
		}
	}
	return axis, lower
}
