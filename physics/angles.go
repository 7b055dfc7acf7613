package physics

import "math"

// Angles is an orientation in degrees. Yaw 0 faces +X and 90 faces +Y.
// Positive pitch looks down, and positive roll lowers the right side.
type Angles struct {
	Pitch float64 `net:"angle"`
	Yaw   float64 `net:"angle"`
	Roll  float64 `net:"angle"`
}

// AnglesOf returns the orientation, with no roll, that faces along dir.
func AnglesOf(dir Vec3) Angles {
	return Angles{Pitch: Atan2(-dir.Z, Vec2{dir.X, dir.Y}.Len()), Yaw: Atan2(dir.Y, dir.X)}
}

// Forward returns the unit vector that a faces along.
func (a Angles) Forward() Vec3 {
	sinPitch, cosPitch := sinCos(a.Pitch)
	sinYaw, cosYaw := sinCos(a.Yaw)
	return Vec3{float64(cosPitch * cosYaw), float64(cosPitch * sinYaw), 0 - sinPitch}
}

// Axes returns the three unit vectors of a. With no rotation they are +X, -Y and +Z.
func (a Angles) Axes() (forward, right, up Vec3) {
	sinPitch, cosPitch := sinCos(a.Pitch)
	sinYaw, cosYaw := sinCos(a.Yaw)
	forward = Vec3{float64(cosPitch * cosYaw), float64(cosPitch * sinYaw), 0 - sinPitch}
	right = Vec3{sinYaw, 0 - cosYaw, 0}
	up = Vec3{float64(sinPitch * cosYaw), float64(sinPitch * sinYaw), cosPitch}

	if a.Roll == 0 {
		return forward, right, up
	}

	sinRoll, cosRoll := sinCos(a.Roll)
	return forward, right.Scale(cosRoll).AddScaled(up, -sinRoll), up.Scale(cosRoll).AddScaled(right, sinRoll)
}

// Lerp blends each angle towards to, the short way round.
func (a Angles) Lerp(to Angles, t float64) Angles {
	return Angles{LerpAngle(a.Pitch, to.Pitch, t), LerpAngle(a.Yaw, to.Yaw, t), LerpAngle(a.Roll, to.Roll, t)}
}

// LerpAngle blends from a to b degrees, the short way round. It is exactly a at
// 0 and exactly b at 1; in between, the result is not wrapped to any range.
func LerpAngle(a, b, t float64) float64 {
	if t == 1 {
		return b
	}
	turn := b - a
	turn -= float64(360 * math.Floor(turn/360+0.5))
	return a + float64(turn*t)
}
