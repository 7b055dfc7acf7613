// Package walk moves walkers through a world: among its bodies, on its movers, and through its map's volumes.
package walk

import (
	"cmp"
	"math"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

// Step is game.Step.
type Step struct {
	Jumped        bool
	LandSpeed     float64
	Launched      bool
	Teleported    bool
	EnteredHurt   bool
	HurtPerSecond float64
	Crushed       bool
}

const (
	// The eye closes the distance to its height at this speed, plus this share of the distance a second.
	eyeUnitsPerSecond = 60
	eyeSharePerSecond = 10
	maxEyeLagUnits    = 24
	teleportExitSpeed = 400
	// A move gathers what lies within its speed and this margin, which covers steps, pushes and acceleration.
	moveMarginUnits = 48
)

// Walkers walks the walkers of one world.
type Walkers struct {
	*world.World
	Footing world.Column[Footing]
	// Bumps hears of each walker that runs into a body, once its Transform is written.
	Bumps world.Signal[Bump]

	space    *space.Space
	near     space.Solids
	riders   []components.ID // for each of near's solids, the mover that carries it, or zero
	movement physics.MoveConfig
}

// Bump is a walker's running into a body.
type Bump struct {
	Walker world.Entity
	physics.Bump
}

// Footing is what Walk remembers of a walker, or a client of someone else's.
type Footing struct {
	// Tick is the one at which the movers were when its Transform was written.
	Tick int64
	// RoomyOrigin is the last place at which it was clear of walls by more than any rounding.
	RoomyOrigin physics.Vec3
}

// New returns the walkers of a space.
func New(s *space.Space) *Walkers {
	return &Walkers{World: s.World, Footing: world.Private[Footing](s.World), space: s, near: space.Solids{Near: make([]space.Solid, 0, 32)}}
}

// Equip gives an entity what Walk needs.
func (w *Walkers) Equip(e world.Entity) {
	move := &w.Def.Move
	w.Transform.Ensure(e)
	w.Walker.Ensure(e)
	w.Footing.Ensure(e)
	w.Changes.Note(e)
	w.Eye.Ensure(e).Offset = physics.Vec3{Z: move.StandingEye}
	*w.Hitbox.Ensure(e) = components.Hitbox{
		Shape: physics.AlignedBox(move.Standing.Min, move.Standing.Max), Layers: physics.LayerBody | physics.LayerTarget,
	}
}

// movementOf returns the game's movement less what a walker passes through. It is valid until the next call.
func (w *Walkers) movementOf(walker *components.Walker) *physics.MoveConfig {
	if walker.Passes == 0 {
		return &w.Def.Move
	}
	w.movement = w.Def.Move
	w.movement.Layers &^= walker.Passes
	return &w.movement
}

func moveStateOf(t *components.Transform, k *components.Walker) physics.MoveState {
	return physics.MoveState{
		Origin: t.Origin, Velocity: t.Velocity, OnGround: k.OnGround, Ground: uint32(k.Ground),
		Crouched: k.Crouched, JumpHeld: k.JumpHeld, WaterLevel: k.WaterLevel, SlipSeconds: k.SlipSeconds,
	}
}

// Walk moves an entity by one tick of input, among the movers as they are at w.Tick. It is false for an entity
// that is no walker. If there are parts they make up the tick, and input gives only the aim.
func (w *Walkers) Walk(e world.Entity, input physics.MoveInput, parts ...Part) (step Step, ok bool) {
	transform := w.Transform.Get(e)
	walker := w.Walker.Get(e)
	hitbox := w.Hitbox.Get(e)
	eye := w.Eye.Get(e)
	if transform == nil || walker == nil || hitbox == nil || eye == nil {
		return step, false
	}
	move := w.movementOf(walker)
	seconds := 1 / float64(w.TickRate)
	state := moveStateOf(transform, walker)
	near := w.surround(e, move, &state, seconds, w.Tick)
	step.Crushed = w.carry(move, &state)
	w.ignoreOverlapped(move, &state)
	result := moveBy(move, &state, input, parts, seconds, near)
	hull := move.Hull(state.Crouched)
	step.Jumped = result.Jumped
	step.LandSpeed = result.LandSpeed

	transform.Origin = w.roundClear(e, state.Origin, hull, move.Layers)
	transform.Velocity = state.Velocity
	transform.Angles = input.Aim
	walker.OnGround, walker.Ground, walker.Crouched = state.OnGround, components.ID(state.Ground), state.Crouched
	walker.JumpHeld = state.JumpHeld
	walker.WaterLevel = state.WaterLevel
	walker.SlipSeconds = state.SlipSeconds
	if !state.OnGround {
		walker.Ground = 0
	}
	hitbox.Shape = physics.AlignedBox(hull.Min, hull.Max)
	eye.Offset.Z = approachEyeHeight(eye.Offset.Z-result.StepUp, move.EyeHeight(state.Crouched), seconds)
	if result.Bump.Body != 0 {
		w.Bumps.Raise(Bump{e, result.Bump})
	}
	if w.Level.Map != nil {
		w.touchVolumes(hull.Translate(transform.Origin), transform, walker, &step)
	}
	w.Changes.Note(e)
	return step, true
}

// Part is an input that held for a share of a tick.
type Part struct {
	physics.MoveInput
	Share float64
}

func moveBy(move *physics.MoveConfig, state *physics.MoveState, whole physics.MoveInput, parts []Part, seconds float64, t physics.Tracer) (sum physics.MoveResult) {
	if len(parts) == 0 {
		return move.Move(state, whole, seconds, t)
	}
	for _, part := range parts {
		result := move.MovePart(state, part.MoveInput, float64(seconds*part.Share), t)
		sum.Jumped = sum.Jumped || result.Jumped
		sum.LandSpeed = max(sum.LandSpeed, result.LandSpeed)
		sum.StepUp, sum.Bump = sum.StepUp+result.StepUp, cmp.Or(sum.Bump, result.Bump)
	}
	return sum
}

// roundClear rounds a walker's origin without putting it in a wall. Most have room around them, and noting that
// spares the server a second look when it rounds again to publish.
func (w *Walkers) roundClear(e world.Entity, origin physics.Vec3, hull physics.Box, layers physics.Layers) physics.Vec3 {
	const roomUnits = world.PublishedStep/2 + components.OriginStep
	roomy := !w.near.Trace(physics.Sweep{From: origin, To: origin, Box: hull.Grow(roomUnits), Layers: layers}).StartSolid
	if roomy {
		origin = physics.Snap(origin, components.OriginStep, hull, 0, (*physics.World)(nil))
	} else {
		origin = physics.Snap(origin, components.OriginStep, hull, layers, &w.near)
	}
	if footing := w.Footing.Get(e); footing != nil {
		footing.Tick = w.Tick
		if roomy {
			footing.RoomyOrigin = origin
		}
	}
	return origin
}

func approachEyeHeight(height, target, seconds float64) float64 {
	off := min(max(height-target, -maxEyeLagUnits), maxEyeLagUnits)
	closed := float64((eyeUnitsPerSecond + float64(eyeSharePerSecond*math.Abs(off))) * seconds)
	return target + math.Copysign(max(math.Abs(off)-closed, 0), off)
}

// Coast returns where an entity would be after some ticks with no input, without changing it. A walker slides,
// climbs and falls; anything else goes straight until its hitbox meets something.
func (w *Walkers) Coast(e world.Entity, from components.Transform, fromTick, ticks int64) components.Transform {
	seconds := 1 / float64(w.TickRate)
	walker := w.Walker.Get(e)
	if walker == nil {
		sweep := physics.Sweep{From: from.Origin, To: from.Origin.AddScaled(from.Velocity, float64(ticks)*seconds), Layers: w.Def.Move.Layers}
		if hitbox := w.Hitbox.Get(e); hitbox != nil {
			sweep.Box = hitbox.Shape.Bounds(physics.Vec3{}, from.Angles)
		}
		w.space.Gather(&w.near, &space.Area{Bounds: sweep.Bounds(), Layers: sweep.Layers, Tick: fromTick, Mover: e})
		from.Origin = w.near.Trace(sweep).End
		return from
	}
	move := w.movementOf(walker)
	state := moveStateOf(&from, walker)
	near := w.surround(e, move, &state, float64(ticks)*seconds, fromTick)
	w.ignoreOverlapped(move, &state)
	for range ticks {
		move.Coast(&state, seconds, near)
	}
	from.Origin = state.Origin
	from.Velocity = state.Velocity
	return from
}
