package render

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/hindsight/hindsight/physics"
)

// Camera is a point of view.
type Camera struct {
	Position physics.Vec3
	Angles   physics.Angles
	// FOV is the horizontal field of view in degrees on a 4:3 screen, as shooters
	// state it: a wider screen sees more. Zero means 90, and the most is 170.
	FOV float64
	// Height, if positive, makes the view orthographic and so many units tall.
	Height float64
	// Near and Far bound the depths drawn. Zero means 3 and 32768.
	Near, Far float64
}

const (
	defaultNearUnits, defaultFarUnits = 3, 32768
	defaultFOVDegrees, maxFOVDegrees  = 90, 170
	// topDownHeightUnits is how far above its centre a TopDown camera is.
	topDownHeightUnits = 4096
)

// TopDown returns an orthographic camera that looks down on centre and shows
// height units, with +x to the right and +y up the screen.
func TopDown(centre physics.Vec3, height float64) Camera {
	centre.Z += topDownHeightUnits
	return Camera{Position: centre, Angles: physics.Angles{Pitch: 90, Yaw: 90}, Height: height}
}

// lens is a camera worked out for a screen.
type lens struct {
	eye, forward, left, up mgl32.Vec3
	toClip                 mgl32.Mat4
	// half is half the picture's size: at depth 1, or at any depth if flat.
	half mgl32.Vec2
	flat bool
}

func newLens(c Camera, aspect float32) lens {
	turn := rotation(c.Angles)
	l := lens{eye: vec(c.Position), forward: turn.Col(0), left: turn.Col(1), up: turn.Col(2), flat: c.Height > 0}
	near, far := float32(cmp.Or(c.Near, defaultNearUnits)), float32(cmp.Or(c.Far, defaultFarUnits))
	y := float32(c.Height / 2)
	if !l.flat {
		const heightPerWidth = 0.75 // of the screen that FOV is stated for
		degrees := max(1, min(cmp.Or(c.FOV, defaultFOVDegrees), maxFOVDegrees))
		y = float32(heightPerWidth * math.Tan(degrees*math.Pi/360))
	}

	x := y * aspect
	l.half = mgl32.Vec2{x, y}
	projection := mgl32.Frustum(-x*near, x*near, -y*near, y*near, near, far)
	if l.flat {
		projection = mgl32.Ortho(-x, x, -y, y, near, far)
	}

	view := mgl32.Mat3FromRows(l.left.Mul(-1), l.up, l.forward.Mul(-1)).Mat4()
	l.toClip = projection.Mul4(view).Mul4(mgl32.Translate3D(-l.eye[0], -l.eye[1], -l.eye[2]))
	return l
}

// spread is how much larger the picture is at p than lens.half. It is negative
// behind the eye.
func (l *lens) spread(p mgl32.Vec3) float32 {
	if l.flat {
		return 1
	}
	return p.Sub(l.eye).Dot(l.forward)
}

func (l *lens) towards(p mgl32.Vec3) mgl32.Vec3 {
	if l.flat {
		return l.forward
	}
	return p.Sub(l.eye)
}

// sees reports whether any of a box may be on screen.
func (l *lens) sees(centre, half mgl32.Vec3) bool {
	w := l.toClip.Row(3)
	for side := range 6 {
		plane := w.Add(l.toClip.Row(side / 2).Mul(float32(side%2*2 - 1)))
		reach := mgl32.Abs(plane[0])*half[0] + mgl32.Abs(plane[1])*half[1] + mgl32.Abs(plane[2])*half[2]
		if plane.Dot(centre.Vec4(1))+reach < 0 {
			return false
		}
	}
	return true
}

// Project returns where a point of the world falls, and whether that is on
// screen. A point behind the camera falls outside the screen, on the side to
// turn to, so the result always serves for an arrow.
func (f *Frame) Project(p physics.Vec3) (at Point, onScreen bool) {
	l := &f.layers[worldLayer].lens
	d := vec(p).Sub(l.eye)
	x, y := float64(-d.Dot(l.left)/l.half[0]), float64(-d.Dot(l.up)/l.half[1])
	spread := float64(l.spread(vec(p)))

	const (
		minDepthUnits   = 1e-3
		offScreenFactor = 100 // how many half screens out a point behind the camera is put
	)
	if spread < minDepthUnits {
		if x == 0 && y == 0 {
			y = 1
		}
		spread = max(math.Abs(x), math.Abs(y)) / offScreenFactor
	}
	x, y = x/spread, y/spread
	width, height := f.Size()
	return Point{X: (1 + x) * width / 2, Y: (1 + y) * height / 2}, math.Abs(x) <= 1 && math.Abs(y) <= 1
}

// Unproject returns the ray through a point of the screen, for aiming with the
// cursor. The direction has length 1.
func (f *Frame) Unproject(at Point) (from, direction physics.Vec3) {
	l := &f.layers[worldLayer].lens
	width, height := f.Size()
	aside := l.left.Mul(float32(1-2*at.X/width) * l.half[0]).Add(l.up.Mul(float32(1-2*at.Y/height) * l.half[1]))
	if l.flat {
		return unvec(l.eye.Add(aside)), unvec(l.forward)
	}
	return unvec(l.eye), unvec(l.forward.Add(aside).Normalize())
}
