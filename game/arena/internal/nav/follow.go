package nav

import (
	"math"

	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

const (
	// dropSpeed is slow enough to land where a straight fall would.
	dropSpeed = 130
	// lookAheadEdges is how far along its route a follower looks.
	lookAheadEdges = 5
	// A leap starts once the run is this share of full speed, and is given up after leapSeconds on the ground.
	takeOffShare = 0.8
	leapSeconds  = 0.5
	// liftSlackUnits is how far from its end of the trip a lift can be and still be boarded.
	liftSlackUnits = 12
)

// Body is what a follower knows of its walker.
type Body struct {
	Origin, Velocity          physics.Vec3
	OnGround, OnPad, Swimming bool
	// Mover is one more than the index of the map's mover that it stands on, or zero.
	Mover int
}

// Steering is what a follower asks of its walker.
type Steering struct {
	// Push is along the ground, and at most 1 long.
	Push physics.Vec3
	Jump bool
	// Look is a point further along the way.
	Look physics.Vec3
	// Waiting is set while standing still is progress.
	Waiting bool
}

// Follower steers one walker through a graph.
type Follower struct {
	*Graph
	// Node is where the walker last stood, or None if that was off the graph.
	Node NodeID

	moverOffset func(index int) physics.Vec3
	from        NodeID
	edge        Edge
	leapSeconds float64
	thrown      bool
	// midRide is set on a lift that is at neither end of its trip.
	midRide bool

	planned, looked leg
	plan            Edge
	routed          bool
	look            physics.Vec3
}

// NewFollower returns a follower that does not yet know where it is. moverOffset says where one of the map's movers
// is now.
func NewFollower(g *Graph, moverOffset func(index int) physics.Vec3) Follower {
	return Follower{Graph: g, Node: None, moverOffset: moverOffset, from: None, planned: leg{node: None}, looked: leg{node: None}}
}

// Forget drops the edge in progress, as after a spawn or a teleport.
func (f *Follower) Forget() {
	f.Node = None
	f.from = None
	f.leapSeconds = 0
	f.thrown = false
}

// Locate brings Node up to date. Call it before steering.
func (f *Follower) Locate(body *Body, seconds float64) {
	if body.OnPad && !f.thrown {
		f.thrown, f.Node, f.from = true, f.padUnder(body.Origin), None
	}
	if body.OnPad || !body.OnGround && !body.Swimming {
		f.leapSeconds = 0
		f.midRide = false
		return
	}
	f.thrown = false
	f.leapSeconds = f.leapSeconds - seconds
	f.midRide = body.Mover != 0 && f.between(body.Mover-1)
	if f.midRide {
		return
	}
	if n := f.At(body.Origin); n != None {
		f.Node = n
	} else if f.Node == None || f.Nodes[f.Node].Origin.Dist(body.Origin) > 1.5*f.CellUnits {
		f.Node = f.Near(body.Origin)
	}
}

func (f *Follower) between(index int) bool {
	mover := &f.movers[index]
	offset := f.moverOffset(index)
	return mover.Kind != maps.Bobbing && mover.Active.Z > mover.Rest.Z && offset.Dist(mover.Rest) > 1 && offset.Dist(mover.Active) > liftSlackUnits
}

// ride keeps to the middle of a lift.
func (f *Follower) ride(body *Body, index int) Steering {
	way := flat(f.movers[index].Bounds.Center().Sub(body.Origin))
	return Steering{Push: f.run(body, way, min(4*way.Len(), dropSpeed)), Waiting: true}
}

func (f *Follower) padUnder(origin physics.Vec3) NodeID {
	if f.from != None && f.Nodes[f.edge.To].Trigger {
		return f.edge.To
	}
	n := f.Near(origin)
	if n == None || f.Nodes[n].Trigger {
		return n
	}
	for _, edge := range f.Edges(n) {
		if edge.Travel == Walk && f.Nodes[edge.To].Trigger {
			return edge.To
		}
	}
	return None
}

// committed reports whether the walker is part way through an edge that it cannot leave.
func (f *Follower) committed(body *Body) bool {
	return f.from != None && (!body.OnGround && !body.Swimming || f.leapSeconds > 0)
}

// Towards steers along the route to a goal. It is false at the goal's node, or if there is no route from here.
func (f *Follower) Towards(goal int, body *Body) (Steering, bool) {
	if f.midRide {
		return f.ride(body, body.Mover-1), true
	}
	if !f.committed(body) {
		f.from = None
		if f.Node == None {
			return Steering{}, false
		}
		edge, ok := f.next(goal)
		if !ok {
			return Steering{}, false
		}
		f.from = f.Node
		f.edge = edge
		if edge.Travel == Leap {
			f.leapSeconds = leapSeconds
		}
	}
	steering := f.steer(body)
	steering.Look = f.lookAhead(goal)
	return steering, true
}

// leg is a follower's place on the route to a goal. It lasts several steps, so what follows from it is kept.
type leg struct {
	node NodeID
	goal int
}

func (f *Follower) next(goal int) (Edge, bool) {
	if at := (leg{f.Node, goal}); at != f.planned {
		f.planned = at
		f.plan, f.routed = f.Next(f.Node, goal)
	}
	return f.plan, f.routed
}

func (f *Follower) lookAhead(goal int) physics.Vec3 {
	if at := (leg{f.edge.To, goal}); at != f.looked {
		ahead := at.node
		for range lookAheadEdges {
			if edge, ok := f.Next(ahead, goal); ok && !f.Nodes[ahead].Trigger {
				ahead = edge.To
			}
		}
		f.looked = at
		f.look = f.Nodes[ahead].Origin
	}
	return f.look
}

// Along steers as near to a direction as firm, harmless floor allows. It is false if there is none that way.
func (f *Follower) Along(direction physics.Vec3, body *Body) (Steering, bool) {
	if f.midRide {
		return f.ride(body, body.Mover-1), true
	}
	if f.committed(body) {
		return f.steer(body), true
	}
	f.from = None
	if f.Node == None {
		return Steering{}, false
	}
	best := 0.0
	for _, edge := range f.Edges(f.Node) {
		to := &f.Nodes[edge.To]
		if f.thrown {
			f.from = f.Node
			f.edge = edge
			break
		}
		if edge.Travel != Walk || to.Trigger || to.Lift != 0 || to.Brink && !f.Nodes[f.Node].Brink {
			continue
		}
		if worth := flat(to.Origin.Sub(f.Nodes[f.Node].Origin)).Normalize().Dot(direction); worth > best {
			f.from = f.Node
			f.edge = edge
			best = worth
		}
	}
	if f.from == None {
		return Steering{}, false
	}
	return f.steer(body), true
}

func flat(v physics.Vec3) physics.Vec3 { return physics.Vec3{X: v.X, Y: v.Y} }

func (f *Follower) steer(body *Body) Steering {
	from, to := &f.Nodes[f.from], &f.Nodes[f.edge.To]
	way := flat(to.Origin.Sub(body.Origin))
	steering := Steering{Look: to.Origin, Jump: body.Swimming}
	switch travel := f.edge.Travel; {
	case from.Trigger && !f.thrown:
		steering.Push = flat(from.Origin.Sub(body.Origin)).Normalize()
	case !body.OnGround && !body.Swimming:
		steering.Push = f.glide(body, to.Origin)
	case travel == RideLift:
		steering = f.ride(body, int(from.Lift-1))
	case to.Lift != 0 && !to.Raised && from.Lift != to.Lift && f.liftIsAway(to):
		steering.Push = f.run(body, flat(from.Origin.Sub(to.Origin)), dropSpeed/4)
		steering.Waiting = true
	case travel == Drop:
		steering.Push = f.run(body, flat(to.Origin.Sub(from.Origin)).Normalize().Scale(8).Add(way), dropSpeed)
	case travel == Leap:
		line := way.Normalize()
		past := flat(body.Origin.Sub(from.Origin)).Dot(line)
		steering.Push = f.run(body, way, f.speed)
		steering.Jump = past > 0 && body.Velocity.Dot(line) > takeOffShare*f.speed || past > f.CellUnits/3
	default:
		steering.Push = f.run(body, way, f.speed)
		steering.Jump = steering.Jump || travel == Climb
	}
	return steering
}

func (f *Follower) liftIsAway(on *Node) bool {
	return f.moverOffset(int(on.Lift-1)).Dist(f.movers[on.Lift-1].Rest) > liftSlackUnits
}

// run pushes along a way at a speed, and against any drift across it.
func (f *Follower) run(body *Body, way physics.Vec3, speed float64) physics.Vec3 {
	line := way.Normalize()
	velocity := flat(body.Velocity)
	drift := velocity.AddScaled(line, -velocity.Dot(line))
	return line.AddScaled(drift, -1/f.speed).Normalize().Scale(speed / f.speed)
}

// glide steers in the air so as to come down on a point. A pad's own throw is left alone until it has peaked.
func (f *Follower) glide(body *Body, target physics.Vec3) physics.Vec3 {
	way := flat(target.Sub(body.Origin))
	rising := body.Velocity.Z > 0
	square := body.Velocity.Z*body.Velocity.Z + 2*f.gravity*(body.Origin.Z-target.Z)
	switch travel := f.edge.Travel; {
	case travel == Thrown && (rising || square <= 0):
		return physics.Vec3{}
	case square <= 0 || travel == Steered && rising || travel == Climb:
		return way.Normalize()
	}
	seconds := max((body.Velocity.Z+math.Sqrt(square))/f.gravity, 0.1)
	return way.Scale(1 / seconds).Sub(flat(body.Velocity)).Normalize()
}
