package physics

// shortSweepUnits is the length up to which a sweep's bounds are tight enough by themselves.
const shortSweepUnits = 64

// treeSearch visits the leaves of a tree that a box or a sweep may touch, near ones first.
type treeSearch struct {
	nodes     []node
	bounds    packedBox
	layers    Layers
	backwards [3]bool
	long      bool
	line      gridLine
	count     int
	pending   [maxDepth]int32
}

// within starts a search of a box.
func (s *treeSearch) within(t *tree, box *Box, layers Layers) {
	s.nodes = t.nodes
	s.bounds = t.grid.pack(box)
	s.layers = layers
	s.count = min(len(t.nodes), 1)
}

// along narrows a search that has just started to the way of a box with some half size.
func (s *treeSearch) along(t *tree, from, travel, half Vec3) {
	s.backwards = [3]bool{travel.X < 0, travel.Y < 0, travel.Z < 0}
	s.long = true
	s.line = t.grid.line(from, travel, half)
}

// next returns the items of the next leaf that lies within a fraction of the sweep, or none at the end.
func (s *treeSearch) next(fraction float64) (first, end int32) {
	for s.count > 0 && fraction >= 0 {
		s.count--
		for at := s.pending[s.count]; ; {
			n := &s.nodes[at]
			if n.layers&s.layers == 0 || !n.bounds.overlaps(s.bounds) || s.long && !s.line.reaches(n.bounds, fraction) {
				break
			}
			if n.count > 0 {
				return n.index, n.index + int32(n.count)
			}
			near, far := at+1, n.index
			if s.backwards[n.axis] {
				near, far = far, near
			}
			at = near
			s.pending[s.count] = far
			s.count++
		}
	}
	return 0, 0
}

// items visits the items of every leaf that is left.
func (s *treeSearch) items(yield func(int32) bool) {
	for first, end := s.next(1); first < end; first, end = s.next(1) {
		for i := first; i < end; i++ {
			if !yield(i) {
				return
			}
		}
	}
}
