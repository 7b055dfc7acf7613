package nav

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/physics"
)

const (
	// leapShare is the part of a run's speed that a leap can count on.
	leapShare  = 0.88
	runUpUnits = 40
	// A pad that throws more slowly than this across the ground expects its rider to steer.
	steeredPadSpeed = 160
	// brinkUnits is added to an edge that ends beside a deadly place. It keeps paths a step away where there is room.
	brinkUnits = 48
)

// extraUnits is what each way to travel costs beyond its length, for its risk and delay.
var extraUnits = [...]float64{door: 16, climb: 64, drop: 48, leap: 320, thrown: 32, steered: 160, rideLift: 256}

var compass = [8]vec{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}, {X: 1, Y: 1}, {X: -1, Y: 1}, {X: -1, Y: -1}, {X: 1, Y: -1}}

// climbUnits is the highest ledge that a jump safely reaches.
func (l *level) climbUnits() float64 {
	if l.move.Gravity <= 0 {
		return 0
	}
	return math.Floor(l.move.JumpSpeed*l.move.JumpSpeed/(2*l.move.Gravity)) - 1
}

// expand finds a node's edges.
func (b *builder) expand(n nodeID) {
	from := b.nodes[n]
	b.raised = 0
	if from.raised {
		b.raised = from.lift
	}
	if from.trigger {
		b.throw(n)
		return
	}
	first := len(b.edges)
	for _, heading := range compass {
		b.exploreSide(n, heading, first)
	}
	if from.lift != 0 && !from.raised {
		mover := &b.Movers[from.lift-1]
		top := from.origin.Add(mover.Active.Sub(mover.Rest))
		b.raised = from.lift
		if b.tracer.Trace(physics.Sweep{From: from.origin, To: top, Box: b.move.Standing, Layers: b.blocking}).Fraction == 1 {
			b.addLink(n, from.origin, &footing{origin: top, mover: from.lift}, rideLift, top.Dist(from.origin))
		}
	}
}

// exploreSide visits each neighbour along one side of a node's cell, or at one corner.
func (b *builder) exploreSide(n nodeID, heading vec, firstEdge int) {
	from := b.nodes[n]
	square := from.square()
	half := from.size.units() / 2
	inside := square.Center().AddScaled(heading, half-cellUnits/2)
	var sideways vec
	cells := 1
	if heading.X == 0 || heading.Y == 0 {
		sideways = vec{X: math.Abs(heading.Y), Y: math.Abs(heading.X)}
		inside = inside.AddScaled(sideways, cellUnits/2-half)
		cells = 1 << from.size
	}
	for i := 0; i < cells; {
		point := inside.AddScaled(sideways, float64(i)*cellUnits)
		reached := b.explore(n, point, heading)
		i++
		if reached == none {
			continue
		}
		if !slices.ContainsFunc(b.edges[firstEdge:], func(e edge) bool { return e.to == reached && e.travel.onFoot() }) {
			b.addWalk(n, reached)
		}
		stride := 1 << b.nodes[reached].size
		i = (i + stride - 1) / stride * stride
	}
}

