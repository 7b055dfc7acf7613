package model

import (
	"math"

	"github.com/hindsight/hindsight/physics"
)

// Matrix is an affine transform: where it takes the three axes and the origin.
type Matrix struct{ X, Y, Z, Origin physics.Vec3 }

var identity = Matrix{X: physics.Vec3{X: 1}, Y: physics.Vec3{Y: 1}, Z: physics.Vec3{Z: 1}}

func placement(origin physics.Vec3, angles physics.Angles) Matrix {
	forward, right, up := angles.Axes()
	return Matrix{forward, physics.Vec3{}.Sub(right), up, origin}
}

// Point transforms a point.
func (m *Matrix) Point(p physics.Vec3) physics.Vec3 { return m.Origin.Add(m.vector(p)) }

func (m *Matrix) vector(v physics.Vec3) physics.Vec3 {
	return physics.Vec3{
		X: float64(m.X.X*v.X) + float64(m.Y.X*v.Y) + float64(m.Z.X*v.Z),
		Y: float64(m.X.Y*v.X) + float64(m.Y.Y*v.Y) + float64(m.Z.Y*v.Z),
		Z: float64(m.X.Z*v.X) + float64(m.Y.Z*v.Y) + float64(m.Z.Z*v.Z),
	}
}

// toLocal undoes vector, for a matrix that does not scale.
func (m *Matrix) toLocal(v physics.Vec3) physics.Vec3 {
	return physics.Vec3{X: v.Dot(m.X), Y: v.Dot(m.Y), Z: v.Dot(m.Z)}
}

// times returns the transform that is n and then m.
func (m *Matrix) times(n *Matrix) Matrix {
	return Matrix{m.vector(n.X), m.vector(n.Y), m.vector(n.Z), m.Point(n.Origin)}
}

func (m *Matrix) determinant() float64 { return m.X.Cross(m.Y).Dot(m.Z) }

// forNormals returns the inverse transpose, which is not finite for a flat matrix.
func (m *Matrix) forNormals() Matrix {
	k := 1 / m.determinant()
	return Matrix{X: m.Y.Cross(m.Z).Scale(k), Y: m.Z.Cross(m.X).Scale(k), Z: m.X.Cross(m.Y).Scale(k)}
}

func (m *Matrix) inverse() Matrix {
	rows := m.forNormals()
	return Matrix{rows.toLocal(identity.X), rows.toLocal(identity.Y), rows.toLocal(identity.Z), rows.toLocal(m.Origin.Scale(-1))}
}

// orthonormalize removes scale and shear, and returns the least scale of an axis.
func (m *Matrix) orthonormalize() (scale float64) {
	scale = min(m.X.Len(), m.Y.Len(), m.Z.Len())
	m.X = m.X.Normalize()
	m.Z = m.X.Cross(m.Y).Normalize()
	m.Y = m.Z.Cross(m.X)
	return scale
}

// rotateAndScale sets the axes to those of a parent, turned by a quaternion of any length and then scaled.
func (m *Matrix) rotateAndScale(parent *Matrix, q physics.Quat, scale physics.Vec3) {
	const minNormSquared = 1e-12
	k := 0.0
	if norm := dot(q, q); norm > minNormSquared {
		k = 2 / norm
	}

	x, y, z := float64(q.X*k), float64(q.Y*k), float64(q.Z*k)
	xx := float64(q.X * x)
	yy := float64(q.Y * y)
	zz := float64(q.Z * z)
	xy := float64(q.X * y)
	xz := float64(q.X * z)
	yz := float64(q.Y * z)
	wx, wy, wz := float64(q.W*x), float64(q.W*y), float64(q.W*z)

	m.X = parent.vector(physics.Vec3{X: 1 - yy - zz, Y: xy + wz, Z: xz - wy}).Scale(scale.X)
	m.Y = parent.vector(physics.Vec3{X: xy - wz, Y: 1 - xx - zz, Z: yz + wx}).Scale(scale.Y)
	m.Z = parent.vector(physics.Vec3{X: xz + wy, Y: yz - wx, Z: 1 - xx - yy}).Scale(scale.Z)
}

func dot(a, b physics.Quat) float64 {
	return float64(a.X*b.X) + float64(a.Y*b.Y) + float64(a.Z*b.Z) + float64(a.W*b.W)
}

func vector[T float32 | float64](v []T) physics.Vec3 {
	return physics.Vec3{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])}
}

func toFloat32(v physics.Vec3) [3]float32 {
	return [3]float32{float32(v.X), float32(v.Y), float32(v.Z)}
}

func largest(v physics.Vec3) float64 { return max(math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z)) }
