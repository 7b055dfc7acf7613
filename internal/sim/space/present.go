package space

import (
	"fmt"
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

var errLongChain = fmt.Errorf("a chain of attachments is a loop or is over %d long, so its end is left where it is: shorten it", world.MaxParents)

// present is the Picture of the components as they are, with paths at one time.
type present struct {
	space *Space
	at    netsync.Time
}

// Present returns where an entity is now, whatever picture queries ask about.
func (s *Space) Present(e Entity) (components.Pose, bool) {
	return s.PresentAt(e, netsync.AtTick(s.World.Tick))
}

// PresentAt is Present with every path at another time.
func (s *Space) PresentAt(e Entity, at netsync.Time) (components.Pose, bool) {
	return s.PoseIn(s.At(at), e, at, 0)
}

// At returns the moment of the components as they are, with every path at a time. It is valid until the next call.
func (s *Space) At(at netsync.Time) Moment {
	s.now.at = at
	return &s.now
}

// PoseIn places an entity as its components are now, on its path at a time or on its parent in a moment.
func (s *Space) PoseIn(moment Moment, e Entity, at netsync.Time, depth int) (components.Pose, bool) {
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
	if path == nil && !w.Attached.Has(e) {
		return pose, true
	}
	// Prediction meets a mover as it is published, so the server does too.
	if w.Mover.Has(e) && (!OnPath(path) || pose.Angles != physics.Angles{}) {
		RoundAsPublished(w, &pose)
	}
	by := Placing{Path: path, At: at, Mount: s.MountOf(e)}
	if path != nil {
		by.Course = s.CourseOf(e)
	}
	placed := Place(w, moment, &pose, by, depth)
	return pose, placed
}

// MountOf returns what an entity is attached to now. One whose parent has gone hangs on nothing.
func (s *Space) MountOf(e Entity) Mount {
	attached := s.World.Attached.Get(e)
	if attached == nil {
		return Mount{}
	}
	links := 0
	for above := s.ParentOf(e); !above.IsZero(); above = s.ParentOf(above) {
		links++
		if links > world.MaxParents {
			if !s.World.Replica { // whose entities may be of different ticks
				s.World.Fault("chain", errLongChain)
			}
			return Mount{}
		}
	}
	if links == 0 {
		return Mount{}
	}
	return Mount{Parent: attached.Parent, Kind: kindOf(attached), Offset: attached.Offset}.On(s.World.OnJoint.Get(e))
}

// ParentOf returns the entity that another is attached to, or zero.
func (s *Space) ParentOf(e Entity) Entity {
	w := s.World
	if attached := w.Attached.Get(e); attached != nil && !OnPath(w.Trajectory.Get(e)) {
		if parent, current := w.Current(attached.Parent); current && w.Transform.Has(parent) {
			return parent
		}
	}
	return Entity{}
}

// Follow writes the place that an entity's path or parent gives it into its Transform.
func (s *Space) Follow(e Entity) {
	w := s.World
	if transform := w.Transform.Get(e); transform != nil && (OnPath(w.Trajectory.Get(e)) || w.Attached.Has(e)) {
		pose, _ := s.Present(e)
		transform.Origin = pose.Origin
		transform.Velocity = pose.Velocity
		if s.Routed(e) {
			transform.Angles = pose.Angles
		}
	}
}

func (p *present) PoseOf(id components.ID, depth int) (components.Pose, bool) {
	e, _ := p.space.World.Entity(id)
	return p.space.PoseIn(p, e, p.at, depth)
}

func (p *present) Pose(e Entity) (components.Pose, bool) { return p.space.Present(e) }

func (p *present) Layers(e Entity) physics.Layers {
	if hitbox := p.space.World.Hitbox.Get(e); hitbox != nil {
		return hitbox.Layers
	}
	return 0
}

func (p *present) Component(e Entity, component int, into unsafe.Pointer) bool {
	w := p.space.World
	now := w.Pointer(e, component)
	size := w.Def.Schema.Types[component].Bytes
	if now != nil {
		copy(unsafe.Slice((*byte)(into), size), unsafe.Slice((*byte)(now), size))
	}
	return now != nil
}

func (p *present) Near(probe *Probe, found []Entity) []Entity {
	return p.space.Index.Near(probe, true, found)
}
