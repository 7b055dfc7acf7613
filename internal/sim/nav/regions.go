package nav

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// region is the nodes that walking alone joins.
type region struct {
	first  nodeID
	bounds physics.Box
	// dryArea is in square units.
	dryArea float64
}

func (b *builder) findRegions() {
	parents := make([]nodeID, len(b.nodes))
	for n := range parents {
		parents[n] = nodeID(n)
	}
	root := func(n nodeID) nodeID {
		for parents[n] != n {
			parents[n] = parents[parents[n]]
			n = parents[n]
		}
		return n
	}
	for n := range nodeID(len(b.nodes)) {
		edges := b.edgesOf(n)
		for i := range edges {
			if b.nodes[edges[i].to].brink {
				edges[i].units += brinkUnits
			}
			if edges[i].travel.onFoot() {
				one, other := root(n), root(edges[i].to)
				parents[max(one, other)] = min(one, other)
			}
		}
	}

	for n := range nodeID(len(b.nodes)) {
		at := &b.nodes[n]
		if root(n) == n {
			at.region = int32(len(b.regions))
			b.regions = append(b.regions, region{first: n, bounds: at.square()})
		}
		at.region = b.nodes[root(n)].region
		r := &b.regions[at.region]
		r.bounds = r.bounds.Union(at.square())
		if !at.wet {
			r.dryArea += at.size.units() * at.size.units()
		}
	}
}

// mainRegion returns the largest. There must be one.
func (g *Graph) mainRegion() int32 {
	return g.nodes[slices.MaxFunc(g.regions, func(a, b region) int { return cmp.Compare(a.dryArea, b.dryArea) }).first].region
}

// Spawns returns some places, far from each other, on the largest walkable area. Each faces along its longest view.
func (g *Graph) Spawns() (spawns []maps.Spawn) {
	const most, leastApartUnits = 16, 4 * cellUnits
	if len(g.nodes) == 0 {
		return nil
	}
	places := g.roomyPlaces(g.mainRegion())
	apart := make([]float64, len(places))
	for i := range apart {
		apart[i] = math.Inf(1)
	}
	for next := len(places) / 2; len(places) > 0 && len(spawns) < most && apart[next] >= leastApartUnits; {
		origin := places[next].Add(vec{Z: 1})
		spawns = append(spawns, maps.Spawn{Origin: origin, Yaw: g.longestView(origin)})
		for i, place := range places {
			apart[i] = min(apart[i], place.Dist(origin))
		}
		next = slices.Index(apart, slices.Max(apart))
	}
	return spawns
}

// roomyPlaces returns the dry nodes of a region that have floor all round, or else all its nodes.
func (g *Graph) roomyPlaces(of int32) []vec {
	var all, roomy []vec
	for n := range nodeID(len(g.nodes)) {
		at := &g.nodes[n]
		if at.region != of || !at.plain() {
			continue
		}
		all = append(all, at.origin)
		edges := g.edgesOf(n)
		hemmed := slices.ContainsFunc(edges, func(e edge) bool { return e.travel != walk || g.nodes[e.to].brink })
		if !at.wet && !hemmed && len(edges) >= len(compass) {
			roomy = append(roomy, at.origin)
		}
	}
	if len(roomy) > 0 {
		return roomy
	}
	return all
}

func (g *Graph) longestView(origin vec) (yaw float64) {
	const farUnits = 2048
	p := prober{level: g.level}
	longest := 0.0
	for _, heading := range compass {
		end := p.sweepBox(origin, origin.AddScaled(heading.Normalize(), farUnits), physics.Box{}).End
		overFloor := g.level.bounds.Nearest(end) // and not out into the void
		if units := overFloor.Dist(origin); units > longest {
			longest = units
			yaw = physics.AnglesOf(heading).Yaw
		}
	}
	return yaw
}

// Random returns a point that can be walked to from another, and is within a radius of it on the plan. Zero is no limit.
// It is false if the other is near no floor.
func (g *Graph) Random(random *physics.Rand, near vec, radiusUnits float64) (vec, bool) {
	const tries = 256
	start, n := g.nearest(near, nearestUnits)
	if n == none {
		return vec{}, false
	}
	p := prober{level: g.level}
	of, inWater := g.nodes[n].region, g.nodes[n].wet
	area := g.regions[of].bounds
	if radiusUnits > 0 {
		reach := pointBox(near).Grow(radiusUnits)
		area = physics.Box{Min: area.Nearest(reach.Min), Max: area.Nearest(reach.Max)}
	}
	for range tries {
		point := vec{X: random.Range(area.Min.X, area.Max.X), Y: random.Range(area.Min.Y, area.Max.Y)}
		column := physics.Box{Min: point.Add(vec{Z: math.Inf(-1)}), Max: point.Add(vec{Z: math.Inf(1)})}
		chosen, floors := none, 0
		for n := range g.within(column) {
			if at := &g.nodes[n]; at.region == of && at.plain() && (!at.wet || inWater) {
				floors++
				if random.IntN(floors) == 0 {
					chosen = n
				}
			}
		}
		if chosen == none {
			continue
		}
		point = p.placeIn(&g.nodes[chosen], point)
		if radiusUnits <= 0 || flat(point.Sub(near)).Len() <= radiusUnits {
			return point, true
		}
	}
	return start, true
}
