package physics

import "math"

// MoveConfig tunes player movement. Start from [DefaultMoveConfig]. Speeds are
// in units a second.
type MoveConfig struct {
	Gravity   float64
	Speed     float64 // of a run
	JumpSpeed float64

	// Each second adds this many times the wished speed, until the speed along
	// the wished direction reaches it.
	GroundAcceleration, AirAcceleration, WaterAcceleration float64

	// Each second takes this many times the speed. Water's is per level of depth.
	GroundFriction, WaterFriction float64
	StopSpeed                     float64 // the ground brakes anything slower as if it were this fast

	CrouchScale, SwimScale float64 // shares of Speed
	SinkSpeed              float64 // of an idle swimmer

	StepHeight      float64
	WalkableNormalZ float64 // slopes with a lower normal are slid down

	Standing, Crouched       Box     // about the origin
	StandingEye, CrouchedEye float64 // above the origin

	Layers Layers // what blocks the player

	// StickHeight is how far the ground may fall away in one move and still be followed. At zero, a runner takes off
	// from every crest. On terrain, set it to about half of StepHeight.
	StickHeight float64
}

// DefaultMoveConfig returns the feel of a classic arena shooter, strafe jumping included.
func DefaultMoveConfig() MoveConfig {
	return MoveConfig{
		Gravity: 800, Speed: 320, JumpSpeed: 270,
		GroundAcceleration: 10, AirAcceleration: 1, WaterAcceleration: 4,
		GroundFriction: 6, WaterFriction: 1, StopSpeed: 100,
		CrouchScale: 0.25, SwimScale: 0.5, SinkSpeed: 60,
		StepHeight: 18, WalkableNormalZ: 0.7,
		Standing:    Box{Vec3{-15, -15, -24}, Vec3{15, 15, 32}},
		Crouched:    Box{Vec3{-15, -15, -24}, Vec3{15, 15, 16}},
		StandingEye: 26, CrouchedEye: 12,
		Layers: LayerSolid | LayerClip | LayerBody,
	}
}

// MoveInput is what a player asks for. Values beyond -1 to 1 are clamped.
type MoveInput struct {
	Forward, Right float64
	Up             float64 // jumps or swims up if positive, crouches or dives if negative
	Aim            Angles
}

// MoveState is all that one move hands to the next.
type MoveState struct {
	Origin, Velocity   Vec3
	OnGround           bool
	Ground             uint32 // the Hit.Body that is stood on
	Crouched, JumpHeld bool
	WaterLevel         uint8   // 0 is dry; 1, 2 and 3 cover the feet, waist and eyes
	SlipSeconds        float64 // time left without grip on the ground; set it with a knockback
}

// MoveResult is what happened in a move, for sounds and for the camera.
type MoveResult struct {
	Jumped    bool
	LandSpeed float64 // of the fall that ended, or 0
	StepUp    float64 // height gained at once on a stair, or 0
	Bump      Bump
}

// Bump is the first body that a move ran into and did not climb. The zero Bump is none.
type Bump struct {
	Body     uint32 // as in [Hit]
	Normal   Vec3
	Velocity Vec3 // the player's, just before
}

// Hull returns the player's box.
func (c *MoveConfig) Hull(crouched bool) Box {
	if crouched {
		return c.Crouched
	}
	return c.Standing
}

// EyeHeight returns how far above the origin the player's eye is.
func (c *MoveConfig) EyeHeight(crouched bool) float64 {
	if crouched {
		return c.CrouchedEye
	}
	return c.StandingEye
}

// jumpThreshold keeps a resting analogue stick from jumping.
const jumpThreshold = 0.075

// Values of MoveState.WaterLevel.
const (
	waistDeep = 2
	submerged = 3
)

// Move advances s by one command. A player who starts inside something is
// first moved to a free spot nearby; one who is deep inside another body may
// walk out of it.
func (c *MoveConfig) Move(s *MoveState, in MoveInput, seconds float64, t Tracer) MoveResult {
	return c.move(s, in, seconds, t, false)
}

