package physics

import (
	"errors"
	"fmt"
	"math"
)

// Limits on a [Body].
const (
	MinBodyMass, MaxBodyMass = 0.01, 1e6
	MinBodySize, MaxBodySize = 1, 4096 // across, in any direction
	// A body is slowed to MaxBodySpeed, and to MaxBodySpin degrees a second; a sphere may spin eight times as fast.
	MaxBodySpeed, MaxBodySpin = 16000, 1800
)

// maxFrictionOrDrag bounds a body's Friction and its Drag.
const maxFrictionOrDrag = 10

// Body is a rigid sphere, capsule or oriented box of even density, which a [Solver] moves. Its fields are all that one
// step hands to the next, so a step from a copy of them gives the same bits.
type Body struct {
	Shape Shape
	Mass  float64
	// Friction is the tangent of the steepest slope that it rests on. Two bodies use the geometric mean of theirs.
	Friction float64
	// Bounce, from 0 to 1, is the share of its speed that it keeps in an impact. Two bodies use the higher.
	Bounce float64
	// Drag takes this many times its speed and its spin each second.
	Drag float64

	Origin   Vec3
	Rotation Quat
	// Velocity is that of the middle of its shape. Spin is in degrees a second, as [QuatAbout] reads a turn.
	Velocity, Spin Vec3

	// RestSeconds is how long it has been almost still. When that reaches half a second for all the bodies that touch,
	// they fall Asleep, and cost nothing until something touches them or gives them a velocity.
	RestSeconds float64
	Asleep      bool
}

