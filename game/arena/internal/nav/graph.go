// Package nav finds ways through a level from its collision alone. [Build] floods the floors from the spawns with a
// walker's hull, then works out the cost from every node to each of a few goals, so that following a route needs no
// search and no memory.
package nav

import (
	"math"

	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// NodeID is an index of a node.
type NodeID int32

// None is no node.
const None NodeID = -1

// Node is a place where a walker can stand or float. Each cell of a grid has one for each floor.
type Node struct {
	Origin physics.Vec3
	// Trigger is set on a jump pad or a teleporter, which a walker must touch to go on.
	Trigger bool
	// Brink is set beside a deadly fall or a hurt volume.
	Brink bool
	Wet   bool
	// Lift is one more than the index of the mover that it is on, or zero. Raised says at which end of its trip.
	Lift   int16
	Raised bool

	below     NodeID // the next node of the same cell
	firstEdge int32
	edgeCount int32
}

// Travel is how an edge is taken.
type Travel uint8

// The ways to travel.
const (
	Walk     Travel = iota
	Climb           // jump onto a ledge
	Drop            // step off one
	Leap            // jump a gap at a run
	Thrown          // let a pad or a teleporter do it
	Steered         // push towards the end while a pad throws
	RideLift        // stand still
)

// Edge is a way from one node to another.
type Edge struct {
	To     NodeID
	Travel Travel
	cost   uint16
}

// Goal is a place that every node knows its way to.
type Goal struct {
	Origin physics.Vec3
	// Item is an index into the map's Items, or -1.
	Item int
	Node NodeID

	costs []uint16 // by node
}

// Graph is the ways through one level. It never changes, so any number of bots may share it.
type Graph struct {
	Nodes []Node
	Goals []Goal
	// CellUnits is the spacing of the nodes.
	CellUnits float64

	speed, gravity float64
	movers         []maps.Mover
	edges          []Edge
	cells          map[cell]NodeID
}

const (
	// costUnits is the length of one step of cost.
	costUnits   = 4
	unreachable = math.MaxUint16
	// floorUnits is how far apart in height two places in one cell can be and still share a node.
	floorUnits = 36
)

type cell struct{ x, y int32 }

func (g *Graph) cellOf(point physics.Vec3) cell {
	return cell{int32(math.Floor(point.X / g.CellUnits)), int32(math.Floor(point.Y / g.CellUnits))}
}

// Edges returns the ways out of a node.
func (g *Graph) Edges(n NodeID) []Edge {
	node := &g.Nodes[n]
	return g.edges[node.firstEdge : node.firstEdge+node.edgeCount]
}

// At returns the node of the cell and floor that a walker's origin is in, or None.
func (g *Graph) At(origin physics.Vec3) NodeID { return g.inCell(g.cellOf(origin), origin.Z) }

func (g *Graph) inCell(c cell, z float64) NodeID {
	best := None
	bestApart := float64(floorUnits)
	if n, found := g.cells[c]; found {
		for ; n != None; n = g.Nodes[n].below {
			if apart := math.Abs(g.Nodes[n].Origin.Z - z); apart < bestApart {
				best = n
				bestApart = apart
			}
		}
	}
	return best
}

// Near returns the closest node on the same floor within a cell or so of a point, or None.
func (g *Graph) Near(point physics.Vec3) NodeID {
	best := None
	bestApart := math.Inf(1)
	middle := g.cellOf(point)
	for dx := int32(-1); dx <= 1; dx++ {
		for dy := int32(-1); dy <= 1; dy++ {
			if n := g.inCell(cell{middle.x + dx, middle.y + dy}, point.Z); n != None {
				if apart := g.Nodes[n].Origin.Dist(point); apart < bestApart {
					best = n
					bestApart = apart
				}
			}
		}
	}
	return best
}

// Distance returns the length of the route from a node to a goal, with its risks added. It is infinite if there is
// none.
func (g *Graph) Distance(from NodeID, goal int) float64 {
	if cost := g.Goals[goal].costs[from]; cost != unreachable {
		return float64(cost) * costUnits
	}
	return math.Inf(1)
}

// Next returns the first edge of the route from a node to a goal. It is false at the goal, or if there is no route.
func (g *Graph) Next(from NodeID, goal int) (next Edge, ok bool) {
	costs := g.Goals[goal].costs
	best := unreachable
	if costs[from] == 0 {
		return next, false
	}
	for _, edge := range g.Edges(from) {
		if total := int(edge.cost) + int(costs[edge.To]); total < best {
			next = edge
			best = total
			ok = true
		}
	}
	return next, ok
}
