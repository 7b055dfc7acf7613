package screen

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/physics"
)

// Eye returns where an entity is drawn looking from.
func (s *Screen) Eye(e world.Entity) physics.Vec3 {
	w := s.world
	m := s.set.Controlling(w.ID(e))
	if m == nil {
		return s.eyeOfOther(e)
	}

	eye := s.view.EyeOf(&m.Trail)
	if drawn := w.Drawn.Get(e); drawn != nil && drawn.Visible && w.Attached.Has(e) { // it follows its parent's correction
		eye = eye.Add(drawn.Origin.Sub(s.view.TrailPose(&m.Trail).Origin))
	} else {
		eye = s.smoother.Displace(e, eye)
	}
	if w.Def.Cameras { // so that a command can carry the very point
		return command.CameraAt(eye).Near(eye)
	}
	return eye
}

func (s *Screen) eyeOfOther(e world.Entity) physics.Vec3 {
	w := s.world
	q := s.Query()
	pose, _ := q.Pose(e)
	if eye := (*components.Eye)(q.Seen(e, w.Eye.Index)); eye != nil {
		return pose.Origin.Add(space.EyeOffset(w, &s.view, e, eye.Offset, pose.Angles, s.space.MountOf(e)))
	}
	if w.Alive(e) && pose.Shape.Kind == physics.ShapeBox { // a walker in a demo that holds no eyes
		crouched := pose.Shape.B.Z < w.Def.Move.Standing.Max.Z
		return pose.Origin.Add(physics.Vec3{Z: w.Def.Move.EyeHeight(crouched)})
	}
	return pose.Origin
}

// Camera returns where the player's picture is drawn from, in a game whose commands carry that.
func (s *Screen) Camera() command.Camera {
	if !s.world.Def.Cameras || !s.world.Alive(s.set.First()) {
		return command.Camera{}
	}
	return command.CameraAt(s.Eye(s.set.First()))
}
