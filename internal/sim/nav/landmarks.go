package nav

import (
	"slices"
	"sync"
)

// Each node knows its distance from and to a few landmarks. By the triangle inequality those bound the distance between
// any two nodes, far more tightly than a straight line does. That guides a search round lakes and through mazes, and tells
// most goals that cannot be reached without one.

const landmarks = 8

// unreached stands for an infinite distance. It is finite, so that two of them cancel.
const unreached = 1e12

type landmarkDistances struct{ from, to [landmarks]float32 }

// atLeast returns a lower bound on the distance from one node to another. It is near unreached if there is no way.
func (start *landmarkDistances) atLeast(goal *landmarkDistances) (units float32) {
	for i := range landmarks {
		if bound := goal.from[i] - start.from[i]; bound > units {
			units = bound
		}
		if bound := start.to[i] - goal.to[i]; bound > units {
			units = bound
		}
	}
	return units
}

// arcs is a graph's edges at their least, in one direction.
type arcs struct {
	starts []int32
	ends   []queued
}

func (g *Graph) arcs(reversed bool) arcs {
	a := arcs{make([]int32, len(g.nodes)+1), make([]queued, len(g.edges))}
	each := func(visit func(from, to nodeID, units float32)) {
		for n := range nodeID(len(g.nodes)) {
			for _, e := range g.edgesOf(n) {
				if reversed {
					visit(e.to, n, e.units)
				} else {
					visit(n, e.to, e.units)
				}
			}
		}
	}
	each(func(from, _ nodeID, _ float32) { a.starts[from+1]++ })
	for n := range g.nodes {
		a.starts[n+1] += a.starts[n]
	}
	filled := slices.Clone(a.starts)
	each(func(from, to nodeID, units float32) {
		a.ends[filled[from]] = queued{units, to}
		filled[from]++
	})
	return a
}

// spread fills in the distances from a node, by Dijkstra's method.
func (a *arcs) spread(from nodeID, distances []float32) {
	for n := range distances {
		distances[n] = unreached
	}
	distances[from] = 0
	for waiting := (queue{{0, from}}); len(waiting) > 0; {
		next := waiting.pop()
		if next.key > distances[next.id] {
			continue
		}
		for _, arc := range a.ends[a.starts[next.id]:a.starts[next.id+1]] {
			if total := next.key + arc.key; total < distances[arc.id] {
				distances[arc.id] = total
				waiting.push(arc.id, total)
			}
		}
	}
}

// placeLandmarks puts each at the node that is furthest, there and back, from those before it.
func (b *builder) placeLandmarks() {
	if len(b.nodes) == 0 {
		return
	}
	b.marks = make([]landmarkDistances, len(b.nodes))
	forwards, backwards := b.arcs(false), b.arcs(true)
	from, to := make([]float32, len(b.nodes)), make([]float32, len(b.nodes))
	nearest := slices.Repeat([]float32{unreached}, len(b.nodes))
	landmark := b.regions[b.mainRegion()].first
	if len(b.prober.Spawns) > 0 {
		landmark = 0 // where play starts
	}
	for i := range landmarks {
		var both sync.WaitGroup
		both.Go(func() { backwards.spread(landmark, to) })
		forwards.spread(landmark, from)
		both.Wait()

		var furthest float32
		for n := range b.marks {
			b.marks[n].from[i], b.marks[n].to[i] = from[n], to[n]
			nearest[n] = min(nearest[n], from[n]+to[n])
			if nearest[n] < unreached && nearest[n] > furthest {
				furthest = nearest[n]
				landmark = nodeID(n)
			}
		}
	}
}

// Distance estimates the length of the way between two points, with its risks added, at a small part of the cost of a
// search. It may be too short. It is false if there is sure to be no way.
func (g *Graph) Distance(from, to vec) (units float64, ok bool) {
	start, goal := g.nodeNear(from), g.nodeNear(to)
	if start == none || goal == none {
		return 0, false
	}
	units = float64(g.marks[start].atLeast(&g.marks[goal]))
	return max(units, g.asTheCrowFlies(from, to)), units < unreached/2
}

// asTheCrowFlies is a lower bound too, unless a teleporter can shorten the way.
func (g *Graph) asTheCrowFlies(from, to vec) float64 {
	if len(g.level.Teleporters) > 0 {
		return 0
	}
	return flat(to.Sub(from)).Len()
}
