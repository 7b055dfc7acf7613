package prop

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

const (
	// walkerRoomUnits is how far from a walker bodies stay. It is less than the gap that the walker leaves, so that
	// neither is ever found inside the other.
	walkerRoomUnits = physics.Gap / 2
	// soleUnits of a walker's box are left out, so that its feet press on nothing.
	soleUnits = 1
)

// gatherObstacles lists the movers and the other solids. It is false if no body can move in this tick.
func (p *Props) gatherObstacles(awake bool, tick int64) bool {
	w := p.world
	q := p.space.Ask(world.Entity{}, tick)
	p.obstacles = p.obstacles[:0]
	p.blocking = p.blocking[:0]
	p.found = w.Collect(p.movers, p.found)
	w.SortBySlot(p.found)
	for _, e := range p.found {
		if _, current := w.Current(w.ID(e)); current {
			moves := p.addMover(&q, e)
			awake = awake || moves
		}
	}
	if !awake {
		return false
	}

	p.found = slices.DeleteFunc(w.Collect(p.solids, p.found), func(e world.Entity) bool { return !p.blocks(e) })
	w.SortBySlot(p.found)
	for _, e := range p.found {
		p.addSolid(&q, e)
	}
	return true
}

// blocks is false for the bodies themselves, and for what is attached to one.
func (p *Props) blocks(e world.Entity) bool {
	w := p.world
	_, current := w.Current(w.ID(e))
	if !current || w.Hitbox.Get(e).Layers&(physics.LayerBody|physics.LayerSolid) == 0 {
		return false
	}
	for depth := 0; !e.IsZero() && depth <= world.MaxParents; depth++ {
		if p.bodyIndex(e) != 0 {
			return false
		}
		e = p.space.ParentOf(e)
	}
	return true
}

// bodyIndex returns one more than an entity's index in this step's bodies, or zero.
func (p *Props) bodyIndex(e world.Entity) int {
	if r := world.Row(&p.rows, p.world.ID(e)); r.step == p.steps {
		return r.body
	}
	return 0
}

// addMover reports whether the mover moves.
func (p *Props) addMover(q *space.Query, e world.Entity) bool {
	w := p.world
	from, to := q.MoverAt(e, q.Tick-1), q.MoverAt(e, q.Tick)
	obstacle := physics.Obstacle{Shape: to.Shape}
	var middle physics.Vec3
	if built := w.Level.Mover(w.Mover.Get(e).Model); built != nil {
		obstacle.Brushes = built.Collision
		middle = built.Bounds.Center()
		from.Shape = physics.OrientedBox(built.Bounds.Min, built.Bounds.Max)
	}
	return p.add(e, obstacle, &from, &to, middle)
}

func (p *Props) addSolid(q *space.Query, e world.Entity) {
	w := p.world
	to, _ := q.Present(e)
	from := to
	obstacle := physics.Obstacle{Shape: to.Shape, Compound: w.CompoundOf(e), Restless: w.Controlled.Has(e)}
	switch r := world.Row(&p.rows, w.ID(e)); {
	case r.passedStep == p.steps:
		return
	case p.movesItself(e, r, &to):
		from.Origin = r.from.Origin
		from.Angles = r.from.Angles
	case !obstacle.Restless: // a client has no better pose
		to, _ = q.AsMet(e)
		space.RoundAsPublished(w, &to)
		from = to
	}
	if shape := &obstacle.Shape; obstacle.Restless && shape.Kind == physics.ShapeBox {
		room := physics.Box{Min: shape.A, Max: shape.B}.Grow(walkerRoomUnits)
		shape.A = room.Min.Add(physics.Vec3{Z: soleUnits})
		shape.B = room.Max
	}
	if carrier, riding := p.walkers.Carrier(e); riding {
		obstacle.Rides = p.bodyIndex(carrier)
	}
	p.add(e, obstacle, &from, &to, physics.Vec3{})
}

// movesItself reports whether a solid has gone to a pose within this step, as a shoved walker or a prop with its own
// rules does. One that is attached is put in its place, however far off that is, and strikes nothing on the way.
func (p *Props) movesItself(e world.Entity, r *row, to *components.Pose) bool {
	return r.step == p.steps && r.from.Teleports == to.Teleports && p.space.ParentOf(e).IsZero()
}

// add lists an obstacle whose middle, in its own axes, goes straight from one pose to another. It reports whether
// those differ.
func (p *Props) add(e world.Entity, obstacle physics.Obstacle, from, to *components.Pose, middle physics.Vec3) (moves bool) {
	w := p.world
	obstacle.Origin = from.Origin
	obstacle.Rotation = from.Angles.Quat()
	moves = from.Origin != to.Origin || from.Angles != to.Angles
	if moves {
		rate := float64(w.TickRate)
		arm := obstacle.Rotation.Rotate(middle)
		middleVelocity := to.Origin.Add(to.Angles.Quat().Rotate(middle)).Sub(from.Origin.Add(arm)).Scale(rate)
		obstacle.Spin = space.TurnBetween(from.Angles, to.Angles).Scale(rate)
		obstacle.Velocity = middleVelocity.Sub(obstacle.Spin.Scale(math.Pi / 180).Cross(arm))
	}
	r := world.Row(&p.rows, w.ID(e))
	r.obstacleStep = p.steps
	r.obstacle = len(p.obstacles)
	p.obstacles = append(p.obstacles, obstacle)
	p.blocking = append(p.blocking, e)
	return moves
}
