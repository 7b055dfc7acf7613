package physics

import "math"

// Quat is a rotation, as a quaternion of length 1. The zero Quat is no rotation too.
type Quat struct{ X, Y, Z, W float64 }

// QuatAbout returns the rotation about a vector by as many degrees as that is long, anticlockwise as seen from its tip.
func QuatAbout(turn Vec3) Quat {
	degrees := turn.Len()
	if degrees == 0 {
		return Quat{W: 1}
	}
	sin, cos := sinCos(float64(degrees / 2))
	axis := turn.Scale(sin / degrees)
	return Quat{axis.X, axis.Y, axis.Z, cos}
}

// Quat returns the same orientation.
func (a Angles) Quat() Quat {
	return QuatAbout(Vec3{Z: a.Yaw}).Mul(QuatAbout(Vec3{Y: a.Pitch})).Mul(QuatAbout(Vec3{X: a.Roll}))
}

func (q Quat) vector() Vec3 { return Vec3{q.X, q.Y, q.Z} }

func (q Quat) orNone() Quat {
	if q == (Quat{}) {
		return Quat{W: 1}
	}
	return q
}

// Mul returns the rotation that is r and then q.
func (q Quat) Mul(r Quat) Quat {
	q = q.orNone()
	r = r.orNone()
	v := q.vector().Cross(r.vector()).AddScaled(r.vector(), q.W).AddScaled(q.vector(), r.W)
	return Quat{v.X, v.Y, v.Z, float64(q.W*r.W) - q.vector().Dot(r.vector())}
}

// Inverse returns the rotation that undoes q.
func (q Quat) Inverse() Quat { return Quat{0 - q.X, 0 - q.Y, 0 - q.Z, q.W} }

// Normalize returns q at length 1.
func (q Quat) Normalize() Quat {
	length := math.Sqrt(q.vector().Dot(q.vector()) + float64(q.W*q.W))
	if length == 0 {
		return Quat{W: 1}
	}
	return Quat{q.X / length, q.Y / length, q.Z / length, q.W / length}
}

// Rotate returns a vector turned by q.
func (q Quat) Rotate(v Vec3) Vec3 {
	twice := q.vector().Cross(v).Scale(2)
	return v.AddScaled(twice, q.W).Add(q.vector().Cross(twice))
}

// Turn returns the vector that QuatAbout makes q from, the short way round.
func (q Quat) Turn() Vec3 {
	sin := q.vector().Len()
	if sin == 0 {
		return Vec3{}
	}
	return q.vector().Scale(math.Copysign(2*Atan2(sin, math.Abs(q.W))/sin, q.W))
}

// Slerp returns the rotation a fraction t of the short way from q to to, at an even rate.
func (q Quat) Slerp(to Quat, t float64) Quat {
	switch {
	case t == 0 || q == to:
		return q
	case t == 1:
		return to
	}
	return QuatAbout(to.Mul(q.Inverse()).Turn().Scale(t)).Mul(q)
}

// Angles returns the same orientation. Straight up or down, its yaw and roll are still right together.
func (q Quat) Angles() Angles {
	forward, left := q.Rotate(Vec3{X: 1}), q.Rotate(Vec3{Y: 1})
	a := AnglesOf(forward)
	_, right, up := a.Axes()
	a.Roll = Atan2(left.Dot(up), 0-left.Dot(right))
	return a
}
