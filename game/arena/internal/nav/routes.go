package nav

import (
	"slices"

	"github.com/hindsight/hindsight/physics/maps"
)

const (
	maxGoals = 96
	// maxRouteEntries bounds nodes times goals, and so the time and memory that routes take.
	maxRouteEntries = 1 << 20
	// brinkCost keeps routes a step away from a deadly edge where there is room.
	brinkCost = 48 / costUnits
	// goalSpacingUnits keeps a row of small items from using up the goals.
	goalSpacingUnits = 96
)

// chooseGoals takes the items that can be reached, then the spawns. If there are too many, it takes an even share.
func (g *Graph) chooseGoals(level *maps.Map) {
	var goals []Goal
	add := func(goal Goal) {
		goal.Node = g.Near(goal.Origin)
		if goal.Node == None || g.Nodes[goal.Node].Trigger {
			return
		}
		repeats := func(other Goal) bool {
			alike := goal.Item < 0 || other.Item >= 0 && level.Items[other.Item].Class == level.Items[goal.Item].Class
			return alike && other.Origin.Dist(goal.Origin) < goalSpacingUnits
		}
		if !slices.ContainsFunc(goals[max(len(goals)-maxGoals, 0):], repeats) {
			goals = append(goals, goal)
		}
	}
	for i, item := range level.Items {
		add(Goal{Origin: item.Origin, Item: i})
	}
	for _, spawn := range level.Spawns {
		add(Goal{Origin: spawn.Origin, Item: -1})
	}
	count := min(len(goals), maxGoals, maxRouteEntries/max(len(g.Nodes), 1))
	for i := range count {
		g.Goals = append(g.Goals, goals[i*len(goals)/count])
	}
}

// route gives each goal its costs, by Dijkstra's method along reversed edges.
func (g *Graph) route() {
	starts := make([]int32, len(g.Nodes)+1)
	longest := 0
	for i := range g.edges {
		edge := &g.edges[i]
		if g.Nodes[edge.To].Brink {
			edge.cost += brinkCost
		}
		starts[edge.To+1]++
		longest = max(longest, int(edge.cost))
	}
	for n := range g.Nodes {
		starts[n+1] += starts[n]
	}
	reversed := make([]Edge, len(g.edges))
	filled := slices.Clone(starts)
	for n := range NodeID(len(g.Nodes)) {
		for _, edge := range g.Edges(n) {
			reversed[filled[edge.To]] = Edge{To: n, cost: edge.cost}
			filled[edge.To]++
		}
	}
	// Costs are small whole numbers, so a ring of buckets serves as the queue.
	buckets := make([][]NodeID, longest+1)
	for i := range g.Goals {
		costs := slices.Repeat([]uint16{unreachable}, len(g.Nodes))
		costs[g.Goals[i].Node] = 0
		buckets[0] = append(buckets[0], g.Goals[i].Node)
		for cost, waiting := 0, 1; waiting > 0; cost++ {
			bucket := &buckets[cost%len(buckets)]
			for _, n := range *bucket {
				waiting--
				if int(costs[n]) != cost {
					continue
				}
				for _, edge := range reversed[starts[n]:starts[n+1]] {
					if total := cost + int(edge.cost); total < int(costs[edge.To]) {
						later := &buckets[total%len(buckets)]
						costs[edge.To] = uint16(total)
						*later = append(*later, edge.To)
						waiting++
					}
				}
			}
			*bucket = (*bucket)[:0]
		}
		g.Goals[i].costs = costs
	}
}
