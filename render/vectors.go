package render

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/hindsight/hindsight/physics"
)

var zAxis = mgl32.Vec3{0, 0, 1}

func vec(v physics.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v.X), float32(v.Y), float32(v.Z)} }

func unvec(v mgl32.Vec3) physics.Vec3 {
	return physics.Vec3{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])}
}

func radians(degrees float64) float32 { return mgl32.DegToRad(float32(degrees)) }

// rotation has forward, left and up as its columns.
func rotation(a physics.Angles) mgl32.Mat3 {
	return mgl32.Rotate3DZ(radians(a.Yaw)).Mul3(mgl32.Rotate3DY(radians(a.Pitch))).Mul3(mgl32.Rotate3DX(radians(a.Roll)))
}

// unit returns v with length 1, or up if v has no direction.
func unit(v mgl32.Vec3) mgl32.Vec3 {
	const minLength = 1e-9
	if length := v.Len(); length > minLength {
		return v.Mul(1 / length)
	}
	return zAxis
}

// across returns x and y axes for the unit z axis given.
func across(z mgl32.Vec3) (x, y mgl32.Vec3) {
	const steepZ = 0.9 // above this, z is too close to zAxis for a cross product with it
	other := zAxis
	if mgl32.Abs(z[2]) > steepZ {
		other = mgl32.Vec3{0, 1, 0}
	}
	x = other.Cross(z).Normalize()
	return x, z.Cross(x)
}

func axes(x, y, z, origin mgl32.Vec3) mgl32.Mat4 {
	return mgl32.Mat4FromCols(x.Vec4(0), y.Vec4(0), z.Vec4(0), origin.Vec4(1))
}
