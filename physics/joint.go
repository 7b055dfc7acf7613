package physics

import (
	"cmp"
	"fmt"
	"slices"
)

// JointKind says which turns a [Joint] allows. No kind lets its two anchors part.
type JointKind uint8

// The kinds of joint.
const (
	JointNone  JointKind = iota // it holds nothing
	JointBall                   // any turn
	JointHinge                  // turns about its axis
	JointFixed                  // none
)

// Joint holds a body to another solid. The two do not collide until it breaks.
type Joint struct {
	Kind JointKind
	// Body and Other name solids: see [Level].
	Body, Other int
	// Each solid has the joint at an anchor, and turned by a frame, in its own axes. The joint's axis is the X of that
	// frame. [Joint.Place] sets all four.
	Anchor, OtherAnchor Vec3
	Frame, OtherFrame   Quat

	// If MinDegrees is less than MaxDegrees, they limit Body's turn about the axis, anticlockwise as seen from its tip.
	// Both are from -180 to 180.
	MinDegrees, MaxDegrees float64
	// SwingDegrees, if over zero, limits the angle between a ball joint's two axes.
	SwingDegrees float64
	// A motor turns Body about the axis at MotorSpeed degrees a second, with at most MotorTorque: a mass times units
	// squared, over seconds squared. With no speed it is friction.
	MotorSpeed, MotorTorque float64
	// BreakForce, if over zero, is the most that the joint bears: a mass times units a second squared. Torque alone never
	// breaks it.
	BreakForce float64
	Broken     bool
}

// Place puts the joint at a point and along an axis of the world, with its two solids as they lie now. That is then a
// turn of zero. other is nil for the level; for an obstacle, pass a Body with its Origin and Rotation.
func (j *Joint) Place(body, other *Body, at, axis Vec3) {
	if other == nil {
		other = &Body{}
	}
	frame := AnglesOf(axis).Quat()
	within := func(b *Body) (Vec3, Quat) {
		back := b.Rotation.Normalize().Inverse()
		return back.Rotate(at.Sub(b.Origin)), back.Mul(frame)
	}
	j.Anchor, j.Frame = within(body)
	j.OtherAnchor, j.OtherFrame = within(other)
}

// Check says what is wrong with a joint's settings, or returns nil.
func (j *Joint) Check() error {
	inRange := func(value, least, most float64) bool { return value >= least && value <= most }
	length := func(q Quat) float64 { return q.vector().Len() + q.W }
	switch {
	case j.Kind > JointFixed:
		return fmt.Errorf("a joint's kind must be JointBall, JointHinge or JointFixed, not %d", j.Kind)
	case !finite(j.Anchor.Len() + j.OtherAnchor.Len() + length(j.Frame) + length(j.OtherFrame)):
		return fmt.Errorf("a joint's anchors and frames must be finite numbers, not %v, %v, %v and %v", j.Anchor, j.OtherAnchor, j.Frame, j.OtherFrame)
	case !inRange(j.MinDegrees, -180, 180) || !inRange(j.MaxDegrees, j.MinDegrees, 180):
		return fmt.Errorf("a joint's limits must rise, within -180 to 180 degrees, and not be %v and %v", j.MinDegrees, j.MaxDegrees)
	case !inRange(j.SwingDegrees, 0, 180):
		return fmt.Errorf("a joint's swing must be from 0 to 180 degrees, not %v", j.SwingDegrees)
	case !inRange(j.MotorSpeed, -MaxBodySpin, MaxBodySpin):
		return fmt.Errorf("a joint's motor can turn at up to %d degrees a second, not at %v", MaxBodySpin, j.MotorSpeed)
	case !(j.MotorTorque >= 0 && j.BreakForce >= 0 && finite(j.MotorTorque+j.BreakForce)):
		return fmt.Errorf("a joint's torque and breaking force must be finite and not negative, not %v and %v", j.MotorTorque, j.BreakForce)
	}
	return nil
}

func (j *Joint) driven() bool { return j.Kind != JointFixed && j.MotorSpeed != 0 && j.MotorTorque > 0 }

func (s *Solver) solidAt(index int) *solid {
	if index == Level {
		return &s.ground
	}
	return &s.solids[index]
}

// linkJoints lists each body's joints, and wakes the bodies that a motor or a moving obstacle works on.
func (s *Solver) linkJoints() (err error) {
	s.links = s.links[:0]
	for i := range s.Joints {
		j := &s.Joints[i]
		if j.Kind == JointNone || j.Broken {
			continue
		}
		if refusal := s.checkJoint(j); refusal != nil {
			err = cmp.Or(err, refusal)
			continue
		}
		a, b := s.solidAt(j.Body), s.solidAt(j.Other)
		if a.state == refused || b.state == refused {
			continue
		}
		s.links = append(s.links, pairOf(a.index, int32(i)))
		if b.body != nil {
			s.links = append(s.links, pairOf(b.index, int32(i)))
		}
		if j.driven() || b.working() {
			a.state = astir
		}
	}
	slices.Sort(s.links)
	for i, link := range slices.Backward(s.links) {
		d := &s.solids[link>>32]
		d.firstLink = int32(i)
		d.joints++
	}
	return err
}

func (s *Solver) checkJoint(j *Joint) error {
	isBody := j.Body >= 0 && j.Body < len(s.solids) && s.solids[j.Body].obstacle == nil
	if !isBody || j.Other < Level || j.Other >= len(s.solids) || j.Other == j.Body {
		return fmt.Errorf("a joint must hold a body to another solid, not %d to %d among %d solids", j.Body, j.Other, len(s.solids))
	}
	return j.Check()
}

func (s *Solver) linksOf(d *solid) []uint64 { return s.links[d.firstLink:][:d.joints] }

// joined reports whether a joint holds a body to another solid than the level.
func (s *Solver) joined(d, other *solid) bool {
	for _, link := range s.linksOf(d) {
		if j := &s.Joints[int32(link)]; other != &s.ground && (j.Body == int(other.index) || j.Other == int(other.index)) {
			return true
		}
	}
	return false
}

// gatherJoints adds a body's joints to its island, with the bodies at their other ends.
func (s *Solver) gatherJoints(d *solid) {
	is := &s.island
	for _, link := range s.linksOf(d) {
		j := &s.Joints[int32(link)]
		a, b := s.solidAt(j.Body), s.solidAt(j.Other)
		other := a
		if a == d {
			other = b
		}
		if other.state == finished {
			continue
		}
		if other.body != nil {
			is.queue(other)
		}
		is.joints = slices.Grow(is.joints, 1)[:len(is.joints)+1]
		is.joints[len(is.joints)-1].set(j, a, b)
	}
}
