package space

import (
	"github.com/hindsight/hindsight/physics"
)

// BlendAngles blends two orientations. What has no roll, such as an aim, keeps level, by blending each angle. Anything
// else takes the shortest rotation, and so does not flip where it points straight up or down.
func BlendAngles(from, to physics.Angles, fraction float64) physics.Angles {
	level := from.Roll == 0 && to.Roll == 0
	if level || from == to || fraction == 0 || fraction == 1 {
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

// turn rotates a vector from an entity's own axes into the world's.
func turn(v physics.Vec3, by physics.Angles) physics.Vec3 {
	if by == (physics.Angles{}) {
		return v
	}
	forward, right, up := by.Axes()
	return forward.Scale(v.X).AddScaled(right, -v.Y).AddScaled(up, v.Z)
}
