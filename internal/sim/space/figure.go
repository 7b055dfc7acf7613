package space

import (
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/netsync"
)

// Figure returns an entity's model as the caller sees it. It is false if that picture shows none.
func (s *Space) Figure(e Entity) (figure model.Figure, ok bool) {
	pose, shown := s.Pose(e)
	ok = shown && s.figureAt(e, &pose, &figure)
	return figure, ok
}

func (s *Space) figureAt(e Entity, pose *components.Pose, figure *model.Figure) bool {
	return s.Picture.Component(e, world.AnimationIndex, unsafe.Pointer(&s.Scratch)) && dress(s.World, figure, &s.Scratch, s.Picture.Clock(e), pose)
}

func dress(w *world.World, f *model.Figure, a *components.Animation, at netsync.Time, pose *components.Pose) bool {
	f.Model = w.Def.Model(a)
	if f.Model == nil {
		return false
	}
	f.Animation = *a
	f.At = at
	f.TickRate = w.TickRate
	f.Origin = pose.Origin
	f.Velocity = pose.Velocity
	f.Angles = pose.Angles
	return true
}

// On moves an attachment to a joint, unless that is nil.
func (m Mount) On(joint *components.OnJoint) Mount {
	if joint != nil {
		m.Kind = Jointed
		m.Joint = joint.Joint
	}
	return m
}

// hangOnJoint puts a pose on its parent's joint, or on the parent itself if that has no such joint.
func (m Mount) hangOnJoint(w *world.World, moment Moment, pose, parent *components.Pose) {
	var figure model.Figure
	if animation, at := moment.AnimationOf(m.Parent); dress(w, &figure, animation, at, parent) {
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

func (p *present) Clock(Entity) netsync.Time { return netsync.AtTick(p.space.World.Tick) }

func (p *present) AnimationOf(id components.ID) (*components.Animation, netsync.Time) {
	if e, alive := p.space.World.Entity(id); alive {
		return p.space.World.Animation.Get(e), p.at
	}
	return nil, p.at
}
