package physics

import (
	"math"
	"slices"
)

// Two bodies that are each deepUnits inside maxOverlaps others get no contact. That bounds the work of a crowd which is
// spawned at one point, and the crowd still comes apart.
const deepUnits, maxOverlaps = 2, 4

// maxPatches bounds the contacts between one body and one other solid, such as the level.
const maxPatches = 32

func (s *Solver) meetObstacle(d, other *solid) {
	if s.findPatches(d, other) {
		s.addManifolds(d, other)
	}
}

func (s *Solver) meetBody(d, other *solid) {
	if d.overlaps >= maxOverlaps && other.overlaps >= maxOverlaps {
		s.softened = true
		return
	}
	touches := s.findPatches(d, other)
	if touches || s.wheelsReach(d, other) || s.wheelsReach(other, d) {
		s.island.queue(other)
	}
	if !touches {
		return
	}
	s.addManifolds(d, other)
	if s.patches[0].startGap() < -deepUnits {
		d.overlaps++
		other.overlaps++
	}
}

// findPatches lists where a body can touch another solid within the step, and reports whether it can.
func (s *Solver) findPatches(d, other *solid) bool {
	s.patches = s.patches[:0]
	if other.rides(d) || s.joined(d, other) {
		return false
	}
	travel := d.velocity.Sub(other.velocity)
	if other.obstacle != nil {
		travel = travel.Sub(other.spin.Cross(d.center.Sub(other.center)))
	}
	travel = travel.Scale(s.seconds)
	margin := s.margin() + d.swing + other.swing

	near := s.partsNear(other, &d.bounds)
	for i := range d.parts {
		own := &d.parts[i]
		s.ownPatches = len(s.patches)
		if len(d.parts) == 1 && len(other.parts) <= 1 {
			for j := range near {
				s.meetPiece(own, pieces{near, &near[j]}, travel, margin)
			}
			continue
		}
		reach := own.bounds().Grow(travel.Len() + margin)
		for j := range near {
			if near[j].bounds().Overlaps(reach) {
				s.meetPiece(own, pieces{near, &near[j]}, travel, margin)
			}
		}
	}
	return len(s.patches) > 0
}

func (s *Solver) meetPiece(own *convex, other pieces, travel Vec3, margin float64) {
	known := len(s.patches)
	s.patches = slices.Grow(s.patches, 1)
	found := &s.patches[:known+1][known]
	if !s.clipper.meet(own, other.met, travel, margin, found) {
		return
	}
	if len(other.all) > 1 {
		if at, buried := other.buries(own, found); buried && !s.clipper.meetSurface(own, other, at, travel, margin, found) {
			return
		}
		s.clipper.meetWholeFace(own, other, travel, margin, found)
	}
	for i := range s.patches {
		if (i >= s.ownPatches || s.patches[i].liesFlat() && found.liesFlat()) && s.patches[i].absorb(found) {
			return
		}
	}
	if known < maxPatches {
		s.patches = s.patches[:known+1]
		return
	}
	s.softened = true
	furthest := &s.patches[0]
	for i := range s.patches {
		if s.patches[i].startGap() > furthest.startGap() {
			furthest = &s.patches[i]
		}
	}
	if found.startGap() < furthest.startGap() {
		*furthest = *found
	}
}

// startGap returns how far apart the two solids are at the start of the step.
func (p *patch) startGap() float64 {
	least := infinity
	for _, t := range p.touches[:p.count] {
		least = min(least, t.gap)
	}
	return least - p.moved.Dot(p.normal)
}

// partsNear returns a solid's parts; of a world, only those that can come into a box. The list lasts until the next call.
func (s *Solver) partsNear(d *solid, box *Box) []convex {
	if d.brushes == nil {
		return d.parts
	}
	local := *box
	if d != &s.ground {
		middle := d.axes.toLocal(box.Center().Sub(d.origin))
		half := frame{d.axes.x.abs(), d.axes.y.abs(), d.axes.z.abs()}.toLocal(box.halfSize())
		local = Box{middle.Sub(half), middle.Add(half)}.Grow(float64(d.velocity.Len()*s.seconds) + d.swing)
	}
	s.near = s.near[:0]
	for b := range d.brushes.BrushesIn(local, LayerSolid) {
		part := convex{center: d.origin.Add(d.axes.toWorld(b.bounds.Center())), axes: d.axes, half: b.bounds.halfSize()}
		if len(b.slanted) > 0 {
			if s.hulls[b] == nil {
				s.hulls[b] = newHull(b)
			}
			part.center = d.origin
			part.hull = s.hulls[b]
		}
		if part.hull == nil || len(part.hull.faces) >= 4 {
			s.near = append(s.near, part)
		}
	}
	if d.brushes.surfaces != nil {
		s.addPrisms(d, &local)
	}
	return s.near
}

// addManifolds makes one of each patch that has just been found.
func (s *Solver) addManifolds(d, other *solid) {
	friction := d.body.Friction
	bounce := d.body.Bounce
	if other.body != nil {
		friction = math.Sqrt(friction * other.body.Friction)
		bounce = max(bounce, other.body.Bounce)
	}
	is := &s.island
	for i := range s.patches {
		is.manifolds = slices.Grow(is.manifolds, 1)[:len(is.manifolds)+1]
		m := &is.manifolds[len(is.manifolds)-1]
		m.set(d, other, &s.patches[i])
		m.friction = friction
		m.bounce = bounce
	}
}
