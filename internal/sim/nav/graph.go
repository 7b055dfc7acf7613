// Package nav finds ways through a level from its collision alone.
//
// [Build] floods the floors with a walker's own hull, on a grid. Where the ground is open, cells merge into squares of up
// to 512 units, so that the size of the graph follows the obstacles and not the area. A [Finder] searches the graph with
// A*, guided by the distances to a few landmarks, and a [Follower] steers a walker along what it finds.
package nav

import (
	"iter"
	"sync"

	"github.com/hindsight/hindsight/physics"
)

type vec = physics.Vec3

// Way is a set of means to travel, other than plain walking.
type Way uint8

// The ways.
const (
	Doors Way = 1 << iota
	Drops
	Jumps
	Pads // and teleporters
	Lifts
)

// travel is how an edge is taken.
type travel uint8

const (
	walk     travel = iota
	runUp           // walk, with no short cut
	door            // walk, and wait for it to open
	climb           // jump onto a ledge
	drop            // step off one
	leap            // jump a gap at a run
	thrown          // let a pad or a teleporter do it
	steered         // push towards the end while a pad throws
	rideLift        // stand still
)

var wayOf = [...]Way{door: Doors, climb: Jumps, drop: Drops, leap: Jumps, thrown: Pads, steered: Pads, rideLift: Lifts}

func (t travel) onFoot() bool { return t <= door }

type nodeID int32

const none nodeID = -1

// node is a place where a walker can stand or float. Each cell has one for each floor.
type node struct {
	origin vec
	// low and high bound the height of a walker's origin in the cell.
	low, high float32
	below     nodeID // the next node of the same cell
	firstEdge int32
	// region is shared by the nodes that walking alone joins.
	region    int32
	edgeCount uint16
	// lift is one more than the index of the mover that it is on, or zero. raised says at which end of its trip.
	lift   int16
	raised bool
	size   cellSize
	// open is set if a walker can go straight between any two points of the cell.
	open, onTerrain bool
	// trigger is set on a jump pad or a teleporter, which a walker must touch to go on.
	trigger bool
	// brink is set beside a deadly fall or a hurt volume.
	brink, wet bool
}

// plain reports whether a walker can pass through a node without anything happening to it.
func (n *node) plain() bool { return !n.trigger && n.lift == 0 }

// edge is a way from one node to another.
type edge struct {
	to     nodeID
	units  float32 // its length, with its risk and delay added
	link   int32   // an index in links, unless it is taken on foot
	travel travel
}

// link has the ends of a jump, a drop or a ride.
type link struct {
	start, end vec
	// runUp is where a leap is begun from, so that the walker is up to speed and on its line by the start.
	runUp vec
}

// Graph is the ways through one level. It never changes, so any number of goroutines may share it.
type Graph struct {
	// Partial is set if the level has more floor than the limits allow. What is furthest from its spawns is left out.
	Partial bool

	serial  uint32
	level   *level
	nodes   []node
	edges   []edge
	links   []link
	cells   cellIndex
	largest cellSize
	regions []region
	// marks has each node's distances from and to the landmarks.
	marks []landmarkDistances

	mutex sync.Mutex
	idle  []*search
}

// floorUnits is how far apart in height two places in one cell can be and still share a node.
const floorUnits = 36

func (n *node) square() physics.Box { return squareOf(n.size, n.origin) }

// heightApart returns how far a height is from those at which a walker stands in the node.
func (n *node) heightApart(z float64) float64 {
	if z < float64(n.low) {
		return float64(n.low) - z
	}
	if z > float64(n.high) {
		return z - float64(n.high)
	}
	return 0
}

func (g *Graph) edgesOf(n nodeID) []edge {
	from := &g.nodes[n]
	return g.edges[from.firstEdge:][:from.edgeCount]
}

// at returns the node of the cell and floor that a walker's origin is in, or none.
func (g *Graph) at(origin vec) nodeID {
	for _, first := range g.cells.firstAt(cellOf(origin)) {
		best := none
		bestApart := float64(floorUnits)
		for n := first; n != none; n = g.nodes[n].below {
			if apart := g.nodes[n].heightApart(origin.Z); apart < bestApart {
				best = n
				bestApart = apart
			}
		}
		if best != none {
			return best
		}
	}
	return none
}

// within visits the nodes whose cells and heights overlap an area.
func (g *Graph) within(area physics.Box) iter.Seq[nodeID] {
	return func(yield func(nodeID) bool) {
		for size := range g.largest + 1 {
			for row := gridLine(area.Min.Y) >> size; row <= gridLine(area.Max.Y)>>size; row++ {
				for column := gridLine(area.Min.X) >> size; column <= gridLine(area.Max.X)>>size; column++ {
					for n := g.cells.firstAt(cell{column << size, row << size})[size]; n != none; n = g.nodes[n].below {
						level := float64(g.nodes[n].low) <= area.Max.Z && float64(g.nodes[n].high) >= area.Min.Z
						if level && !yield(n) {
							return
						}
					}
				}
			}
		}
	}
}

func flat(v vec) vec { return vec{X: v.X, Y: v.Y} }

func pointBox(point vec) physics.Box { return physics.Box{Min: point, Max: point} }
