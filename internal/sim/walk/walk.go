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
	// A move gathers what lies within its speed and this margin, which covers steps, pushes and acceleration.
	moveMarginUnits = 48
)

// Walkers walks the walkers of one world.
type Walkers struct {
	Footing world.Column[Footing]
	// Bumps hears of each walker that runs into a body, once its Transform is written.
	Bumps world.Signal[Bump]

	world *world.World
	space *space.Space
	// Scratch for the move in progress.
	near     space.Solids
	carriers []components.ID // for each of near's solids, the mover that carries it, or zero
	movement physics.MoveConfig
}

// Bump is a walker's running into a body, at a tick.
type Bump struct {
	Walker world.Entity
	Tick   int64
	physics.Bump
}

// Footing is what Walk remembers of a walker, or a client of someone else's.
type Footing struct {
	// Tick is the one at which the movers were when its Transform was written.
	Tick int64
	// RoomyOrigin is the last place at which it was clear of walls by more than any rounding.
	RoomyOrigin physics.Vec3
	// Push is what the movers did to it in that tick.
	Push Push
	// ShovedTick is the last in which a prop shoved it.
	ShovedTick int64
}

// New returns the walkers of a space.
func New(s *space.Space) *Walkers {
	const usualSolids = 32
	return &Walkers{
		Footing: world.Private[Footing](s.World), world: s.World, space: s,
		near: space.Solids{Near: make([]space.Solid, 0, usualSolids)},
	}
}

// Equip gives an entity what Walk needs.
func (k *Walkers) Equip(e world.Entity) {
	w := k.world
	move := &w.Def.Move
	w.Transform.Ensure(e)
	w.Walker.Ensure(e)
	k.Footing.Ensure(e)
	w.Changes.Note(e)
	w.Eye.Ensure(e).Offset = physics.Vec3{Z: move.StandingEye}
	*w.Hitbox.Ensure(e) = components.Hitbox{
		Shape: physics.AlignedBox(move.Standing.Min, move.Standing.Max), Layers: physics.LayerBody | physics.LayerTarget,
	}
}

// movementOf returns the game's movement less what a walker passes through. It is valid until the next call.
func (k *Walkers) movementOf(walker *components.Walker) *physics.MoveConfig {
	if walker.Passes == 0 {
		return &k.world.Def.Move
	}
	k.movement = k.world.Def.Move
	k.movement.Layers &^= walker.Passes
	return &k.movement
}

func moveStateOf(t *components.Transform, walker *components.Walker) physics.MoveState {
	return physics.MoveState{
		Origin: t.Origin, Velocity: t.Velocity, OnGround: walker.OnGround, Ground: uint32(walker.Ground),
		Crouched: walker.Crouched, JumpHeld: walker.JumpHeld, WaterLevel: walker.WaterLevel, SlipSeconds: walker.SlipSeconds,
	}
}

func storeMoveState(state *physics.MoveState, walker *components.Walker) {
	walker.OnGround = state.OnGround
	walker.Crouched = state.Crouched
	walker.JumpHeld = state.JumpHeld
	walker.WaterLevel = state.WaterLevel
	walker.SlipSeconds = state.SlipSeconds
	walker.Ground = 0
	if state.OnGround {
		walker.Ground = components.ID(state.Ground)
	}
}

// Walk moves an entity by one tick of input, among the movers as they are at that tick. It is false for an entity
// that is no walker. If there are parts they make up the tick, and input gives only the aim.
func (k *Walkers) Walk(e world.Entity, tick int64, input physics.MoveInput, parts ...Part) (step Step, ok bool) {
	w := k.world
	transform := w.Transform.Get(e)
	walker := w.Walker.Get(e)
	hitbox := w.Hitbox.Get(e)
	eye := w.Eye.Get(e)
	if transform == nil || walker == nil || hitbox == nil || eye == nil {
		return step, false
	}
	q := k.space.Ask(e, tick)
	move := k.movementOf(walker)
	seconds := 1 / float64(w.TickRate)
	state := moveStateOf(transform, walker)

	k.surround(&q, move, &state, seconds, tick)
	push, crushed := k.carry(&q, move, &state)
	step.Crushed = crushed
	k.ignoreOverlapped(move, &state)
	result := moveBy(move, &state, input, parts, seconds, &k.near)
	step.Jumped = result.Jumped
	step.LandSpeed = result.LandSpeed

	hull := move.Hull(state.Crouched)
	origin, roomy := k.roundClear(state.Origin, hull, move.Layers)
	if footing := k.Footing.Get(e); footing != nil {
		footing.Tick = tick
		footing.Push = push
		if roomy {
			footing.RoomyOrigin = origin
		}
	}
	transform.Origin = origin
	transform.Velocity = state.Velocity
	transform.Angles = input.Aim
	storeMoveState(&state, walker)
	hitbox.Shape = physics.AlignedBox(hull.Min, hull.Max)
	eye.Offset.Z = approachEyeHeight(eye.Offset.Z-result.StepUp, move.EyeHeight(state.Crouched), seconds)

	if result.Bump.Body != 0 {
		k.Bumps.Raise(Bump{e, tick, result.Bump})
	}
	if w.Level.Map != nil {
		touchVolumes(w, hull.Translate(transform.Origin), transform, walker, &step)
	}
	w.Changes.Note(e)
	return step, true
}

// Part is an input that held for a share of a tick.
type Part struct {
	physics.MoveInput
	Share float64
}

func moveBy(move *physics.MoveConfig, state *physics.MoveState, whole physics.MoveInput, parts []Part, seconds float64,
	solids physics.Tracer) (sum physics.MoveResult) {
	if len(parts) == 0 {
		return move.Move(state, whole, seconds, solids)
	}
	for _, part := range parts {
		result := move.MovePart(state, part.MoveInput, float64(seconds*part.Share), solids)
		sum.Jumped = sum.Jumped || result.Jumped
		sum.LandSpeed = max(sum.LandSpeed, result.LandSpeed)
		sum.StepUp += result.StepUp
		sum.Bump = cmp.Or(sum.Bump, result.Bump)
	}
	return sum
}

// roundClear rounds a walker's origin without putting it in a wall. Most walkers have room around them, and noting
// that spares the server a second look when it rounds again to publish.
func (k *Walkers) roundClear(origin physics.Vec3, hull physics.Box, layers physics.Layers) (rounded physics.Vec3, roomy bool) {
	const roomUnits = world.PublishedStep/2 + components.OriginStep
	if k.near.Trace(physics.Sweep{From: origin, To: origin, Box: hull.Grow(roomUnits), Layers: layers}).StartSolid {
		return physics.Snap(origin, components.OriginStep, hull, layers, &k.near), false
	}
	return physics.Snap(origin, components.OriginStep, hull, 0, (*physics.World)(nil)), true
}

func approachEyeHeight(height, target, seconds float64) float64 {
	off := min(max(height-target, -maxEyeLagUnits), maxEyeLagUnits)
	closed := float64((eyeUnitsPerSecond + float64(eyeSharePerSecond*math.Abs(off))) * seconds)
	return target + math.Copysign(max(math.Abs(off)-closed, 0), off)
}