// MovePart is Move for any part of a command: on the ground, many short parts go as far as one long one.
func (c *MoveConfig) MovePart(s *MoveState, in MoveInput, seconds float64, t Tracer) MoveResult {
	return c.move(s, in, seconds, t, true)
}

func (c *MoveConfig) move(s *MoveState, in MoveInput, seconds float64, t Tracer, fine bool) MoveResult {
	if !(seconds > 0) {
		return MoveResult{}
	}

	in.Forward, in.Right, in.Up = clampInput(in.Forward), clampInput(in.Right), clampInput(in.Up)
	s.JumpHeld = s.JumpHeld && in.Up >= jumpThreshold
	s.SlipSeconds = max(s.SlipSeconds-seconds, 0)

	w := walker{MoveConfig: c, MoveState: *s, tracer: t, seconds: seconds, blockers: c.Layers}
	w.setStance(in.Up < 0)
	w.findFooting()

	switch {
	case w.WaterLevel >= waistDeep:
		w.swim(in)
	case !w.OnGround:
		w.fly(in)
	case in.Up >= jumpThreshold && !w.JumpHeld:
		w.Velocity.Z = c.JumpSpeed
		w.JumpHeld = true
		w.result.Jumped = true
		w.standOn(Hit{})
		w.fly(in)
	case fine && w.SlipSeconds == 0:
		w.walkFinely(in)
	default:
		w.walk(in)
	}

	w.finish(s)
	return w.result
}

// Coast advances s with no input and no friction: it slides, climbs steps and
// falls. It is the best guess at where a player has gone whose commands are late.
func (c *MoveConfig) Coast(s *MoveState, seconds float64, t Tracer) {
	if !(seconds > 0) {
		return
	}

	w := walker{MoveConfig: c, MoveState: *s, tracer: t, seconds: seconds, blockers: c.Layers}
	w.findFooting()
	if w.OnGround {
		w.followGround()
	} else {
		w.travel(w.WaterLevel < waistDeep)
	}
	w.finish(s)
}

func clampInput(value float64) float64 {
	if math.Abs(value) > 0 {
		return min(max(value, -1), 1)
	}
	return 0 // also for NaN
}

// walker is one move in progress. It works on a copy of the state, so that the
// caller's does not escape to the heap.
type walker struct {
	*MoveConfig
	MoveState
	tracer   Tracer
	seconds  float64
	blockers Layers
	slope    Vec3 // the normal underfoot, even if too steep to stand on; zero in the air
	result   MoveResult
}

// finish senses the new surroundings and replaces the state that the move began with.
func (w *walker) finish(s *MoveState) {
	if w.Origin != s.Origin {
		sticks := w.StickHeight > 0 && w.OnGround && w.SlipSeconds == 0 && w.WaterLevel < waistDeep
		if !sticks || !w.stickToGround() {
			w.senseGround(w.probeGround())
		}
	}
	w.senseWater()
	if w.OnGround && !s.OnGround {
		w.result.LandSpeed = max(-s.Velocity.Z, 0)
	}
	*s = w.MoveState
}

// wishedSpeed depends on the largest input, so that diagonals are no faster.
// The result is per unit of input.
func (w *walker) wishedSpeed(in MoveInput) float64 {
	inputs := Vec3{in.Forward, in.Right, in.Up}.abs()
	if inputs.Len() == 0 {
		return 0
	}
	return w.Speed * max(inputs.X, inputs.Y, inputs.Z) / inputs.Len()
}

func levelAxes(yaw float64) (forward, right Vec3) {
	sin, cos := sinCos(yaw)
	return Vec3{cos, sin, 0}, Vec3{sin, -cos, 0}
}

func (w *walker) walk(in MoveInput) {
	speed := Vec2{w.Velocity.X, w.Velocity.Y}.Len()
	acceleration := w.GroundAcceleration
	grip := float64(max(speed, w.StopSpeed) * w.GroundFriction)
	if w.SlipSeconds > 0 {
		acceleration = w.AirAcceleration
		grip = 0
	}

	w.brake(speed, grip)
	wish, limit := w.groundWish(in)
	w.accelerate(wish, limit, acceleration)
	w.followGround()
}

