package walk

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

// Push is a mover's moving of a walker, which stands on it, is in its way, or is in the way of another that it moves.
// The walker passes the push on to those ahead of it. One that is stuck holds back those behind it instead.
type Push struct {
	Mover components.ID // or zero
	Stuck bool
}

// Carrier returns the mover or the prop that a body rides: the one under it, or under the walkers that it stands on.
func (k *Walkers) Carrier(e world.Entity) (world.Entity, bool) {
	w := k.world
	for range world.MaxParents {
		under, current := w.Current(k.groundOf(e))
		if !current || k.space.IsMover(under) || w.Prop.Has(under) {
			return under, current
		}
		e = under
	}
	return world.Entity{}, false
}

func (k *Walkers) groundOf(e world.Entity) components.ID {
	if walker := k.world.Walker.Get(e); walker != nil {
		return walker.Ground
	}
	// This is all that a client knows of someone else's walker.
	if published := k.world.Published.Get(e); published != nil && k.space.ParentOf(e).IsZero() {
		return published.Parent
	}
	return 0
}

// surround gathers what the asker can meet in some seconds from a tick. Each player's commands run at ticks of their
// own, so a body that rides a mover is met where that has taken it by this tick.
func (k *Walkers) surround(q *space.Query, move *physics.MoveConfig, state *physics.MoveState, seconds float64, tick int64) {
	reach := move.Standing.Translate(state.Origin).Grow(float64(state.Velocity.Len()*seconds) + moveMarginUnits)
	then := k.space.Ask(q.Asker, tick)
	then.Gather(&k.near, &space.Area{Bounds: reach, Layers: move.Layers})
	k.near.Focus(k.world, reach)

	k.carriers = k.carriers[:0]
	for i := range k.near.Near {
		solid := &k.near.Near[i]
		if solid.Mover {
			k.carriers = append(k.carriers, solid.ID)
		} else {
			k.carriers = append(k.carriers, k.bringAlong(q, solid, tick))
		}
	}
}

// bringAlong moves a body up to a tick with the mover that it rides or is pushed by, and returns that mover or zero.
func (k *Walkers) bringAlong(q *space.Query, body *space.Solid, tick int64) components.ID {
	w := k.world
	mover, riding := k.Carrier(body.Entity)
	footing := k.Footing.Get(body.Entity)
	if footing == nil {
		return 0
	}
	if !riding {
		mover, riding = k.space.MoverWith(footing.Push.Mover)
	}
	if !riding || w.Prop.Has(mover) {
		return 0
	}
	if !k.isRecent(footing, tick) {
		return 0
	}
	if !footing.Push.Stuck {
		from, to := q.MoverAt(mover, footing.Tick), q.MoverAt(mover, tick)
		body.MoveTo(space.Carried(body.Origin, &from, &to))
	}
	return w.ID(mover)
}

// isRecent reports whether a walker's last step still says anything about a tick.
func (k *Walkers) isRecent(footing *Footing, tick int64) bool {
	return max(tick-footing.Tick, footing.Tick-tick) <= k.world.Ticks(time.Second)
}

// carry moves a walker with each mover that it stands on or that runs into it, itself or with a body that rides it, as
// far as the rest of the world allows. A mover that still overlaps it then is passed through, and reported.
func (k *Walkers) carry(q *space.Query, move *physics.MoveConfig, state *physics.MoveState) (push Push, crushed bool) {
	for i := range k.near.Near {
		solid := &k.near.Near[i]
		carrier := k.carriers[i]
		mover, isMover := k.space.MoverWith(carrier)
		if !isMover || !standsOn(state, solid) && !overlaps(move, state, solid) {
			continue
		}
		from, to := q.MoverAt(mover, q.Tick-1), q.MoverAt(mover, q.Tick)
		way := space.Carried(solid.Origin, &from, &to).Sub(solid.Origin)
		if behind := state.Origin.Sub(solid.Origin).Dot(way) <= 0; behind && !solid.Mover && !standsOn(state, solid) {
			continue // a body pushes, and never pulls
		}
		for later := range k.carriers { // each mover carries it once
			if k.carriers[later] == carrier {
				k.carriers[later] = 0
			}
		}
		push = Push{Mover: carrier, Stuck: !k.shove(move, state, solid, &from, &to)}
		if solid.Mover && overlaps(move, state, solid) {
			crushed = true
			solid.Layers = 0
		}
	}
	return push, crushed
}

func standsOn(state *physics.MoveState, solid *space.Solid) bool {
	return state.OnGround && state.Ground == uint32(solid.ID)
}

func overlaps(move *physics.MoveConfig, state *physics.MoveState, solid *space.Solid) bool {
	hull := move.Hull(state.Crouched)
	return solid.Box.Overlaps(hull.Translate(state.Origin)) &&
		solid.Trace(physics.Sweep{From: state.Origin, To: state.Origin, Box: hull, Layers: move.Layers}).StartSolid
}

