package physics

import (
	"cmp"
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

// Body is a rigid solid, which a [Solver] moves. Its fields are all that one step hands to the next, so a step from a
// copy of them gives the same bits.
type Body struct {
	// Shape is a sphere, a capsule or an oriented box. Compound, if not nil, stands in for it.
	Shape    Shape
	Compound *Compound
	Mass     float64
	// CenterOffset moves the centre of mass, along the body's own axes, from where an even density has it. The inertia
	// stays as it was.
	CenterOffset Vec3
	// Friction, from 0 to 10, is the tangent of the steepest slope that it rests on. At zero it slides as on ice. Two
	// bodies use the geometric mean of theirs.
	Friction float64
	// Bounce, from 0 to 1, is the share of its speed that it keeps in an impact. Two bodies use the higher.
	Bounce float64
	// Drag, from 0 to 10, takes this many times its speed and its spin each second. Nothing else slows a ball that rolls
	// alone.
	Drag float64

	// Vehicle, if not nil, gives it wheels, which Controls work.
	Vehicle  *Vehicle
	Controls Controls

	Origin   Vec3
	Rotation Quat
	// Velocity is that of its centre of mass. Spin is in degrees a second, as [QuatAbout] reads a turn.
	Velocity, Spin Vec3

	// RestSeconds is how long it has been almost still. When that reaches half a second for all the bodies that touch,
	// they fall Asleep, and cost nothing until something touches them or gives them a velocity.
	RestSeconds float64
	Asleep      bool
}

// checkSolid says what keeps a shape from being a body, or a part of one.
func (s *Shape) checkSolid() error {
	size := s.B.Sub(s.A)
	least := min(size.X, size.Y, size.Z)
	most := max(size.X, size.Y, size.Z)
	switch s.Kind {
	case ShapeOrientedBox:
	case ShapeSphere, ShapeCapsule:
		least = float64(2 * s.Radius)
		most = least + s.A.Dist(s.otherEnd())
	default:
		return errors.New("a body's shape must be a Sphere, a Capsule or an OrientedBox")
	}
	return checkAcross(least, most)
}

func checkAcross(least, most float64) error {
	if !(least >= MinBodySize && most <= MaxBodySize) {
		return fmt.Errorf("a body must be from %d to %d units across, not from %v to %v", MinBodySize, MaxBodySize, least, most)
	}
	return nil
}

// Check says what keeps a body from being stepped, or returns nil.
func (b *Body) Check() error {
	if b.Compound == nil {
		if err := b.Shape.checkSolid(); err != nil {
			return err
		}
	}
	if b.Vehicle != nil {
		if err := cmp.Or(b.Vehicle.Check(), b.Controls.check()); err != nil {
			return err
		}
	}

	switch q := b.Rotation; {
	case b.Compound != nil && len(b.Compound.parts) == 0:
		return errors.New("a body's Compound must come from NewCompound")
	case !(b.CenterOffset.Dot(b.CenterOffset) <= MaxBodySize*MaxBodySize):
		return fmt.Errorf("a body's centre of mass can be moved by at most %d units, not by %v", MaxBodySize, b.CenterOffset)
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
func (b *Body) Center() Vec3 { return b.Origin.Add(b.Rotation.Rotate(b.ownCenter())) }

// ownCenter returns the centre of mass in the body's own axes.
func (b *Body) ownCenter() Vec3 {
	if b.Compound != nil {
		return b.Compound.center.Add(b.CenterOffset)
	}
	return b.Shape.middle().Add(b.CenterOffset)
}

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

// Obstacle is a solid that bodies meet but cannot move, such as a door or a walker.
type Obstacle struct {
	// Brushes or Compound, if not nil, stands in for Shape. With none of the three, it can still hold a joint.
	Shape    Shape
	Brushes  *World
	Compound *Compound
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