// Check says what keeps a body from being stepped, or returns nil.
func (b *Body) Check() error {
	size := b.Shape.B.Sub(b.Shape.A)
	least := min(size.X, size.Y, size.Z)
	most := max(size.X, size.Y, size.Z)
	switch b.Shape.Kind {
	case ShapeOrientedBox:
	case ShapeSphere, ShapeCapsule:
		least = float64(2 * b.Shape.Radius)
		most = least + b.Shape.A.Dist(b.Shape.otherEnd())
	default:
		return errors.New("a body's shape must be a Sphere, a Capsule or an OrientedBox")
	}

	switch q := b.Rotation; {
	case !(least >= MinBodySize && most <= MaxBodySize):
		return fmt.Errorf("a body must be from %d to %d units across, not from %v to %v", MinBodySize, MaxBodySize, least, most)
	case !(b.Mass >= MinBodyMass && b.Mass <= MaxBodyMass):
		return fmt.Errorf("a body's mass must be from %v to %v, not %v", MinBodyMass, MaxBodyMass, b.Mass)
	case !(b.Friction >= 0 && b.Friction <= maxFrictionOrDrag), !(b.Drag >= 0 && b.Drag <= maxFrictionOrDrag):
		return fmt.Errorf("a body's friction and drag must be from 0 to %d, not %v and %v", maxFrictionOrDrag, b.Friction, b.Drag)
	case !(b.Bounce >= 0 && b.Bounce <= 1):
		return fmt.Errorf("a body's bounce must be from 0 to 1, not %v", b.Bounce)
	case !finite(b.Origin.Dot(b.Origin) + q.vector().Dot(q.vector()) + q.W):
		return fmt.Errorf("a body's origin and rotation must be finite numbers, not %v and %v", b.Origin, q)
	case !finite(b.Velocity.Dot(b.Velocity) + b.Spin.Dot(b.Spin) + b.RestSeconds):
		return fmt.Errorf("a body's velocity, spin and rest must be finite numbers, not %v, %v and %v", b.Velocity, b.Spin, b.RestSeconds)
	}
	return nil
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// Center returns where the body's mass is centred.
func (b *Body) Center() Vec3 { return b.Origin.Add(b.Rotation.Rotate(b.Shape.middle())) }

// VelocityAt returns the velocity of a point of the body.
func (b *Body) VelocityAt(point Vec3) Vec3 {
	return b.Velocity.Add(b.Spin.Scale(radiansPerDegree).Cross(point.Sub(b.Center())))
}

// Push gives the body an impulse, which is a mass times a velocity, at a point.
func (b *Body) Push(impulse, point Vec3) {
	twist := b.inverseInertia(b.Rotation.frame()).times(point.Sub(b.Center()).Cross(impulse))
	b.Velocity = b.Velocity.AddScaled(impulse, 1/b.Mass)
	b.Spin = b.Spin.AddScaled(twist, degreesPerRadian)
}

func (s Shape) middle() Vec3 { return s.A.Add(s.otherEnd()).Scale(0.5) }

func (q Quat) frame() frame {
	x, y := q.Rotate(Vec3{X: 1}), q.Rotate(Vec3{Y: 1})
	return frame{x, y, x.Cross(y)}
}

// tensor is a symmetric matrix, by its rows.
type tensor struct{ x, y, z Vec3 }

func (t tensor) times(v Vec3) Vec3 { return Vec3{t.x.Dot(v), t.y.Dot(v), t.z.Dot(v)} }

// plus adds a scale along a unit axis.
func (t tensor) plus(axis Vec3, scale float64) tensor {
	v := axis.Scale(scale)
	return tensor{t.x.AddScaled(v, axis.X), t.y.AddScaled(v, axis.Y), t.z.AddScaled(v, axis.Z)}
}

// inverse returns the inverse matrix, by cofactors.
func (t tensor) inverse() tensor {
	x, y, z := t.y.Cross(t.z), t.z.Cross(t.x), t.x.Cross(t.y)
	scale := 1 / t.x.Dot(x)
	return tensor{x.Scale(scale), y.Scale(scale), z.Scale(scale)}
}

func (b *Body) inverseInertia(axes frame) tensor {
	s := &b.Shape
	size := s.otherEnd().Sub(s.A)
	if s.Kind == ShapeOrientedBox {
		xx := float64(size.X * size.X)
		yy := float64(size.Y * size.Y)
		zz := float64(size.Z * size.Z)
		scale := 12 / b.Mass
		return tensor{}.plus(axes.x, scale/(yy+zz)).plus(axes.y, scale/(xx+zz)).plus(axes.z, scale/(xx+yy))
	}

	// A capsule is a cylinder and the two halves of a ball, and a sphere is one with no cylinder.
	length := size.Len()
	rr := float64(s.Radius * s.Radius)
	cylinder := float64(b.Mass*length) / (length + float64(s.Radius*4/3))
	ball := b.Mass - cylinder
	ll := float64(length * length)
	// The moments of inertia about the capsule's axis, and about any line across it.
	along := float64(rr * (float64(cylinder*0.5) + float64(ball*0.4)))
	cylinderAcross := float64(cylinder * (float64(rr*0.25) + ll/12))
	ballAcross := float64(ball * (float64(rr*0.4) + float64(ll*0.25) + float64(length*s.Radius*0.375)))
	across := cylinderAcross + ballAcross

	even := tensor{Vec3{X: 1 / across}, Vec3{Y: 1 / across}, Vec3{Z: 1 / across}}
	return even.plus(axes.toWorld(size.Normalize()), 1/along-1/across)
}

// Obstacle is a solid that bodies meet but cannot move, such as a door or a walker.
type Obstacle struct {
	// Brushes, if not nil, stands in for Shape.
	Shape   Shape
	Brushes *World
	// It starts a step at Origin and Rotation. Velocity is that of Origin, and Spin is about there.
	Origin         Vec3
	Rotation       Quat
	Velocity, Spin Vec3
	// Rides, if not zero, is one more than the index of a body that passes through the obstacle, as a car passes
	// through its own passenger.
	Rides int
	// Restless keeps the bodies that touch it from falling asleep, as it may leave at any time.
	Restless bool
}