func (w *walker) groundWish(in MoveInput) (wish Vec3, limit float64) {
	forward, right := levelAxes(in.Aim.Yaw)

	if w.slope.Z != 1 {
		forward, right = deflect(forward, w.slope).Normalize(), deflect(right, w.slope).Normalize()
	}

	limit = w.Speed * Lerp(1, w.SwimScale, float64(w.WaterLevel)/submerged)
	if w.MoveState.Crouched {
		limit = min(limit, w.Speed*w.CrouchScale)
	}
	return forward.Scale(in.Forward).AddScaled(right, in.Right).Scale(w.wishedSpeed(in)), limit
}

// sharpestTurn is the largest share of the speed that may point into the ground
// and yet be kept. Keeping more would turn a fall that ends just above the floor
// into a bounce.
const sharpestTurn = 0.2

// followGround turns the velocity along the ground, at the same speed, and moves.
func (w *walker) followGround() {
	w.Velocity = w.alongGround(w.Velocity)
	if w.Velocity.X != 0 || w.Velocity.Y != 0 {
		w.travel(false)
	}
}

func (w *walker) alongGround(velocity Vec3) Vec3 {
	along := deflect(velocity, w.slope)
	if speed := velocity.Len(); -velocity.Dot(w.slope) < sharpestTurn*speed {
		along = along.Normalize().Scale(speed)
	}
	return along
}

func (w *walker) fly(in MoveInput) {
	w.brake(w.Velocity.Len(), 0)
	forward, right := levelAxes(in.Aim.Yaw)
	wish := forward.Scale(in.Forward).AddScaled(right, in.Right).Scale(w.wishedSpeed(in))
	w.accelerate(wish, w.Speed, w.AirAcceleration)
	w.Velocity = deflect(w.Velocity, w.slope)
	w.travel(true)
}

// The velocity with which a swimmer vaults onto a bank.
const (
	vaultForwardSpeed = 200
	vaultUpSpeed      = 350
)

func (w *walker) swim(in MoveInput) {
	ahead, _ := levelAxes(in.Aim.Yaw)
	if w.WaterLevel == waistDeep && in.Forward > 0 && w.facesBank(ahead) {
		w.Velocity = ahead.Scale(vaultForwardSpeed).Add(Vec3{Z: vaultUpSpeed})
		w.standOn(Hit{})
		w.travel(true)
		return
	}

	w.brake(w.Velocity.Len(), 0)
	wish := Vec3{Z: -w.SinkSpeed}
	if speed := w.wishedSpeed(in); speed > 0 {
		forward, right, _ := in.Aim.Axes()
		wish = Vec3{Z: in.Up}.AddScaled(forward, in.Forward).AddScaled(right, in.Right).Scale(speed)
	}
	w.accelerate(wish, w.Speed*w.SwimScale, w.WaterAcceleration)

	if w.Velocity.Dot(w.slope) < 0 {
		w.Velocity = deflect(w.Velocity, w.slope)
	}
	w.travel(false)
}

// brake slows the player by the ground's grip and the water's drag.
func (w *walker) brake(speed, grip float64) {
	const restSpeed = 1 // in units a second
	if speed < restSpeed {
		w.Velocity.X, w.Velocity.Y = 0, 0
		return
	}
	if loss := grip + float64(speed*w.WaterFriction*float64(w.WaterLevel)); loss > 0 {
		w.Velocity = w.Velocity.Scale(max(speed-float64(loss*w.seconds), 0) / speed)
	}
}

// accelerate caps only the speed along wish, which is what makes strafe jumping work.
func (w *walker) accelerate(wish Vec3, limit, acceleration float64) {
	dir := wish.Normalize()
	speed := min(wish.Len(), limit)
	if missing := speed - w.Velocity.Dot(dir); missing > 0 {
		w.Velocity = w.Velocity.AddScaled(dir, min(missing, acceleration*speed*w.seconds))
	}
}
