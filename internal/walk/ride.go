package walk

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/space"
	"github.com/hindsight/hindsight/internal/world"
	"github.com/hindsight/hindsight/physics"
)

// Carrier returns the mover that a body rides: the one under it, or under the walkers that it stands on.
func (w *Walkers) Carrier(e world.Entity) (world.Entity, bool) {
	for range world.MaxParents {
		var under components.ID
		if walker := w.Walker.Get(e); walker != nil {
			under = walker.Ground
		} else if published := w.Published.Get(e); published != nil && w.space.ParentOf(e).IsZero() {
			under = published.Parent // all that a client knows of someone else's walker
		}
		var current bool
		if e, current = w.Current(under); !current || w.space.IsMover(e) {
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
	if !riding || footing == nil || max(tick-footing.Tick, footing.Tick-tick) > w.Ticks(time.Second) {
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
		solid, carrier := &w.near.Near[i], w.riders[i]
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
		layers := solid.Layers
		solid.Layers = 0
		from, to := w.space.MoverAt(mover, w.Tick-1), w.space.MoverAt(mover, w.Tick)
		sweep := physics.Sweep{From: state.Origin, To: space.Carried(state.Origin, &from, &to), Box: hull, Layers: move.Layers &^ physics.LayerBody}
		if state.Origin = w.near.Trace(sweep).End; solid.Mover && overlaps() {
			crushed = true
		} else {
			solid.Layers = layers
		}
	}
	return crushed
}

// ignoreOverlapped leaves out the bodies that a walker is already inside, so that two who share a spot can walk apart.
func (w *Walkers) ignoreOverlapped(move *physics.MoveConfig, state *physics.MoveState) {
	inside := move.Hull(state.Crouched).Translate(state.Origin)
	for i := range w.near.Near {
		if solid := &w.near.Near[i]; !solid.Mover && solid.Box.Overlaps(inside) {
			solid.Layers = 0
		}
	}
}
