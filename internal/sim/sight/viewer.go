package sight

// Viewer is one player's eye, and its means to prove things hidden.
type Viewer struct {
	Volume
	Sent Sent
	// Rays is what is left of its budget. Once that is gone, little more is proved.
	Rays int
	// The last few walls are tried first, which is free: one wall hides much.
	walls [4]wall
}

// Reset forgets the walls, some of which may have been doors, and sets the budget.
func (v *Viewer) Reset(rays int) {
	v.Rays = rays
	v.walls = [len(v.walls)]wall{}
}

// Spent reports whether the viewer can prove no more.
func (v *Viewer) Spent() bool { return v.Rays <= 0 && len(v.clusters) == 0 }

// Hidden reports whether no point of a volume can be seen from any point of the viewer's. A compiled map answers from
// its visibility data, as that knows which of its brushes are clear, unless a door is in the way.
func (v *Viewer) Hidden(s *Scene, target *Volume) bool {
	if len(v.clusters) > 0 && len(target.clusters) > 0 {
		if !s.clustersSee(&v.Volume, target) {
			return true
		} else if s.doorBetween(v.middle, target.middle, v.Sent).Brush == nil {
			return false
		}
	}

	for i := range v.walls {
		if v.walls[i].covers(&v.span, &target.span) {
			v.walls[0], v.walls[i] = v.walls[i], v.walls[0]
			return true
		}
	}

	v.Rays--
	if v.Rays < 0 {
		return false
	}
	if s.hills.ground != nil && s.hills.hides(&v.Volume, target) {
		return true
	}
	first := s.bulkBetween(v.middle, target.middle, v.Sent)
	v.remember(&first)
	return first.Brush != nil && (first.covers(&v.span, &target.span) || v.beamsEnd(s, target))
}

func (v *Viewer) wallBetween(s *Scene, from, to vec) wall {
	v.Rays--
	if v.Rays < 0 {
		return wall{}
	}
	found := s.wallBetween(from, to, v.Sent)
	v.remember(&found)
	return found
}

func (v *Viewer) remember(found *wall) {
	for i := range v.walls {
		if found.Brush == nil || v.walls[i].Brush == found.Brush && v.walls[i].offset == found.offset {
			return
		}
	}
	copy(v.walls[1:], v.walls[:])
	v.walls[0] = *found
}

// covers reports whether a wall is a box that every line between two spans meets. Along each axis it finds the latest
// that such a line comes level with the box, and the earliest that one leaves it.
func (w *wall) covers(from, to *span) bool {
	if w.Brush == nil || len(w.Slanted()) > 0 {
		return false
	}
	box := &w.span
	for axis := range 3 { // most walls fail here, with no division
		if from.high[axis] > box.high[axis] && to.high[axis] > box.high[axis] {
			return false
		}
		if from.low[axis] < box.low[axis] && to.low[axis] < box.low[axis] {
			return false
		}
	}

	var enter, leave coords
	for axis := range 3 {
		enter[axis], leave[axis] = 0, 1
		for _, start := range [...]float64{from.low[axis], from.high[axis]} {
			for _, end := range [...]float64{to.low[axis], to.high[axis]} {
				near, far := (box.low[axis]-start)/(end-start), (box.high[axis]-start)/(end-start)
				if near > far {
					near, far = far, near
				}
				if !(near <= 1 && far >= 0) {
					return false
				}
				enter[axis], leave[axis] = max(enter[axis], near), min(leave[axis], far)
			}
		}
	}
	return enter[0] <= min(leave[1], leave[2]) && enter[1] <= min(leave[0], leave[2]) && enter[2] <= min(leave[0], leave[1])
}
