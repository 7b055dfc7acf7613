package walk

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

// CoastFunc is a game's own guess at where the query's asker would be after some seconds without input.
type CoastFunc func(q space.Query, from components.Transform, seconds float64) components.Transform

// Coast returns where an entity would be after some ticks with no input, without changing it. A walker slides,
// climbs and falls; anything else goes straight until its hitbox meets something.
func (k *Walkers) Coast(e world.Entity, from components.Transform, fromTick, ticks int64) components.Transform {
	w := k.world
	tickSeconds := 1 / float64(w.TickRate)
	walker := w.Walker.Get(e)
	if walker == nil {
		return k.glide(e, from, fromTick, float64(ticks)*tickSeconds)
	}

	q := k.space.Ask(e, w.Tick())
	move := k.movementOf(walker)
	state := moveStateOf(&from, walker)
	k.surround(&q, move, &state, float64(ticks)*tickSeconds, fromTick)
	k.ignoreOverlapped(move, &state)
	for range ticks {
		move.Coast(&state, tickSeconds, &k.near)
	}
	from.Origin = state.Origin
	from.Velocity = state.Velocity
	return from
}

func (k *Walkers) glide(e world.Entity, from components.Transform, fromTick int64, seconds float64) components.Transform {
	w := k.world
	sweep := physics.Sweep{From: from.Origin, To: from.Origin.AddScaled(from.Velocity, seconds), Layers: w.Def.Move.Layers}
	if hitbox := w.Hitbox.Get(e); hitbox != nil {
		sweep.Box = hitbox.Shape.Bounds(physics.Vec3{}, from.Angles)
	}
	q := k.space.Ask(e, fromTick)
	from.Origin = q.Trace(sweep, nil).End
	return from
}
