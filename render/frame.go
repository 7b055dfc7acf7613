package render

import (
	"image"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render/internal/glyphs"
)

// MaxLights is the most dynamic lights that shine in one frame.
const MaxLights = 16

// Layers are drawn in this order, each with a fresh depth buffer.
const (
	worldLayer = iota
	xrayLayer
	viewModelLayer
	layerCount
)

type layer struct {
	lens    lens
	batches []*batch
	decals  []spriteVertex
	sprites []spriteVertex
}

type light struct{ place, color mgl32.Vec4 } // place[3] is the radius

// Frame gathers one picture. Get it from Window.Begin.
type Frame struct {
	pixels     image.Point
	scale      float64
	time       time.Duration
	brightness float64
	quality    Quality

	background Color
	atmosphere Atmosphere
	sky        bool
	skyOf      *Level // whose own picture is the sky, or nil
	lights     []light
	// levelParts are of Quake maps, and sceneryParts of all others. sceneryLevels lists each of those once.
	levelParts, sceneryParts []levelPart
	sceneryLevels            []*Level
	figures                  figures

	layers [layerCount]layer
	layer  int
	local  mgl32.Mat4   // from the coordinates that calls use to the layer's
	stack  []mgl32.Mat4 // what Pop restores
	solids *solids

	glyphs *glyphs.Atlas
	flat   []flatVertex
	runs   []flatRun
}

func newFrame(s *solids) *Frame {
	f := &Frame{solids: s, glyphs: glyphs.New()}
	f.reset(Camera{}, image.Pt(1, 1), 1, 0)
	return f
}

func (f *Frame) reset(camera Camera, pixels image.Point, scale float64, now time.Duration) {
	f.pixels = pixels
	f.scale = scale
	f.time = now
	f.brightness = 0

	f.background = RGB(0x14171f)
	f.atmosphere = Daylight()
	f.sky = false
	f.atmosphere.FogDistance = 0
	f.skyOf = nil
	f.lights = f.lights[:0]
	f.levelParts = f.levelParts[:0]
	f.sceneryParts = f.sceneryParts[:0]
	f.sceneryLevels = f.sceneryLevels[:0]

	f.layer = worldLayer
	f.local = mgl32.Ident4()
	f.stack = f.stack[:0]
	f.flat = f.flat[:0]
	f.runs = f.runs[:0]
	f.glyphs.Recycle()
	f.figures.reset()

	view := newLens(camera, f.aspect())
	for i := range f.layers {
		l := &f.layers[i]
		for _, b := range l.batches {
			b.instances = b.instances[:0]
		}
		*l = layer{view, l.batches[:0], l.decals[:0], l.sprites[:0]}
	}
}

func (f *Frame) aspect() float32 { return float32(f.pixels.X) / float32(f.pixels.Y) }

// Size returns the screen's size in screen units.
func (f *Frame) Size() (width, height float64) {
	return float64(f.pixels.X) / f.scale, float64(f.pixels.Y) / f.scale
}

// Scale returns the number of pixels in a screen unit.
func (f *Frame) Scale() float64 { return f.scale }

// SetTime sets the clock of clouds and liquids for this frame, so that they can
// pause with a demo. Otherwise it is the time since the window opened.
func (f *Frame) SetTime(t time.Duration) { f.time = t }

// SetBrightness lifts the dark tones of this frame's world, from 0 (not at all) to 1. Black and white stay.
func (f *Frame) SetBrightness(lift float64) { f.brightness = min(max(lift, 0), 1) }

// Background sets the colour behind everything, where there is no sky.
func (f *Frame) Background(c Color) { f.background = c }

// Push makes the 3D calls that follow relative to a position and orientation,
// until the matching Pop: x is forward, y left and z up. Pushes nest.
func (f *Frame) Push(position physics.Vec3, angles physics.Angles) {
	f.stack = append(f.stack, f.local)
	turn := rotation(angles)
	f.local = f.local.Mul4(axes(turn.Col(0), turn.Col(1), turn.Col(2), vec(position)))
}

// Pop undoes the latest Push.
func (f *Frame) Pop() {
	last := len(f.stack) - 1
	if last < 0 {
		panic("render: Pop without a Push: give each Push exactly one Pop")
	}
	f.local = f.stack[last]
	f.stack = f.stack[:last]
}

// XRay runs draw, whose 3D calls show through the rest of the world.
func (f *Frame) XRay(draw func()) {
	outer := f.layer
	f.layer = xrayLayer
	draw()
	f.layer = outer
}

// ViewModel runs draw for what the player holds. Its 3D calls are relative to
// the eye (x forward, y left, z up), have their own field of view (as in
// Camera.FOV), are lit as the world is, and never sink into a wall.
func (f *Frame) ViewModel(fov float64, draw func()) {
	const nearUnits, farUnits = 0.25, 1024
	outerLayer := f.layer
	outerLocal := f.local
	world := &f.layers[worldLayer].lens

	// The layer keeps the world's axes but has the eye as its origin, so that
	// close things do not shake far from the centre of a map.
	f.layer = viewModelLayer
	f.local = axes(world.forward, world.left, world.up, mgl32.Vec3{})
	l := newLens(Camera{FOV: fov, Near: nearUnits, Far: farUnits}, f.aspect())
	l.forward, l.left, l.up = world.forward, world.left, world.up
	l.toClip = l.toClip.Mul4(f.local.Transpose())
	f.layers[viewModelLayer].lens = l

	draw()
	f.layer = outerLayer
	f.local = outerLocal
}

func (f *Frame) point(p physics.Vec3) mgl32.Vec3 { return f.local.Mul4x1(vec(p).Vec4(1)).Vec3() }

// Light adds a point light that reaches radius units and casts no shadows. The
// colour's opacity is its strength, and may exceed 1. Beyond MaxLights, those
// farthest from the camera are dropped.
func (f *Frame) Light(position physics.Vec3, radius float64, c Color) {
	view := &f.layers[worldLayer].lens
	p := f.point(position)
	r := float32(radius)
	if f.layer == viewModelLayer {
		p = p.Add(view.eye)
	}
	if !(r > 0) || c.A <= 0 || !view.sees(p, mgl32.Vec3{r, r, r}) {
		return
	}

	added := light{p.Vec4(r), c.additive().rgb().Vec4(0)}
	if len(f.lights) < MaxLights {
		f.lights = append(f.lights, added)
		return
	}
	// Each swap keeps the nearer of two, so the farthest of all falls out.
	gap := func(l light) float32 { return l.place.Vec3().Sub(view.eye).Len() - l.place[3] }
	for i := range f.lights {
		if gap(added) < gap(f.lights[i]) {
			added, f.lights[i] = f.lights[i], added
		}
	}
}
