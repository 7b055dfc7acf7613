package walk

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

// Carrier returns the mover or the prop that a body rides: the one under it, or under the walkers that it stands on.
func (w *Walkers) Carrier(e world.Entity) (world.Entity, bool) {
	for range world.MaxParents {
		var under components.ID
		if walker := w.Walker.Get(e); walker != nil {
			under = walker.Ground
		} else if published := w.Published.Get(e); published != nil && w.space.ParentOf(e).IsZero() {
			under = published.Parent // all that a client knows of someone else's walker
		}
		var current bool
		e, current = w.Current(under)
		if !current || w.space.IsMover(e) || w.Prop.Has(e) {
			return e, current
		}
	}
	return world.Entity{}, false
}

// surround gathers what a walker can meet in some seconds. Each player's commands run at ticks of their own, so a body
// that rides a mover is met where that has taken it by this walker's tick.
func (w *Walkers) surround(e world.Entity, move *physics.MoveConfig, state *physics.MoveState, seconds float64, tick int64) *space.Solids {
	reach := move.Standing.Translate(state.Origin).Grow(float64(state.Velocity.Len()*seconds) + moveMarginUnits)
	w.space.Gather(&w.near, &space.Area{Bounds: reach, Layers: move.Layers, Tick: tick, Mover: e})
	w.riders = w.riders[:0]
	for i := range w.near.Near {
		solid := &w.near.Near[i]
		if solid.Mover {
			w.riders = append(w.riders, solid.ID)
		} else {
			w.riders = append(w.riders, w.bringAlong(solid, tick))
		}
	}
	return &w.near
}

// bringAlong moves a body with its mover up to a tick, and returns the mover, or zero if it rides none.
func (w *Walkers) bringAlong(body *space.Solid, tick int64) components.ID {
	mover, riding := w.Carrier(body.Entity)
	footing := w.Footing.Get(body.Entity)
	if !riding || w.Prop.Has(mover) || footing == nil || max(tick-footing.Tick, footing.Tick-tick) > w.Ticks(time.Second) {
		return 0
	}
	from, to := w.space.MoverAt(mover, footing.Tick), w.space.MoverAt(mover, tick)
	body.MoveTo(space.Carried(body.Origin, &from, &to))
	return w.ID(mover)
}

// carry moves a walker with each mover that it stands on or that runs into it, itself or with a body that rides it, as
// far as the rest of the world allows. A mover that still overlaps it then is passed through, and reported.
func (w *Walkers) carry(move *physics.MoveConfig, state *physics.MoveState) (crushed bool) {
	hull := move.Hull(state.Crouched)
	for i := range w.near.Near {
		solid := &w.near.Near[i]
		carrier := w.riders[i]
		overlaps := func() bool {
			return solid.Box.Overlaps(hull.Translate(state.Origin)) &&
				solid.Trace(physics.Sweep{From: state.Origin, To: state.Origin, Box: hull, Layers: move.Layers}).StartSolid
		}
		mover, isMover := w.space.MoverWith(carrier)
		if ridden := state.OnGround && state.Ground == uint32(solid.ID); !isMover || !ridden && !overlaps() {
			continue
		}
		for later := range w.riders { // each mover carries it once
			if w.riders[later] == carrier {
				w.riders[later] = 0
			}
		}
		from, to := w.space.MoverAt(mover, w.Tick-1), w.space.MoverAt(mover, w.Tick)
		w.shove(move, state, solid, &from, &to)
		if solid.Mover && overlaps() {
			crushed = true
			solid.Layers = 0
		}
	}
	return crushed
}

// shove moves a walker as a solid has moved between two poses, as far as the level and the other movers allow.
func (w *Walkers) shove(move *physics.MoveConfig, state *physics.MoveState, solid *space.Solid, from, to *components.Pose) {
	hull := move.Hull(state.Crouched)
	layers := solid.Layers
	start := state.Origin
	sweep := func(from, to physics.Vec3) physics.Sweep {
		return physics.Sweep{From: from, To: to, Box: hull, Layers: move.Layers &^ physics.LayerBody}
	}
	own := func(from, to physics.Vec3) physics.Hit {
		return solid.Trace(physics.Sweep{From: from, To: to, Box: hull, Layers: move.Layers})
	}
	solid.Layers = 0
	goal := space.Carried(start, from, to)
	// The hull does not turn with the solid, so it is put back against that: from above, or from further along its way.
	if ridden := state.OnGround && state.Ground == uint32(solid.ID); from.Angles != to.Angles && (ridden || own(goal, goal).StartSolid) {
		away := goal.Sub(start).Normalize()
		if ridden {
			away = physics.Vec3{Z: 1}
		}
		for _, units := range [...]float64{2, 8, 32} {
			if hit := own(goal.AddScaled(away, units), goal.AddScaled(away, -2)); !hit.StartSolid {
				if hit.Fraction < 1 {
					goal = hit.End
				}
				break
			}
		}
	}
	state.Origin = w.near.Trace(sweep(start, goal)).End
	solid.Layers = layers
}

// Ride moves a walker with the prop that it stands on, which has just moved from a pose.
func (w *Walkers) Ride(e world.Entity, from *components.Pose) {
	transform := w.Transform.Get(e)
	walker := w.Walker.Get(e)
	prop, _ := w.Entity(walker.Ground)
	to, _ := w.space.Present(prop)
	move := w.movementOf(walker)
	state := moveStateOf(transform, walker)
	hull := move.Hull(state.Crouched)
	goal := space.Carried(state.Origin, from, &to)
	reach := hull.Translate(state.Origin).Union(hull.Translate(goal)).Grow(moveMarginUnits)
	w.space.Gather(&w.near, &space.Area{Bounds: reach, Layers: move.Layers, Tick: w.Tick, Mover: e})
	for i := range w.near.Near {
		if solid := &w.near.Near[i]; solid.ID == walker.Ground {
			w.shove(move, &state, solid, from, &to)
			transform.Origin = physics.Snap(state.Origin, components.OriginStep, hull, move.Layers, &w.near)
			w.Changes.Note(e)
		}
	}
}

// ignoreOverlapped leaves out the bodies that a walker is already inside, so that two who share a spot can walk apart.
func (w *Walkers) ignoreOverlapped(move *physics.MoveConfig, state *physics.MoveState) {
	inside := move.Hull(state.Crouched).Translate(state.Origin)
	for i := range w.near.Near {
		if solid := &w.near.Near[i]; !solid.Mover && !solid.Lies && solid.Box.Overlaps(inside) {
			solid.Layers = 0
		}
	}
}
