package space

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// Placing is what puts an entity elsewhere than its own pose says: a path at a time, or else a mount.
type Placing struct {
	Path  *components.Trajectory
	At    netsync.Time
	Route Route
	Mount Mount
}

// Moment is one instant as someone sees it: the present, a client's picture or a rewind. It knows which state of a
// parent belongs to that instant.
type Moment interface {
	// PoseOf returns the world pose of a parent at some depth. It is false if the moment does not hold the entity.
	PoseOf(id components.ID, depth int) (components.Pose, bool)
	// AnimationOf returns a parent's animation, which is zero if it has none, and its time.
	AnimationOf(id components.ID) (components.Animation, netsync.Time)
}

// maxDepth allows a whole chain of attachments on a rider, whose mover ends another.
const maxDepth = 2*world.MaxParents + 1

// Place turns an entity's own pose into its world pose, through its path or its parents. Drawing, rewinds, walking,
// relevancy and publishing all call it. If the moment lacks a parent it is false, and leaves the pose as it was.
func Place[M Moment](w *world.World, moment M, pose *components.Pose, by Placing, depth int) bool {
	if OnPath(by.Path) {
		pose.Origin, pose.Velocity = Along(w, by.Path, by.At)
		if len(by.Route.Legs) > 0 {
			by.Route.follow(pose, routeSeconds(w, by.Path, by.At))
		}
		return true
	}
	if by.Mount.Parent == 0 {
		return true
	}
	if depth >= maxDepth {
		return false
	}

	parent, held := moment.PoseOf(by.Mount.Parent, depth+1)
	if !held {
		return false
	}
	if by.Mount.Kind == Jointed {
		animation, at := moment.AnimationOf(by.Mount.Parent)
		by.Mount.hangOnJoint(w, pose, &parent, &animation, at)
	} else {
		by.Mount.Hang(pose, &parent)
	}
	return true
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
	w.Published.Round(&published)
	pose.Origin = published.Origin
	pose.Velocity = published.Velocity
	pose.Angles = published.Angles
}