// explore returns the node that a walker reaches from one of the smallest cells of a node, by going to the next. It aims
// for a node that is already there, or else for the middle and then to either side of it, which finds doorways that are off
// the grid. If there is no way on foot, it adds any jump or drop.
func (b *builder) explore(n nodeID, inside, heading vec) nodeID {
	from := b.nodes[n]
	beyond := inside.AddScaled(heading, cellUnits)
	start := from.origin
	if from.open {
		// An open floor reaches a little way into each neighbour.
		if next := b.terrainAt(beyond, &from); next != none {
			return next
		}
		border, _ := b.passThrough(&from, inside.AddScaled(heading, cellUnits/2+0.5))
		next := b.at(border.origin)
		if next == none && b.isShunned(border.origin) {
			return none
		}
		if next == none {
			next = b.openAt(&border)
		}
		if next != none && b.nodes[next].open {
			return next
		}
		if next == none && b.inWilderness(border.origin) {
			b.shunned[cellOf(border.origin)] = float32(border.origin.Z)
			return none
		}
		standing, _ := b.standIn(&from, inside)
		start = standing.origin
	}

	beyond.Z = start.Z
	if known := b.at(beyond); known != none && b.joins(n, known) {
		return known
	}
	rest, end := b.approach(start, beyond)
	if next := b.arrive(n, &rest, end); next != none {
		return next
	}
	if heading.X == 0 || heading.Y == 0 {
		aside := heading.Cross(vec{Z: 0.4 * cellUnits})
		for _, offset := range [...]vec{aside, aside.Scale(-1)} {
			beside, ended := b.approach(start, beyond.Add(offset))
			if next := b.arrive(n, &beside, ended); next != none {
				return next
			}
		}
	}
	if end != safe && end != walled {
		b.leave(n, start, beyond, end)
	}
	return none
}

// terrainAt returns the open node of the terrain at a point on the plan, or none. It is for a neighbour on the terrain,
// whose size it tries first.
func (b *builder) terrainAt(point vec, beside *node) nodeID {
	if !beside.onTerrain {
		return none
	}
	first := b.cells.firstAt(cellOf(point))
	for step := range largestSize + 1 {
		for n := first[(beside.size+step)%(largestSize+1)]; n != none; n = b.nodes[n].below {
			if b.nodes[n].onTerrain {
				return n
			}
		}
	}
	return none
}

func (b *builder) isShunned(origin vec) bool {
	height, shunned := b.shunned[cellOf(origin)]
	return shunned && math.Abs(float64(height)-origin.Z) < 2*floorUnits
}

// approach is walk, but first rules out a target that is in a wall, which a walk would find out the slow way.
// Whatever fills a walker's box both above a step and above a jump cannot be stood on, or climbed.
func (b *builder) approach(start, target vec) (footing, outcome) {
	for _, aboveFeet := range [...]float64{b.climbUnits() + 2, b.move.StepHeight + 2} {
		slice := b.move.Standing
		slice.Min.Z += aboveFeet
		slice.Max.Z = slice.Min.Z + 1
		if !b.sweepBox(target, target, slice).StartSolid {
			return b.walk(start, target)
		}
	}
	return footing{}, walled
}

// arrive returns the node at the end of a walk, if a walker can go straight there from another.
func (b *builder) arrive(n nodeID, rest *footing, end outcome) nodeID {
	if end != safe {
		return none
	}
	next := b.nodeAt(rest)
	if next == none || next == n {
		return none
	}
	walked := b.nodes[next].origin == rest.origin && b.nodes[n].size == 0
	if walked || b.joins(n, next) {
		return next
	}
	return none
}

// joins reports whether a walker can go straight between the origins of two neighbours. It probes only outside their open
// cells.
func (b *builder) joins(from, to nodeID) bool {
	source, target := &b.nodes[from], &b.nodes[to]
	level := math.Abs(source.origin.Z-target.origin.Z) < 1 && source.plain() && target.plain() && source.wet == target.wet
	if level && slices.ContainsFunc(b.edgesOf(to), func(back edge) bool { return back.to == from && back.travel.onFoot() }) {
		return true
	}
	start, goal := source.origin, target.origin
	way := goal.Sub(start)
	if target.size > 0 {
		square := target.square()
		enter, _ := spanOnPlan(start, way, &square)
		goal = start.AddScaled(way, enter).Add(flat(way).Normalize())
	}
	if source.size > 0 {
		square := source.square()
		_, leave := spanOnPlan(start, way, &square)
		standing, _ := b.standIn(source, start.AddScaled(way, leave))
		start = standing.origin
	}
	rest, end := b.walk(start, goal)
	return end == safe && from != to && b.at(rest.origin) == to
}

