// Package history is the storage of components.History: poses in the steps that the wire carries, which take two
// fifths of the room of floats.
package history

import (
	"math"

	"github.com/hindsight/hindsight/physics"
)

// Ticks is how many the ring holds: a second at the highest tick rate, and the samples on either side.
const Ticks = 132

// The steps of components.Published and components.Hitbox in one unit.
const (
	originSteps   = 8
	velocitySteps = 0.25
	angleSteps    = 2048.0 / 360
	shapeSteps    = 16
)

// Pose is what the ring holds of one tick.
type Pose struct {
	Origin, Velocity physics.Vec3
	Angles           physics.Angles
	Shape            physics.Shape
	Parent           uint32
	Life, Teleports  uint8
}

// Ring holds a pose for each recent tick.
type Ring struct {
	// It covers the ticks from first to newest, which are zero while it is empty.
	first, newest int64
	// edits counts the writes that were not to the newest tick.
	edits   uint32
	entries [Ticks]entry
}

type entry struct {
	origin, a, b     [3]int32
	radius           int32
	parent           uint32
	velocity, angles [3]int16
	kind             physics.ShapeKind
	life, teleports  uint8
	state            state
}

type state uint8

const (
	unwritten state = iota
	held
	tooFast // its velocity does not fit
)

func pack[T int16 | int32](v physics.Vec3, steps float64) [3]T {
	return [3]T{T(round(v.X, steps)), T(round(v.Y, steps)), T(round(v.Z, steps))}
}

func round(value, steps float64) int64 { return int64(math.RoundToEven(value * steps)) }

func unpack[T int16 | int32](v [3]T, steps float64) physics.Vec3 {
	return physics.Vec3{X: float64(v[0]) / steps, Y: float64(v[1]) / steps, Z: float64(v[2]) / steps}
}

func (r *Ring) covers(tick int64) bool { return tick >= r.first && tick <= r.newest && tick > 0 }

// Store records a tick. One that is older than the ring reaches is dropped.
func (r *Ring) Store(tick int64, pose *Pose) {
	switch {
	case tick <= 0 || tick < r.first:
		return
	case r.newest == 0:
		r.first = tick
		r.newest = tick
	case tick < r.newest:
		r.edits++
	default:
		for skipped := max(r.newest+1, tick-Ticks); skipped < tick; skipped++ {
			r.entries[skipped%Ticks].state = unwritten
		}
		r.first = max(r.first, tick-Ticks+1)
		r.newest = tick
	}

	e := &r.entries[tick%Ticks]
	e.origin = pack[int32](pose.Origin, originSteps)
	e.velocity = pack[int16](pose.Velocity, velocitySteps)
	e.angles = pack[int16](physics.Vec3{X: pose.Angles.Pitch, Y: pose.Angles.Yaw, Z: pose.Angles.Roll}, angleSteps)
	e.a, e.b = pack[int32](pose.Shape.A, shapeSteps), pack[int32](pose.Shape.B, shapeSteps)
	e.kind = pose.Shape.Kind
	e.radius = int32(round(pose.Shape.Radius, shapeSteps))
	e.parent = pose.Parent
	e.life = pose.Life
	e.teleports = pose.Teleports

	const mostSpeed = math.MaxInt16 / velocitySteps
	e.state = held
	if pose.Velocity.Dot(pose.Velocity) > mostSpeed*mostSpeed {
		e.state = tooFast
	}
}

// At reads a tick, and reports whether the ring holds it.
func (r *Ring) At(tick int64, pose *Pose) bool {
	if !r.covers(tick) {
		return false
	}
	e := &r.entries[tick%Ticks]
	angles := unpack(e.angles, angleSteps)
	pose.Origin, pose.Velocity = unpack(e.origin, originSteps), unpack(e.velocity, velocitySteps)
	pose.Angles = physics.Angles{Pitch: angles.X, Yaw: angles.Y, Roll: angles.Z}
	pose.Shape = physics.Shape{Kind: e.kind, A: unpack(e.a, shapeSteps), B: unpack(e.b, shapeSteps), Radius: float64(e.radius) / shapeSteps}
	pose.Parent = e.parent
	pose.Life = e.life
	pose.Teleports = e.teleports
	return e.state == held
}

// Lacks reports whether a tick was never stored. A tick that is older than the ring reaches does not count.
func (r *Ring) Lacks(tick int64) bool {
	return tick > r.newest || r.covers(tick) && r.entries[tick%Ticks].state == unwritten
}

// Digest tells two rings apart, and one ring before and after an edit, up to a tick.
func (r *Ring) Digest(tick int64) Digest { return Digest{r.edits, r.entries[tick%Ticks].origin} }

// Digest is comparable.
type Digest struct {
	edits  uint32
	origin [3]int32
}

// Stride returns the pose of one tick and the origin of a later one. It is false unless the ring holds both, with no
// parent and one shape.
func (r *Ring) Stride(fromTick, toTick int64) (from Pose, to physics.Vec3, plain bool) {
	if !r.covers(toTick) || !r.At(fromTick, &from) {
		return from, to, false
	}
	a, b := &r.entries[fromTick%Ticks], &r.entries[toTick%Ticks]
	sameShape := a.kind == b.kind && a.a == b.a && a.b == b.b && a.radius == b.radius
	return from, unpack(b.origin, originSteps), b.state == held && a.parent == 0 && b.parent == 0 && sameShape
}
