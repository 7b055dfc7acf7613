package prop

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

// walkerRoom is how far from a walker bodies stay. It is less than the gap that the walker leaves, so that neither
// is ever found inside the other.
const walkerRoom = physics.Gap / 2

// gatherObstacles lists the movers and the other solids. It is false if no body can move in this tick.
func (p *Props) gatherObstacles(awake bool) bool {
	p.obstacles, p.found = p.obstacles[:0], p.Collect(p.movers, p.found)
	p.sort(p.found)
	for _, e := range p.found {
		if _, current := p.Current(p.ID(e)); current {
			awake = p.addMover(e) || awake
		}
	}
	if !awake {
		return false
	}
	p.found = slices.DeleteFunc(p.Collect(p.solids, p.found), func(e world.Entity) bool { return !p.blocks(e) })
	p.sort(p.found)
	for _, e := range p.found {
		p.addSolid(e)
	}
	return true
}

// blocks is false for the bodies themselves, and for what is attached to one.
func (p *Props) blocks(e world.Entity) bool {
	_, current := p.Current(p.ID(e))
	if !current || p.Hitbox.Get(e).Layers&(physics.LayerBody|physics.LayerSolid) == 0 {
		return false
	}
	for depth := 0; !e.IsZero() && depth <= world.MaxParents; e, depth = p.space.ParentOf(e), depth+1 {
		if p.bodyIndex(e) != 0 {
			return false
		}
	}
	return true
}

// bodyIndex returns one more than an entity's index in this step's bodies, or zero.
func (p *Props) bodyIndex(e world.Entity) int {
	if r := world.Row(&p.rows, p.ID(e)); r.step == p.steps {
		return r.body
	}
	return 0
}

// addMover reports whether the mover moves.
func (p *Props) addMover(e world.Entity) bool {
	from, to := p.space.MoverAt(e, p.Tick-1), p.space.MoverAt(e, p.Tick)
	o := physics.Obstacle{Shape: to.Shape}
	middle := physics.Vec3{}
	if built := p.Level.Mover(p.Mover.Get(e).Model); built != nil {
		o.Brushes, middle = built.Collision, built.Bounds.Center()
		from.Shape = physics.OrientedBox(built.Bounds.Min, built.Bounds.Max)
	}
	return p.add(e, o, &from, &to, middle)
}

func (p *Props) addSolid(e world.Entity) {
	to, _ := p.space.Present(e)
	from := to
	o := physics.Obstacle{Shape: to.Shape, Restless: p.Controlled.Has(e)}
	switch r := world.Row(&p.rows, p.ID(e)); {
	case r.step == p.steps && r.from.Teleports == to.Teleports: // a prop with its own rules
		from.Origin = r.from.Origin
		from.Angles = r.from.Angles
	case !o.Restless: // a client has no better pose
		space.RoundAsPublished(p.World, &to)
		from = to
	}
	if o.Restless && o.Shape.Kind == physics.ShapeBox {
		room := physics.Box{Min: o.Shape.A, Max: o.Shape.B}.Grow(walkerRoom)
		o.Shape.A, o.Shape.B = room.Min.Add(physics.Vec3{Z: 1}), room.Max // its feet press on nothing
	}
	if carrier, riding := p.walkers.Carrier(e); riding {
		o.Rides = p.bodyIndex(carrier)
	}
	p.add(e, o, &from, &to, physics.Vec3{})
}

// add lists an obstacle whose middle, in its own axes, goes straight from one pose to another. It reports whether
// those differ.
func (p *Props) add(e world.Entity, o physics.Obstacle, from, to *components.Pose, middle physics.Vec3) (moves bool) {
	rate := float64(p.TickRate)
	o.Origin, o.Rotation = from.Origin, from.Angles.Quat()
	moves = from.Origin != to.Origin || from.Angles != to.Angles
	if moves {
		arm := o.Rotation.Rotate(middle)
		o.Spin = space.TurnBetween(from.Angles, to.Angles).Scale(rate)
		o.Velocity = to.Origin.Add(to.Angles.Quat().Rotate(middle)).Sub(from.Origin.Add(arm)).Scale(rate).Sub(o.Spin.Scale(math.Pi / 180).Cross(arm))
	}
	p.obstacles = append(p.obstacles, o)
	if r := world.Row(&p.rows, p.ID(e)); !o.Restless && !p.Prop.Has(e) {
		r.id, r.bounds = p.ID(e), from.Shape.Bounds(from.Origin, from.Angles)
	}
	return moves
}