// shove moves a walker as a solid has moved between two poses, as far as the level, the other movers and the walkers
// that are stuck allow. It reports whether that is all the way.
func (k *Walkers) shove(move *physics.MoveConfig, state *physics.MoveState, solid *space.Solid, from, to *components.Pose) (free bool) {
	layers := solid.Layers
	solid.Layers = 0
	goal := space.Carried(state.Origin, from, to)
	if from.Angles != to.Angles {
		goal = restAgainst(move, state, solid, goal)
	}
	sweep := physics.Sweep{From: state.Origin, To: goal, Box: move.Hull(state.Crouched), Layers: move.Layers &^ physics.LayerBody}
	hit := k.near.Trace(sweep)
	solid.Layers = layers
	sweep.Layers = move.Layers
	for i := range k.near.Near {
		if body := &k.near.Near[i]; k.holdsBack(body, &sweep) {
			hit = hit.First(meetStuck(body, &sweep))
		}
	}
	state.Origin = hit.End
	return hit.Fraction == 1
}

// holdsBack reports whether a body is a walker that is stuck ahead of a shove.
func (k *Walkers) holdsBack(body *space.Solid, shove *physics.Sweep) bool {
	footing := k.Footing.Get(body.Entity)
	ahead := body.Origin.Sub(shove.From).Dot(shove.To.Sub(shove.From)) > 0
	stuck := footing != nil && footing.Push.Stuck && k.isRecent(footing, k.world.Tick())
	return stuck && ahead && body.Layers&shove.Layers != 0
}

// meetStuck stops a shove at a body, or at once if it starts inside that.
func meetStuck(body *space.Solid, shove *physics.Sweep) physics.Hit {
	if hit := body.Trace(*shove); !hit.StartSolid {
		return hit
	}
	return physics.Hit{End: shove.From}
}

// restAgainst puts a walker's goal back against a solid that has turned, as the hull does not turn with it. It comes
// from above if the walker stands on the solid, and otherwise from further along its way.
func restAgainst(move *physics.MoveConfig, state *physics.MoveState, solid *space.Solid, goal physics.Vec3) physics.Vec3 {
	const pressUnits = 2
	trace := func(from, to physics.Vec3) physics.Hit {
		return solid.Trace(physics.Sweep{From: from, To: to, Box: move.Hull(state.Crouched), Layers: move.Layers})
	}
	away := physics.Vec3{Z: 1}
	if !standsOn(state, solid) {
		if !trace(goal, goal).StartSolid {
			return goal
		}
		away = goal.Sub(state.Origin).Normalize()
	}
	for _, backUnits := range [...]float64{2, 8, 32} {
		switch hit := trace(goal.AddScaled(away, backUnits), goal.AddScaled(away, -pressUnits)); {
		case hit.StartSolid:
		case hit.Fraction < 1:
			return hit.End
		default:
			return goal
		}
	}
	return goal
}

// Ride moves a walker with the prop that it stands on, which has just moved from a pose, in a tick.
func (k *Walkers) Ride(e world.Entity, from *components.Pose, tick int64) {
	w := k.world
	q := k.space.Ask(e, tick)
	transform := w.Transform.Get(e)
	walker := w.Walker.Get(e)
	prop, _ := w.Entity(walker.Ground)
	to, _ := q.Present(prop)

	move := k.movementOf(walker)
	state := moveStateOf(transform, walker)
	hull := move.Hull(state.Crouched)
	goal := space.Carried(state.Origin, from, &to)
	reach := hull.Translate(state.Origin).Union(hull.Translate(goal)).Grow(moveMarginUnits)
	q.Gather(&k.near, &space.Area{Bounds: reach, Layers: move.Layers})

	for i := range k.near.Near {
		if solid := &k.near.Near[i]; solid.ID == walker.Ground {
			k.shove(move, &state, solid, from, &to)
			transform.Origin = physics.Snap(state.Origin, components.OriginStep, hull, move.Layers, &k.near)
			w.Changes.Note(e)
		}
	}
}

// GiveWay moves a walker out of the way of a prop in a tick, as far as all else allows.
func (k *Walkers) GiveWay(e, prop world.Entity, by physics.Vec3, tick int64) {
	w := k.world
	q := k.space.Ask(e, tick)
	transform := w.Transform.Get(e)
	walker := w.Walker.Get(e)
	move := k.movementOf(walker)
	state := moveStateOf(transform, walker)
	hull := move.Hull(state.Crouched)
	q.Gather(&k.near, &space.Area{Bounds: hull.Translate(state.Origin).Grow(by.Len() + moveMarginUnits), Layers: move.Layers})
	k.ignoreOverlapped(move, &state)
	for i := range k.near.Near {
		if solid := &k.near.Near[i]; solid.Entity == prop {
			solid.Layers = 0
		}
	}

	const slides = 3
	for range slides {
		hit := k.near.Trace(physics.Sweep{From: state.Origin, To: state.Origin.Add(by), Box: hull, Layers: move.Layers})
		state.Origin = hit.End
		by = by.Scale(1 - hit.Fraction)
		by = by.AddScaled(hit.Normal, -by.Dot(hit.Normal))
	}
	transform.Origin = physics.Snap(state.Origin, components.OriginStep, hull, move.Layers, &k.near)
	if footing := k.Footing.Get(e); footing != nil {
		footing.ShovedTick = tick
	}
	w.Changes.Note(e)
}

// ignoreOverlapped leaves out the bodies that a walker is already inside, so that two who share a spot can walk apart.
func (k *Walkers) ignoreOverlapped(move *physics.MoveConfig, state *physics.MoveState) {
	inside := move.Hull(state.Crouched).Translate(state.Origin)
	for i := range k.near.Near {
		if solid := &k.near.Near[i]; !solid.Mover && !solid.Lies && solid.Box.Overlaps(inside) {
			solid.Layers = 0
		}
	}
}
