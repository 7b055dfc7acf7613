package sim

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/components"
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

// MakeWalker gives an entity what Walk needs.
func (w *World) MakeWalker(e Entity) {
	move := &w.Def.Move
	w.Transform.Ensure(e)
	w.Walker.Ensure(e)
	w.Eye.Ensure(e).Offset = physics.Vec3{Z: move.StandingEye}
	*w.Hitbox.Ensure(e) = components.Hitbox{
		Shape: physics.AlignedBox(move.Standing.Min, move.Standing.Max), Layers: physics.LayerBody | physics.LayerTarget,
	}
}

// movementOf returns the game's movement less what a walker passes through. It is valid until the next call.
func (w *World) movementOf(walker *components.Walker) *physics.MoveConfig {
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

// surroundings gathers what a walker can meet in some seconds. A body that it already overlaps is left out, so
// that two who share a spot can walk apart.
func (w *World) surroundings(e Entity, move *physics.MoveConfig, state *physics.MoveState, seconds float64, tick int64) *solids {
	reach := move.Standing.Translate(state.Origin).Grow(float64(state.Velocity.Len()*seconds) + moveMarginUnits)
	near := w.gather(reach, move.Layers, tick, e)
	inside := move.Hull(state.Crouched).Translate(state.Origin)
	near.near = slices.DeleteFunc(near.near, func(s solid) bool { return !s.mover && s.bounds.Overlaps(inside) })
	return near
}

// Walk moves an entity by one tick of input, among the movers as they are at w.Tick.
func (w *World) Walk(e Entity, input physics.MoveInput) (step Step) {
	transform, walker, hitbox, eye := w.Transform.Get(e), w.Walker.Get(e), w.Hitbox.Get(e), w.Eye.Get(e)
	if transform == nil || walker == nil || hitbox == nil || eye == nil {
		if w.Client != nil { // only a dishonest server sends such a thing
			return step
		}
		panic("Walk needs a walker: make the entity with SpawnWalker")
	}
	if w.Steer != nil {
		input = w.Steer(input)
	}
	move, seconds := w.movementOf(walker), 1/float64(w.TickRate)
	state := moveStateOf(transform, walker)
	near := w.surroundings(e, move, &state, seconds, w.Tick)
	step.Crushed = w.carry(near, move, &state)
	result := move.Move(&state, input, seconds, near)
	hull := move.Hull(state.Crouched)
	step.Jumped, step.LandSpeed = result.Jumped, result.LandSpeed

	transform.Origin = w.settle(e, state.Origin, hull, move.Layers, near)
	transform.Velocity, transform.Angles = state.Velocity, input.Aim
	walker.OnGround, walker.Ground, walker.Crouched = state.OnGround, components.ID(state.Ground), state.Crouched
	walker.JumpHeld, walker.WaterLevel, walker.SlipSeconds = state.JumpHeld, state.WaterLevel, state.SlipSeconds
	if !state.OnGround {
		walker.Ground = 0
	}
	hitbox.Shape = physics.AlignedBox(hull.Min, hull.Max)
	eye.Offset.Z = approachEyeHeight(eye.Offset.Z-result.StepUp, move.EyeHeight(state.Crouched), seconds)
	if w.Level.Map != nil {
		w.touchVolumes(hull.Translate(transform.Origin), transform, walker, &step)
	}
	return step
}

// PublishedStep is the precision of a published origin.
const PublishedStep = 0.125

// settle rounds a walker's origin without putting it in a wall. Most have room around them, and a server notes that,
// which spares it a second look when it rounds again to publish.
func (w *World) settle(e Entity, origin physics.Vec3, hull physics.Box, layers physics.Layers, near *solids) physics.Vec3 {
	const roomUnits = PublishedStep/2 + components.OriginStep
	if near.Trace(physics.Sweep{From: origin, To: origin, Box: hull.Grow(roomUnits), Layers: layers}).StartSolid {
		return physics.Snap(origin, components.OriginStep, hull, layers, near)
	}
	origin = physics.Snap(origin, components.OriginStep, hull, 0, (*physics.World)(nil))
	if id := w.ID(e); w.Server != nil && id != 0 {
		w.Server.Facts(id).RoomyOrigin = origin
	}
	return origin
}

func approachEyeHeight(height, target, seconds float64) float64 {
	off := min(max(height-target, -maxEyeLagUnits), maxEyeLagUnits)
	closed := float64((eyeUnitsPerSecond + float64(eyeSharePerSecond*math.Abs(off))) * seconds)
	return target + math.Copysign(max(math.Abs(off)-closed, 0), off)
}

// carry moves a walker with each mover that it stands on or that runs into it, as far as the rest of the world
// allows. A mover that still overlaps it then is passed through, and reported.
func (w *World) carry(near *solids, move *physics.MoveConfig, state *physics.MoveState) (crushed bool) {
	hull := move.Hull(state.Crouched)
	for i := range near.near {
		mover := &near.near[i]
		if !mover.mover {
			break
		}
		overlaps := func() bool {
			return mover.bounds.Overlaps(hull.Translate(state.Origin)) &&
				mover.trace(physics.Sweep{From: state.Origin, To: state.Origin, Box: hull, Layers: move.Layers}).StartSolid
		}
		if ridden := state.OnGround && state.Ground == uint32(mover.id); !ridden && !overlaps() {
			continue
		}
		e, _ := w.Entity(mover.id)
		layers := mover.layers
		mover.layers = 0
		to := state.Origin.Add(mover.offset.Sub(w.MoverOrigin(e, w.Tick-1)))
		state.Origin = near.Trace(physics.Sweep{From: state.Origin, To: to, Box: hull, Layers: move.Layers &^ physics.LayerBody}).End
		if overlaps() {
			crushed = true
		} else {
			mover.layers = layers
		}
	}
	return crushed
}

func (w *World) touchVolumes(box physics.Box, transform *components.Transform, walker *components.Walker, step *Step) {
	level := w.Level.Map
	for i := range level.Hurts {
		if hurt := &level.Hurts[i]; hurt.Volume.Touches(box) {
			step.HurtPerSecond = max(step.HurtPerSecond, hurt.PerSecond)
		}
	}
	step.EnteredHurt, walker.InHurt = step.HurtPerSecond > 0 && !walker.InHurt, step.HurtPerSecond > 0
	onPad := false
	for i := range level.Pads {
		if pad := &level.Pads[i]; pad.Volume.Touches(box) {
			transform.Velocity, walker.OnGround, walker.Ground, onPad = pad.Launch(w.Def.Move.Gravity), false, 0, true
		}
	}
	step.Launched, walker.OnPad = onPad && !walker.OnPad, onPad
	for i := range level.Teleporters {
		if gate := &level.Teleporters[i]; gate.Volume.Touches(box) {
			transform.Teleport(gate.Destination)
			transform.Angles = physics.Angles{Yaw: gate.Yaw}
			transform.Velocity = transform.Angles.Forward().Scale(teleportExitSpeed)
			walker.OnGround, walker.Ground, step.Teleported = false, 0, true
			break
		}
	}
}

// Coast returns where an entity would be after some ticks with no input, without changing it. A walker slides,
// climbs and falls; anything else goes straight until its hitbox meets something.
func (w *World) Coast(e Entity, from components.Transform, fromTick, ticks int64) components.Transform {
	seconds, walker := 1/float64(w.TickRate), w.Walker.Get(e)
	if walker == nil {
		sweep := physics.Sweep{From: from.Origin, To: from.Origin.AddScaled(from.Velocity, float64(ticks)*seconds), Layers: w.Def.Move.Layers}
		if hitbox := w.Hitbox.Get(e); hitbox != nil {
			sweep.Box = hitbox.Shape.Bounds(physics.Vec3{}, from.Angles)
		}
		from.Origin = w.gather(sweep.Bounds(), sweep.Layers, fromTick, e).Trace(sweep).End
		return from
	}
	move := w.movementOf(walker)
	state := moveStateOf(&from, walker)
	near := w.surroundings(e, move, &state, float64(ticks)*seconds, fromTick)
	for range ticks {
		move.Coast(&state, seconds, near)
	}
	from.Origin, from.Velocity = state.Origin, state.Velocity
	return from
}

// Follow puts an attached entity where its parent now is.
func (w *World) Follow(e Entity) { w.follow(e, 0) }

func (w *World) follow(e Entity, depth int) {
	attached, transform := w.Attached.Get(e), w.Transform.Get(e)
	if attached == nil || transform == nil || depth > MaxParents {
		return
	}
	if parent, alive := w.Entity(attached.Parent); alive && w.Transform.Has(parent) {
		w.follow(parent, depth+1)
		frame := w.Transform.Get(parent)
		transform.Origin, transform.Velocity = frame.Origin.Add(attached.Offset.RotateZ(frame.Angles.Yaw)), frame.Velocity
	}
}
