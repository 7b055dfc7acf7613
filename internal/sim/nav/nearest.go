package nav

import "github.com/hindsight/hindsight/physics"

// How far from a floor a point may be: as the end of a path, and for Nearest.
const endUnits, nearestUnits = 256, 2048

// Nearest returns the closest point at which a walker's origin can stand. It is false if none is within 2,048 units.
func (g *Graph) Nearest(point vec) (vec, bool) {
	found, n := g.nearest(point, nearestUnits)
	return found, n != none
}

// nodeNear is nearest for the node alone, which mostly needs no probe.
func (g *Graph) nodeNear(point vec) nodeID {
	if n := g.at(point); n != none {
		return n
	}
	_, n := g.nearest(point, 2*cellUnits)
	return n
}

// nearest takes a point on the floor, at a walker's origin, or anywhere else.
func (g *Graph) nearest(point vec, limitUnits float64) (vec, nodeID) {
	if len(g.nodes) == 0 || !g.level.bounds.Grow(limitUnits).Contains(point) {
		return point, none
	}
	p := prober{level: g.level}
	if rest, ok := p.standAt(point); ok {
		if n := g.at(rest.origin); n != none && (g.nodes[n].open || g.leadsOn(&p, rest.origin, n)) {
			return rest.origin, n
		}
		for n := range g.within(pointBox(rest.origin).Grow(1.5 * cellUnits)) {
			if g.leadsOn(&p, rest.origin, n) {
				return rest.origin, n
			}
		}
	}
	for reach := 1.5 * cellUnits; ; reach = min(3*reach, limitUnits) {
		if n := g.closest(&p, point, reach); n != none {
			return p.placeIn(&g.nodes[n], point), n
		}
		if reach >= limitUnits {
			return point, none
		}
	}
}

// leadsOn reports whether a walker can go straight to a node, and on from there.
func (g *Graph) leadsOn(p *prober, from vec, n nodeID) bool {
	to := &g.nodes[n]
	rest, end := p.walk(from, p.placeIn(to, from))
	return to.edgeCount > 0 && end == safe && to.heightApart(rest.origin.Z) < floorUnits
}

// standAt returns the footing of a walker whose origin or feet are about at a point.
func (p *prober) standAt(point vec) (footing, bool) {
	legs := -p.move.Standing.Min.Z
	for _, lift := range [...]float64{physics.Gap, legs + 1, legs + p.move.StepHeight} {
		from := point.Add(vec{Z: lift})
		hit := p.sweep(from, point.Sub(vec{Z: floorUnits}))
		if !hit.StartSolid {
			rest, end := p.land(from, &hit)
			return rest, end == safe
		}
	}
	return footing{}, false
}

// closest returns the closest node within some reach. One that is behind a wall counts as further.
func (g *Graph) closest(p *prober, point vec, reachUnits float64) nodeID {
	const behindWallUnits = 2 * cellUnits
	best := none
	bestUnits := reachUnits
	raised := point.Add(vec{Z: 1})
	for n := range g.within(pointBox(point).Grow(reachUnits)) {
		at := &g.nodes[n]
		place := at.origin
		if at.open {
			place = at.square().Nearest(point)
			place.Z = min(max(point.Z, float64(at.low)), float64(at.high))
		}
		units := place.Dist(point)
		if units < bestUnits && p.sweepBox(raised, place, physics.Box{}).Fraction < 1 {
			units += behindWallUnits
		}
		if units < bestUnits {
			best = n
			bestUnits = units
		}
	}
	return best
}

// placeIn returns where a walker stands in a node, as near to a point as it is sure to fit.
func (p *prober) placeIn(n *node, point vec) vec {
	if !n.open {
		return n.origin
	}
	const insideUnits = 0.25
	rest, _ := p.standIn(n, n.square().Grow(-insideUnits).Nearest(point))
	return rest.origin
}
