package nav

import (
	"math"

	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

const (
	// A level with more floor than maxNodes cover gets wider cells, up to the coarsest. Beyond that, or beyond
	// maxTraces, the parts furthest from the spawns are left out.
	finestCellUnits   = 32
	coarsestCellUnits = 512
	maxNodes          = 24_000
	maxTraces         = 1_500_000

	// climbUnits is the highest ledge that a jump safely reaches.
	climbUnits = 44
	// leapShare is the part of a run's speed that a leap can count on.
	leapShare = 0.88
	// strideUnits is the furthest that one probe goes, so that it climbs stairs step by step.
	strideUnits = 16
	// A pad that throws more slowly than this across the ground expects its rider to steer.
	steeredPadSpeed = 160
	maxEdgeUnits    = 8192
)

// travelUnits is what each way to travel costs beyond its length, for its risk and delay.
var travelUnits = [...]float64{Climb: 64, Drop: 48, Leap: 320, Thrown: 32, Steered: 160, RideLift: 256}

var compass = [8]cell{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}

func (c cell) direction() physics.Vec3 {
	return physics.Vec3{X: float64(c.x), Y: float64(c.y)}.Normalize()
}

type builder struct {
	*Graph
	prober
}

// Build maps the parts of a level that a walker can reach from its spawns.
func Build(level *maps.Map, move physics.MoveConfig) *Graph {
	b := builder{prober: newProber(level, move)}
	for cellUnits := float64(finestCellUnits); !b.flood(cellUnits) && cellUnits < coarsestCellUnits; {
		cellUnits *= 2
	}
	b.speed = move.Speed
	b.gravity = move.Gravity
	b.chooseGoals(level)
	b.route()
	return b.Graph
}

// flood reports whether it covered everything.
func (b *builder) flood(cellUnits float64) bool {
	b.Graph = &Graph{CellUnits: cellUnits, movers: b.level.Movers, cells: map[cell]NodeID{}}
	b.traces = 0
	b.raised = 0
	for _, spawn := range b.level.Spawns {
		if rest, end := b.settle(spawn.Origin); end == safe {
			b.nodeAt(rest)
		}
	}
	for n := NodeID(0); int(n) < len(b.Nodes); n++ {
		if len(b.Nodes) >= maxNodes || b.traces >= maxTraces {
			return false
		}
		first := len(b.edges)
		b.expand(n)
		b.Nodes[n].firstEdge = int32(first)
		b.Nodes[n].edgeCount = int32(len(b.edges) - first)
	}
	return true
}

// nodeAt returns the node of a footing's cell and floor, and makes one there if there is none.
func (b *builder) nodeAt(rest footing) NodeID {
	if n := b.At(rest.origin); n != None {
		return n
	}
	node := Node{Origin: rest.origin, Trigger: b.triggers(rest.origin), Wet: rest.wet, below: None}
	if rest.mover != 0 && carries(&b.level.Movers[rest.mover-1], b.move) {
		node.Lift = rest.mover
		node.Raised = rest.mover == b.raised
	}
	c := b.cellOf(rest.origin)
	if head, found := b.cells[c]; found {
		node.below = head
	}
	b.cells[c] = NodeID(len(b.Nodes))
	b.Nodes = append(b.Nodes, node)
	return b.cells[c]
}

func (b *builder) link(from NodeID, to footing, travel Travel, units float64) {
	if n := b.nodeAt(to); n != from {
		b.edges = append(b.edges, Edge{To: n, Travel: travel, cost: uint16(min(units+travelUnits[travel], maxEdgeUnits)/costUnits) + 1})
	}
}

func (b *builder) expand(n NodeID) {
	node := b.Nodes[n]
	b.raised = 0
	if node.Raised {
		b.raised = node.Lift
	}
	if node.Trigger {
		b.throw(n, node.Origin)
		return
	}
	for _, heading := range compass {
		b.explore(n, heading)
	}
	if node.Lift != 0 && !node.Raised {
		mover := &b.level.Movers[node.Lift-1]
		top := node.Origin.Add(mover.Active.Sub(mover.Rest))
		b.raised = node.Lift
		if b.level.Collision.Trace(physics.Sweep{From: node.Origin, To: top, Box: b.move.Standing, Layers: blocking}).Fraction == 1 {
			b.link(n, footing{origin: top, mover: node.Lift}, RideLift, top.Dist(node.Origin))
		}
	}
}

func (b *builder) throw(n NodeID, origin physics.Vec3) {
	rest, seconds, landed := b.fly(origin, physics.Vec3{}, physics.Vec3{})
	if landed {
		b.link(n, rest, Thrown, seconds*b.move.Speed)
	}
	pad := b.padAt(origin)
	if pad == nil {
		return
	}
	if launch := pad.Launch(b.move.Gravity); landed && math.Hypot(launch.X, launch.Y) > steeredPadSpeed {
		return
	}
	for _, heading := range compass {
		if rest, seconds, ok := b.fly(origin, physics.Vec3{}, heading.direction()); ok {
			b.link(n, rest, Steered, seconds*b.move.Speed)
		}
	}
}

// explore links a node to the next cell. It aims for a node that is already there, or else for the middle and then
// to either side of it, which finds doorways that are off the grid.
func (b *builder) explore(n NodeID, heading cell) {
	from := b.Nodes[n].Origin
	here := b.cellOf(b.Nodes[n].Origin)
	there := cell{here.x + heading.x, here.y + heading.y}
	if known := b.inCell(there, from.Z); known != None {
		b.approach(n, b.Nodes[known].Origin, heading)
		return
	}
	middle := physics.Vec3{X: (float64(there.x) + 0.5) * b.CellUnits, Y: (float64(there.y) + 0.5) * b.CellUnits}
	if b.approach(n, middle, heading) || heading.x != 0 && heading.y != 0 {
		return
	}
	aside := heading.direction().Cross(physics.Vec3{Z: 0.4 * b.CellUnits})
	_ = b.approach(n, middle.Add(aside), heading) || b.approach(n, middle.Sub(aside), heading)
}

// approach links a node to whatever lies at a point on the plan, and reports whether the way there was open.
func (b *builder) approach(n NodeID, target physics.Vec3, heading cell) bool {
	from := b.Nodes[n].Origin
	travel := Walk
	over, open := b.stride(from, target, b.move.StepHeight)
	if !open {
		over, open = b.stride(from, target, climbUnits)
		if open {
			travel = Climb
		} else if over, open = b.walk(from, target); !open {
			return false
		}
		if travel == Climb && !b.Nodes[n].Wet {
			if stepped, stairs := b.walk(from, target); stairs {
				over = stepped
				travel = Walk
			}
		}
	}
	rest, end := b.settle(over)
	fall := from.Z - rest.origin.Z
	if end == deadly {
		b.Nodes[n].Brink = true
	}
	if end != safe || fall > climbUnits {
		b.leap(n, heading, rest, end)
	}
	switch {
	case end == slippery && travel == Walk && fall > 0:
		if rest, seconds, ok := b.fly(over, heading.direction().Scale(b.move.Speed/4), physics.Vec3{}); ok {
			b.link(n, rest, Drop, seconds*b.move.Speed)
		}
	case end != safe:
	case fall > floorUnits && travel == Walk:
		b.link(n, rest, Drop, b.CellUnits+fall/2)
	default:
		b.link(n, rest, travel, from.Dist(rest.origin))
	}
	return true
}

// stride rises by up to some height and crosses to above a target. One that ends early on a pad or in a teleporter
// has arrived too.
func (b *builder) stride(from, target physics.Vec3, rise float64) (over physics.Vec3, open bool) {
	target.Z = from.Z + rise
	if hit := b.sweep(physics.Vec3{X: from.X, Y: from.Y, Z: target.Z}, target); hit.Fraction == 1 && !hit.StartSolid {
		return target, true
	}
	top := b.sweep(from, from.Add(physics.Vec3{Z: rise})).End
	target.Z = top.Z
	hit := b.sweep(top, target)
	return hit.End, !hit.StartSolid && (hit.Fraction == 1 || b.triggers(hit.End))
}

// walk crosses to above a target in short strides, as steep stairs and slopes need.
func (b *builder) walk(from, target physics.Vec3) (over physics.Vec3, open bool) {
	target.Z = from.Z
	strides := math.Ceil(from.Dist(target) / strideUnits)
	for at, done := from, 1.0; ; done++ {
		over, open = b.stride(at, from.Lerp(target, done/strides), b.move.StepHeight)
		if !open || done >= strides {
			return over, open
		}
		ground := b.sweep(over, over.Sub(physics.Vec3{Z: 2 * b.move.StepHeight}))
		if ground.Normal.Z < b.move.WalkableNormalZ {
			return over, false
		}
		at = ground.End
	}
}

// leap links a running jump, if it gains something over stepping off.
func (b *builder) leap(n NodeID, heading cell, below footing, end outcome) {
	node := b.Nodes[n]
	if node.Wet {
		return
	}
	velocity := heading.direction().Scale(leapShare * b.move.Speed).Add(physics.Vec3{Z: b.move.JumpSpeed})
	rest, seconds, ok := b.fly(node.Origin, velocity, physics.Vec3{})
	if ok && rest.origin.Dist(node.Origin) > 2*finestCellUnits && (end != safe || rest.origin.Z > below.origin.Z+climbUnits) {
		b.link(n, rest, Leap, seconds*b.move.Speed)
	}
}
