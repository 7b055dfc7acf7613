package space

import (
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// Present is the Moment of the components as they are, with every path at one time.
type Present struct {
	Space *Space
	At    netsync.Time
}

// PoseOf implements Moment.
func (p Present) PoseOf(id components.ID, depth int) (components.Pose, bool) {
	e, _ := p.Space.World.Entity(id)
	return PoseIn(p.Space, p, e, p.At, depth)
}

// AnimationOf implements Moment.
func (p Present) AnimationOf(id components.ID) (components.Animation, netsync.Time) {
	w := p.Space.World
	if e, alive := w.Entity(id); alive && w.Animation.Has(e) {
		return *w.Animation.Get(e), p.At
	}
	return components.Animation{}, p.At
}

// PoseAt returns where an entity's components put it, with every path at a time.
func (s *Space) PoseAt(e Entity, at netsync.Time) (components.Pose, bool) {
	return PoseIn(s, Present{s, at}, e, at, 0)
}

// PoseIn places an entity as its components are now, on its path at a time or on its parent in a moment.
func PoseIn[M Moment](s *Space, moment M, e Entity, at netsync.Time, depth int) (components.Pose, bool) {
	return poseIn(s, moment, e, at, depth, false)
}

// poseIn first rounds the entity's own pose as it is published, if told to.
func poseIn[M Moment](s *Space, moment M, e Entity, at netsync.Time, depth int, round bool) (components.Pose, bool) {
	w := s.World
	if !w.Alive(e) {
		return components.Pose{}, false
	}
	transform := w.Transform.Get(e)
	if transform == nil {
		return components.Pose{}, false
	}
	pose := OwnPose(transform, w.Hitbox.Get(e))
	path := w.Trajectory.Get(e)
	placedByOthers := path != nil || w.Attached.Has(e)
	round = round || placedByOthers && w.Mover.Has(e) // only movement makes use of a mover's place
	if round && (!OnPath(path) || pose.Angles != physics.Angles{}) {
		RoundAsPublished(w, &pose)
	}
	if !placedByOthers {
		return pose, true
	}
	by := Placing{Path: path, At: at, Mount: s.MountOf(e)}
	if path != nil {
		by.Route = s.RouteOf(e)
	}
	placed := Place(w, moment, &pose, by, depth)
	return pose, placed
}

// Layers returns those of a living entity's hitbox, in the present.
func (s *Space) Layers(e Entity) physics.Layers {
	if hitbox := s.World.Hitbox.Get(e); hitbox != nil {
		return hitbox.Layers
	}
	return 0
}

// Component copies a living entity's replicated component as it is now, and reports whether the entity has one.
func (s *Space) Component(e Entity, component int, into unsafe.Pointer) bool {
	now := s.World.Pointer(e, component)
	if now == nil {
		return false
	}
	size := s.World.Def.Schema.Types[component].Bytes
	copy(unsafe.Slice((*byte)(into), size), unsafe.Slice((*byte)(now), size))
	return true
}

// Follow writes the place that an entity's path or parent gives it at a tick into its Transform.
func (s *Space) Follow(e Entity, tick int64) {
	w := s.World
	transform := w.Transform.Get(e)
	if transform == nil || !OnPath(w.Trajectory.Get(e)) && !w.Attached.Has(e) {
		return
	}
	pose, _ := s.PoseAt(e, netsync.AtTick(tick))
	transform.Origin = pose.Origin
	transform.Velocity = pose.Velocity
	if s.Routed(e) {
		transform.Angles = pose.Angles
	}
}
