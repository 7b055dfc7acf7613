package space

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// BlendAngles blends two orientations. What has no roll, such as an aim, keeps level, by blending each angle. Anything
// else takes the shortest rotation, and so does not flip where it points straight up or down.
func BlendAngles(from, to physics.Angles, fraction float64) physics.Angles {
	if from.Roll == 0 && to.Roll == 0 || from == to || fraction == 0 || fraction == 1 {
		return from.Lerp(to, fraction)
	}
	blended := from.Quat().Slerp(to.Quat(), fraction).Angles()
	if physics.Cos(from.Pitch) < 0 && physics.Cos(to.Pitch) < 0 { // the game's own way to say the same
		return physics.Angles{Pitch: 180 - blended.Pitch, Yaw: blended.Yaw + 180, Roll: blended.Roll + 180}
	}
	return blended
}

// Spun returns an orientation after a turn about the world's axes.
func Spun(angles physics.Angles, turn physics.Vec3) physics.Angles {
	if turn.IsZero() {
		return angles
	}
	return physics.QuatAbout(turn).Mul(angles.Quat()).Angles()
}

// TurnBetween returns the shortest turn from one orientation to another.
func TurnBetween(from, to physics.Angles) physics.Vec3 {
	if from == to {
		return physics.Vec3{}
	}
	return to.Quat().Mul(from.Quat().Inverse()).Turn()
}

// EyeOffset returns an eye's offset in the world's axes. That of a prop turns with it, and that of a seat with its parent.
func (s *Space) EyeOffset(moment Moment, e Entity, offset physics.Vec3, own physics.Angles, mount Mount) physics.Vec3 {
	if mount.Kind == Turned {
		parent, _ := moment.PoseOf(mount.Parent, 1)
		return turn(offset, parent.Angles)
	} else if s.World.Alive(e) && s.World.Prop.Has(e) {
		return turn(offset, own)
	}
	return offset
}

// PresentEye is EyeOffset for an entity with an Eye, in its present pose.
func (s *Space) PresentEye(e Entity, pose *components.Pose) physics.Vec3 {
	return s.EyeOffset(s.At(netsync.AtTick(s.World.Tick)), e, s.World.Eye.Get(e).Offset, pose.Angles, s.MountOf(e))
}
