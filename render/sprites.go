package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/hindsight/hindsight/physics"
)

// Sprite is a picture for billboards, decals, particles and marks: a built-in one, or from [Window.NewSprite].
type Sprite uint8

// The sprites. Glow, Ring and Star add light; the others cover what is behind.
const (
	SpriteGlow   Sprite = iota // a soft spot with a white-hot core
	SpriteDisc                 // a plain circle
	SpriteRing                 // a shock wave
	SpriteSmoke                // a ragged puff
	SpriteStar                 // a flash with rays
	SpriteScorch               // a burn
)

func (s Sprite) tint(c Color) Color {
	if s == SpriteGlow || s == SpriteRing || s == SpriteStar {
		return c.additive()
	}
	return c.premultiplied()
}

// spriteVertex is laid out as the sprite shader reads it.
type spriteVertex struct {
	position mgl32.Vec3
	uvLayer  mgl32.Vec3
	color    Color
}

func appendSquare(to []spriteVertex, centre, x, y mgl32.Vec3, degrees float64, s Sprite, tint Color) []spriteVertex {
	if degrees != 0 {
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		x, y = x.Mul(float32(cos)).Add(y.Mul(float32(sin))), y.Mul(float32(cos)).Sub(x.Mul(float32(sin)))
	}
	corner := func(u, v float32) spriteVertex {
		return spriteVertex{centre.Add(x.Mul(2*u - 1)).Add(y.Mul(2*v - 1)), mgl32.Vec3{u, v, float32(s)}, tint}
	}
	a, c := corner(0, 0), corner(1, 1)
	return append(to, a, corner(1, 0), c, a, c, corner(0, 1))
}

// Billboard draws a sprite that faces the camera, turned by so many degrees.
func (f *Frame) Billboard(s Sprite, centre physics.Vec3, radius, degrees float64, c Color) {
	l := &f.layers[f.layer]
	r := float32(radius)
	l.sprites = appendSquare(l.sprites, f.point(centre), l.lens.left.Mul(r), l.lens.up.Mul(r), degrees, s, s.tint(c))
}

// Decal lays a sprite, for this frame, on a surface with the given normal.
func (f *Frame) Decal(s Sprite, centre, normal physics.Vec3, radius, degrees float64, c Color) {
	f.decal(s, centre, normal, radius, degrees, s.tint(c))
}

func (f *Frame) decal(s Sprite, centre, normal physics.Vec3, radius, degrees float64, tint Color) {
	const liftUnits = 0.2 // off the surface
	l := &f.layers[f.layer]
	r := float32(radius)
	z := unit(f.local.Mul4x1(vec(normal).Vec4(0)).Vec3())
	x, y := across(z)
	l.decals = appendSquare(l.decals, f.point(centre).Add(z.Mul(liftUnits)), x.Mul(r), y.Mul(r), degrees, s, tint)
}

// ribbonEnd is one end of a strip that faces the camera.
type ribbonEnd struct {
	at     mgl32.Vec3
	radius float32
	tint   Color
}

// ribbon stretches the sprite's middle row from a to b.
func (f *Frame) ribbon(s Sprite, a, b ribbonEnd) {
	l := &f.layers[f.layer]
	side := unit(b.at.Sub(a.at).Cross(l.lens.towards(a.at)))
	corner := func(e ribbonEnd, u float32) spriteVertex {
		return spriteVertex{e.at.Add(side.Mul((2*u - 1) * e.radius)), mgl32.Vec3{u, 0.5, float32(s)}, e.tint}
	}
	first, third := corner(a, 0), corner(b, 1)
	l.sprites = append(l.sprites, first, corner(a, 1), third, first, third, corner(b, 0))
}

// Beam draws a glowing band between two points.
func (f *Frame) Beam(from, to physics.Vec3, width float64, c Color) {
	r := float32(width / 2)
	tint := c.additive()
	f.ribbon(SpriteGlow, ribbonEnd{f.point(from), r, tint}, ribbonEnd{f.point(to), r, tint})
}

// Trail draws a beam through the points that grows from nothing at the first to
// its full width and colour at the last.
func (f *Frame) Trail(points []physics.Vec3, width float64, c Color) {
	end := func(i int) ribbonEnd {
		share := float64(i) / float64(len(points)-1)
		return ribbonEnd{f.point(points[i]), float32(share * width / 2), c.Fade(share).additive()}
	}
	for i := 1; i < len(points); i++ {
		f.ribbon(SpriteGlow, end(i-1), end(i))
	}
}

// Line draws a line in the world that is equally thin at any distance.
func (f *Frame) Line(from, to physics.Vec3, c Color) {
	const screenUnitsWide = 1.5
	view := &f.layers[f.layer].lens
	radius := screenUnitsWide * float32(f.scale) * view.half[1] / float32(f.pixels.Y)
	a := f.point(from)
	b := f.point(to)
	tint := c.premultiplied()
	f.ribbon(solidSprite, ribbonEnd{a, radius * view.spread(a), tint}, ribbonEnd{b, radius * view.spread(b), tint})
}

// solidSprite is past the last picture, which the shader draws as a plain fill.
const solidSprite Sprite = 255
