// Package space says where things are and what they touch: one function that places an entity in the world, one kind
// of collider, an index of them, and the queries Cast, Overlap and Trace.
package space

import (
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// Entity is Arche's handle.
type Entity = world.Entity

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

// Placing is what puts an entity elsewhere than its own pose says: a path at a time, or else a mount.
type Placing struct {
	Path *components.Trajectory
	At   netsync.Time
	Course
	Mount
}

// Moment is one instant as someone sees it: the present, a client's picture or a rewind. It knows which state of an
// entity belongs to it, and hands that to Place.
type Moment interface {
	// PoseOf returns the world pose of a parent at some depth. It is false if the moment does not hold the entity.
	PoseOf(id components.ID, depth int) (components.Pose, bool)
	// AnimationOf returns a parent's animation, or nil, and its time. It is valid until the next call.
	AnimationOf(id components.ID) (*components.Animation, netsync.Time)
}

// maxDepth allows a whole chain of attachments on a rider, whose mover ends another.
const maxDepth = 2*world.MaxParents + 1

// Place turns an entity's own pose into its world pose, through its path or its parents. Drawing, rewinds, walking,
// interest and publishing all call it. If the moment lacks a parent it is false, and leaves the pose as it was.
func Place(w *world.World, moment Moment, pose *components.Pose, by Placing, depth int) bool {
	if OnPath(by.Path) {
		pose.Origin, pose.Velocity = Along(w, by.Path, by.At)
		if len(by.Legs) > 0 {
			by.follow(pose, RouteSeconds(w, by.Path, by.At))
		}
		return true
	}
	if by.Parent == 0 {
		return true
	}
	if depth >= maxDepth {
		return false
	}
	parent, held := moment.PoseOf(by.Parent, depth+1)
	if held && by.Kind == Jointed {
		by.hangOnJoint(w, moment, pose, &parent)
	} else if held {
		by.Hang(pose, &parent)
	}
	return held
}

// Hang puts a pose on its parent's.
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

// PublishedMount returns the mount of a published pose, given its entity's Attached, which may be nil.
func PublishedMount(parent components.ID, origin physics.Vec3, attached *components.Attached) Mount {
	if parent != 0 && (attached == nil || attached.Parent != parent) {
		return Mount{Parent: parent, Kind: Ridden, Offset: origin}
	}
	return Mount{Parent: parent, Kind: kindOf(attached), Offset: origin}
}

func kindOf(attached *components.Attached) MountKind {
	if attached != nil && attached.Turns {
		return Turned
	}
	return Yawed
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

func turn(v physics.Vec3, by physics.Angles) physics.Vec3 {
	if by == (physics.Angles{}) {
		return v
	}
	forward, right, up := by.Axes()
	return forward.Scale(v.X).AddScaled(right, -v.Y).AddScaled(up, v.Z)
}

// OnPath reports whether a trajectory, which may be nil, decides where its entity is.
func OnPath(t *components.Trajectory) bool { return t != nil && t.Kind != physics.PathInterpolated }

// Along returns the place and velocity of a trajectory at a time.
func Along(w *world.World, t *components.Trajectory, at netsync.Time) (origin, velocity physics.Vec3) {
	seconds := (at - netsync.AtTick(t.StartTick)).Seconds(w.TickRate) + t.LeadSeconds
	path := t.Path()
	return path.At(seconds), path.VelocityAt(seconds)
}

// OwnPose returns a transform and a hitbox, which may be nil, as a pose that is not yet placed.
func OwnPose(t *components.Transform, hitbox *components.Hitbox) components.Pose {
	pose := components.Pose{Origin: t.Origin, Velocity: t.Velocity, Angles: t.Angles, Life: t.Life, Teleports: t.Teleports}
	if hitbox != nil {
		pose.Shape = hitbox.Shape
	}
	return pose
}

// TransformOf returns a pose without its shape.
func TransformOf(p *components.Pose) components.Transform {
	return components.Transform{Origin: p.Origin, Velocity: p.Velocity, Angles: p.Angles, Life: p.Life, Teleports: p.Teleports}
}

// PublishedOf returns a transform as a published pose with no parent, not yet rounded.
func PublishedOf(t *components.Transform) components.Published {
	return components.Published{Velocity: t.Velocity, Origin: t.Origin, Angles: t.Angles, Life: t.Life, Teleports: t.Teleports}
}

// RoundAsPublished moves a pose onto the values that others are sent.
func RoundAsPublished(w *world.World, pose *components.Pose) {
	published := components.Published{Origin: pose.Origin, Velocity: pose.Velocity, Angles: pose.Angles}
	w.Round(world.PublishedIndex, unsafe.Pointer(&published))
	pose.Origin = published.Origin
	pose.Velocity = published.Velocity
	pose.Angles = published.Angles
}
