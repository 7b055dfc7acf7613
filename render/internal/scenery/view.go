package scenery

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/hindsight/hindsight/physics"
)

// View is what one pass can see. Detail goes by the distance from the player's eye in every pass, so that a thing and its
// shadow have one shape.
type View struct {
	planes [6]mgl32.Vec4
	Eye    mgl32.Vec3
	// LeastRadius leaves out what is smaller.
	LeastRadius float32
	// FlatDistance, if set, stands in for every distance, as an orthographic camera shrinks nothing.
	FlatDistance float32
}

// NewView takes the matrix from the world to the clip space.
func NewView(toClip *mgl32.Mat4, eye mgl32.Vec3) (v View) {
	v.Eye = eye
	for side := range v.planes {
		v.planes[side] = toClip.Row(3).Add(toClip.Row(side / 2).Mul(float32(side%2*2 - 1)))
	}
	return v
}

// Box is a centre and half a size.
type Box struct{ Centre, Half mgl32.Vec3 }

func single(v physics.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v.X), float32(v.Y), float32(v.Z)} }

func boxOf(b physics.Box) Box { return Box{single(b.Center()), single(b.Max.Sub(b.Center()))} }

// Sees reports whether any of a box may be in view.
func (v *View) Sees(b *Box) bool {
	for i := range v.planes {
		p := &v.planes[i]
		reach := abs(p[0])*b.Half[0] + abs(p[1])*b.Half[1] + abs(p[2])*b.Half[2]
		if p[0]*b.Centre[0]+p[1]*b.Centre[1]+p[2]*b.Centre[2]+p[3]+reach < 0 {
			return false
		}
	}
	return true
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// distance returns how far the nearest point of a box is from the eye.
func (v *View) distance(b *Box) float32 {
	if v.FlatDistance > 0 {
		return v.FlatDistance
	}
	var squared float32
	for axis := range 3 {
		if gap := abs(b.Centre[axis]-v.Eye[axis]) - b.Half[axis]; gap > 0 {
			squared += gap * gap
		}
	}
	return float32(math.Sqrt(float64(squared)))
}
