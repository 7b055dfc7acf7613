package prop

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// maxJointForce is the most torque or breaking force that is replicated.
const maxJointForce = 1e9

// AddJoint holds a rigid prop to another entity, or to the level if that is zero, at a point and along an axis.
func (p *Props) AddJoint(e, other world.Entity, joint physics.Joint, at, axis physics.Vec3) error {
	w := p.world
	body, rigid := p.BodyOf(e)
	if !rigid {
		return errors.New("a joint's owner must be a rigid prop")
	}
	var held physics.Body
	if !other.IsZero() {
		pose, placed := p.space.PoseAt(other, netsync.AtTick(w.Tick()))
		if !placed || other == e {
			return errors.New("a joint's other end must be another entity with a Transform, or zero for the level")
		}
		held = physics.Body{Origin: pose.Origin, Rotation: pose.Angles.Quat()}
	}
	joint.Place(&body, &held, at, axis)
	if err := joint.Check(); err != nil {
		return err
	} else if joint.Kind == physics.JointNone {
		return errors.New("a joint needs a Kind")
	} else if joint.Kind == physics.JointHinge && axis.IsZero() {
		return errors.New("a hinge needs an axis")
	} else if max(joint.MotorTorque, joint.BreakForce) > maxJointForce {
		return fmt.Errorf("a prop's joint has a torque and a breaking force of at most %g, not %g and %g", maxJointForce, joint.MotorTorque, joint.BreakForce)
	}

	joints := w.Joints.Ensure(e)
	free := slices.IndexFunc(joints.List[:], func(j components.Joint) bool { return !j.Holds() })
	if free < 0 {
		return fmt.Errorf("a prop owns at most %d joints: let the prop at the other end own this one", components.MaxJoints)
	}
	joints.List[free] = components.Joint{
		Kind: joint.Kind, Other: w.ID(other), Anchor: joint.Anchor, OtherAnchor: joint.OtherAnchor,
		Frame: joint.Frame.Angles(), OtherFrame: joint.OtherFrame.Angles(),
		MinDegrees: joint.MinDegrees, MaxDegrees: joint.MaxDegrees, SwingDegrees: joint.SwingDegrees,
		MotorSpeed: joint.MotorSpeed, MotorTorque: joint.MotorTorque, BreakForce: joint.BreakForce,
	}
	w.Joints.Round(joints)
	wake(w.Prop.Get(e))
	return nil
}

// hasMotor reports whether a prop owns a joint that turns it.
func (p *Props) hasMotor(e world.Entity) bool {
	joints := p.world.Joints.Get(e)
	return joints != nil && slices.ContainsFunc(joints.List[:], func(j components.Joint) bool { return j.Holds() && j.MotorSpeed != 0 })
}

// gatherJoints gives the solver those of this step's bodies.
func (p *Props) gatherJoints(tick int64) {
	p.solver.Joints = p.solver.Joints[:0]
	p.joints = p.joints[:0]
	for body, e := range p.rigid {
		joints := p.world.Joints.Get(e)
		for i := 0; joints != nil && i < len(joints.List); i++ {
			j := &joints.List[i]
			if !j.Holds() {
				continue
			}
			if other, known := p.solidOf(j.Other, tick); known {
				p.joints = append(p.joints, j)
				p.solver.Joints = append(p.solver.Joints, physics.Joint{
					Kind: j.Kind, Body: body, Other: other, Anchor: j.Anchor, OtherAnchor: j.OtherAnchor,
					Frame: j.Frame.Quat(), OtherFrame: j.OtherFrame.Quat(),
					MinDegrees: j.MinDegrees, MaxDegrees: j.MaxDegrees, SwingDegrees: j.SwingDegrees,
					MotorSpeed: j.MotorSpeed, MotorTorque: j.MotorTorque, BreakForce: j.BreakForce,
				})
			}
		}
	}
}

// solidOf returns the solver's name for a joint's other end. One that is no solid becomes an obstacle with no shape.
func (p *Props) solidOf(id components.ID, tick int64) (solid int, known bool) {
	if id == 0 {
		return physics.Level, true
	}
	e, current := p.world.Current(id)
	if !current {
		return 0, false
	}
	if body := p.bodyIndex(e); body != 0 {
		return body - 1, true
	}
	if world.Row(&p.rows, id).obstacleStep != p.steps {
		q := p.space.Ask(world.Entity{}, tick)
		pose, placed := q.AsMet(e)
		if !placed {
			return 0, false
		}
		p.add(e, physics.Obstacle{Restless: true}, &pose, &pose, physics.Vec3{})
	}
	return len(p.bodies) + world.Row(&p.rows, id).obstacle, true
}

func (p *Props) storeJoints() {
	for i, j := range p.joints {
		j.Broken = p.solver.Joints[i].Broken
	}
}

// breakLooseJoints breaks those of a prop whose other end has gone.
func (p *Props) breakLooseJoints(e world.Entity) {
	joints := p.world.Joints.Get(e)
	for i := 0; joints != nil && i < len(joints.List); i++ {
		j := &joints.List[i]
		if _, current := p.world.Current(j.Other); j.Holds() && j.Other != 0 && !current {
			j.Broken = true
		}
	}
}