func (b *builder) addWalk(from, to nodeID) {
	start, end := b.nodes[from].origin, b.nodes[to].origin
	how := walk
	if inTheOpen := b.nodes[from].open && b.nodes[to].open; !inTheOpen && b.passes(start, end, doorLayer) {
		how = door
	}
	b.edges = append(b.edges, edge{to: to, travel: how, units: float32(start.Dist(end) + extraUnits[how])})
}

func (b *builder) addLink(from nodeID, start vec, rest *footing, how travel, units float64) (added bool) {
	to := b.nodeAt(rest)
	if to == none || to == from {
		return false
	}
	units += b.nodes[from].origin.Dist(start) + rest.origin.Dist(b.nodes[to].origin) + extraUnits[how]
	b.edges = append(b.edges, edge{to: to, travel: how, units: float32(units), link: int32(len(b.links))})
	b.links = append(b.links, link{start: start, end: rest.origin})
	return true
}

// leave adds the jumps and drops from a point towards another that cannot be walked to.
func (b *builder) leave(n nodeID, start, target vec, why outcome) {
	heading := flat(target.Sub(start)).Normalize()
	rise := b.move.StepHeight
	if why == blocked {
		rise = b.climbUnits()
	}
	over, open := b.stride(start, target, rise)
	if !open {
		return
	}
	rest, end := b.settle(over)
	if end == safe && !rest.wet && !b.supported(rest.origin) { // it rests on the ledge by its rim
		over, _ = b.stride(start, target.AddScaled(heading, 2*b.halfWidth()), rise)
		rest, end = b.settle(over)
	}

	fall := start.Z - rest.origin.Z
	b.nodes[n].brink = b.nodes[n].brink || end == deadly
	if end != safe || fall > b.climbUnits() {
		b.leap(n, start, heading, &rest, end)
	}
	switch {
	case end == slippery && why != blocked && fall > 0:
		if rest, seconds, ok := b.fly(over, heading.Scale(b.move.Speed/4), vec{}); ok {
			b.addLink(n, start, &rest, drop, seconds*b.move.Speed)
		}
	case end != safe || !rest.wet && !b.supported(rest.origin):
	case why != blocked && fall > b.move.StepHeight:
		b.addLink(n, start, &rest, drop, cellUnits+fall/2)
	default:
		b.addLink(n, start, &rest, climb, start.Dist(rest.origin))
	}
}

// leap links a running jump, if it gains something over stepping off.
func (b *builder) leap(n nodeID, start, heading vec, below *footing, end outcome) {
	if b.nodes[n].wet {
		return
	}
	velocity := heading.Scale(leapShare * b.move.Speed).Add(vec{Z: b.move.JumpSpeed})
	rest, seconds, ok := b.fly(start, velocity, vec{})
	if ok && rest.origin.Dist(start) > 2*cellUnits && (end != safe || rest.origin.Z > below.origin.Z+b.climbUnits()) {
		if b.addLink(n, start, &rest, leap, seconds*b.move.Speed) {
			runUp, _ := b.walk(start, start.AddScaled(heading, -runUpUnits))
			b.links[len(b.links)-1].runUp = runUp.origin
		}
	}
}

func (b *builder) throw(n nodeID) {
	origin := b.nodes[n].origin
	rest, seconds, landed := b.fly(origin, vec{}, vec{})
	if landed {
		b.addLink(n, origin, &rest, thrown, seconds*b.move.Speed)
	}
	_, pad := b.triggerAt(origin)
	if pad == nil || landed && flat(pad.Launch(b.move.Gravity)).Len() > steeredPadSpeed {
		return
	}
	for _, heading := range compass {
		if rest, seconds, ok := b.fly(origin, vec{}, heading.Normalize()); ok {
			b.addLink(n, origin, &rest, steered, seconds*b.move.Speed)
		}
	}
}
