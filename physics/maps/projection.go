package maps

import (
	"cmp"
	"math"

	"github.com/hindsight/hindsight/physics"
)

// projection lays a texture on a face.
type projection struct {
	u, v           physics.Vec3
	shiftU, shiftV float64
}

func (p projection) at(point physics.Vec3) [2]float32 {
	return [2]float32{float32(p.u.Dot(point) + p.shiftU), float32(p.v.Dot(point) + p.shiftV)}
}

// scaled stretches the texture. Editors read a scale of 0 as 1.
func (p projection) scaled(u, v float64) projection {
	stretch := func(axis physics.Vec3, scale float64) physics.Vec3 {
		size := max(math.Abs(cmp.Or(scale, 1)), leastPositive)
		return axis.Scale(1 / math.Copysign(size, scale+0)) // adding 0 turns -0 into 0
	}
	return projection{stretch(p.u, u), stretch(p.v, v), p.shiftU, p.shiftV}
}

// standardProjection projects along the axis that is nearest to the normal.
func standardProjection(normal physics.Vec3, shiftU, shiftV, degrees float64) projection {
	across := physics.Vec3{X: 1}
	up := physics.Vec3{Z: 1}
	switch x, y, z := math.Abs(normal.X), math.Abs(normal.Y), math.Abs(normal.Z); {
	case z >= x && z >= y:
		up = physics.Vec3{Y: 1}
	case x >= y:
		across = physics.Vec3{Y: 1}
	}
	sin, cos := physics.Sin(degrees), physics.Cos(degrees)
	return projection{across.Scale(cos).AddScaled(up, sin), across.Scale(sin).AddScaled(up, -cos), shiftU, shiftV}
}

// primitiveProjection applies a brush primitive's matrix, which works in the
// face's own plane as seen by someone looking along the normal.
func primitiveProjection(normal physics.Vec3, u, v [4]float64) projection {
	_, right, up := physics.AnglesOf(normal).Axes()
	return projection{right.Scale(-u[0]).AddScaled(up, -u[1]), right.Scale(-v[0]).AddScaled(up, -v[1]), u[2], v[2]}
}
