package space

import (
	"fmt"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// MountKind says how an entity hangs on its parent.
type MountKind uint8

const (
	// Yawed is components.Attached: the offset turns with the parent's yaw, and the velocity is the parent's.
	Yawed MountKind = iota
	// Ridden is standing on a mover: the offset turns with its whole rotation, and the velocity is the rider's own.
	Ridden
	// Jointed is components.OnJoint: the offset and the angles are those of a joint, and the velocity is the parent's.
	Jointed
	// Turned is components.Attached with Turns: the offset and the angles are relative to the parent's whole rotation.
	Turned
)

// Mount hangs an entity on a parent. The zero Mount leaves it where it is.
type Mount struct {
	Parent components.ID
	Kind   MountKind
	Joint  uint16
	Offset physics.Vec3
}

// NewMount is the one place that says how a child hangs on a parent, given the child's Attached and OnJoint, either of
// which may be nil. A child that is not attached to that parent rides it.
func NewMount(parent components.ID, offset physics.Vec3, attached *components.Attached, joint *components.OnJoint) Mount {
	mount := Mount{Parent: parent, Offset: offset}
	switch {
	case parent != 0 && (attached == nil || attached.Parent != parent):
		mount.Kind = Ridden
	case parent != 0 && joint != nil:
		mount.Kind = Jointed
		mount.Joint = joint.Joint
	case attached != nil && attached.Turns:
		mount.Kind = Turned
	}
	return mount
}

var errLongChain = fmt.Errorf("a chain of attachments is a loop or is over %d long, so its end is left where it is: shorten it",
	world.MaxParents)

// MountOf returns what an entity is attached to now. One whose parent has gone hangs on nothing.
func (s *Space) MountOf(e Entity) Mount {
	w := s.World
	attached := w.Attached.Get(e)
	if attached == nil {
		return Mount{}
	}
	links := 0
	for above := s.ParentOf(e); !above.IsZero() && links <= world.MaxParents; above = s.ParentOf(above) {
		links++
	}
	// A client's entities may be of different ticks, so a long chain there is no mistake of the game's.
	if links > world.MaxParents && !w.Replica {
		w.Fault("chain", errLongChain)
	}
	if links == 0 || links > world.MaxParents {
		return Mount{}
	}
	return NewMount(attached.Parent, attached.Offset, attached, w.OnJoint.Get(e))
}

// ParentOf returns the entity that another is attached to, or zero.
func (s *Space) ParentOf(e Entity) Entity {
	w := s.World
	attached := w.Attached.Get(e)
	if attached == nil || OnPath(w.Trajectory.Get(e)) {
		return Entity{}
	}
	if parent, current := w.Current(attached.Parent); current && w.Transform.Has(parent) {
		return parent
	}
	return Entity{}
}

// Carries reports whether an entity is attached to a carrier, itself or through others.
func (s *Space) Carries(carrier, e Entity) bool {
	for range world.MaxParents {
		e = s.ParentOf(e)
		if e.IsZero() || e == carrier {
			return !e.IsZero()
		}
	}
	return false
}

// TurnsChild reports whether the child's angles in the world come from its parent.
func (m *Mount) TurnsChild() bool { return m.Kind == Turned || m.Kind == Jointed }

// Hang puts a pose on its parent's. It leaves one that hangs on a joint as it is, as that takes the parent's animation.
func (m *Mount) Hang(pose, parent *components.Pose) {
	switch m.Kind {
	case Yawed:
		pose.Origin = parent.Origin.Add(m.Offset.RotateZ(parent.Angles.Yaw))
		pose.Velocity = parent.Velocity
	case Turned:
		pose.Origin = parent.Origin.Add(turn(m.Offset, parent.Angles))
		pose.Velocity = parent.Velocity
		pose.Angles = parent.Angles.Quat().Mul(pose.Angles.Quat()).Angles()
	case Ridden:
		pose.Origin = parent.Origin.Add(turn(m.Offset, parent.Angles))
	}
}

// hangOnJoint puts a pose on its parent's joint, or on the parent itself if that has no such joint.
func (m Mount) hangOnJoint(w *world.World, pose, parent *components.Pose, animation *components.Animation, at netsync.Time) {
	var figure model.Figure
	if dress(w, &figure, animation, at, parent) {
		if origin, angles, found := figure.Joint(m.Joint); found {
			pose.Origin = origin.Add(turn(m.Offset, angles))
			pose.Angles = angles
			pose.Velocity = parent.Velocity
			return
		}
	}
	m.Kind = Yawed
	m.Hang(pose, parent)
}

// Riding returns the mount that keeps a point where it is on a mover.
func Riding(id components.ID, mover *components.Pose, point physics.Vec3) Mount {
	offset := point.Sub(mover.Origin)
	if mover.Angles != (physics.Angles{}) {
		forward, right, up := mover.Angles.Axes()
		offset = physics.Vec3{X: offset.Dot(forward), Y: 0 - offset.Dot(right), Z: offset.Dot(up)}
	}
	return Mount{Parent: id, Kind: Ridden, Offset: offset}
}

// Carried returns where a point that rides a mover goes as the mover goes from one pose to another.
func Carried(point physics.Vec3, from, to *components.Pose) physics.Vec3 {
	if from.Angles == to.Angles { // whole steps of the grid stay whole
		return point.Add(to.Origin.Sub(from.Origin))
	}
	var pose components.Pose
	mount := Riding(0, from, point)
	mount.Hang(&pose, to)
	return pose.Origin
}
