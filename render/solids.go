package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/hindsight/hindsight/physics"
)

// Style is how a solid looks. The zero value is matt white.
type Style struct {
	// Color is see-through if its opacity is below 1. The zero Color means white.
	Color Color
	// Glow, from 0 to 1, is how far the solid ignores light and shows Color as it is.
	Glow float64
	// Gloss, from 0 to 1, is the strength of highlights.
	Gloss float64
	// Bevel rounds the edges of a box by so many units.
	Bevel float64
	// Wire draws a primitive's outline instead of its surface.
	Wire bool
}

// solids holds the unit meshes of the primitives.
type solids struct{ box, sphere, dome, tube, cylinder Mesh }

// instance is laid out as the solid shader reads it.
type instance struct {
	rows                      [3]mgl32.Vec4
	color                     Color
	glow, gloss, taper, bevel float32
}

// batch is the instances of one mesh that share a draw call.
type batch struct {
	mesh        *Mesh
	translucent bool
	instances   []instance
}

func (f *Frame) place(m *Mesh, model mgl32.Mat4, taper float32, s Style) {
	c := s.Color.orWhite()
	if c.A <= 0 {
		return
	}

	b := &m.batches[f.layer][0]
	if c.A < 1 {
		b = &m.batches[f.layer][1]
	}
	if len(b.instances) == 0 {
		b.mesh = m
		b.translucent = c.A < 1
		f.layers[f.layer].batches = append(f.layers[f.layer].batches, b)
	}

	if m != &f.solids.box {
		s.Bevel = 0
	}
	model = f.local.Mul4(model)
	b.instances = append(b.instances, instance{
		[3]mgl32.Vec4{model.Row(0), model.Row(1), model.Row(2)}, c, float32(s.Glow), float32(s.Gloss), taper, float32(s.Bevel),
	})
}

func stretch(centre, half mgl32.Vec3) mgl32.Mat4 {
	return axes(mgl32.Vec3{half[0], 0, 0}, mgl32.Vec3{0, half[1], 0}, mgl32.Vec3{0, 0, half[2]}, centre)
}

// Box draws a box with the given edge lengths. Turn it with Push.
func (f *Frame) Box(centre, size physics.Vec3, s Style) {
	model := stretch(vec(centre), vec(size).Mul(0.5))
	if !s.Wire {
		f.place(&f.solids.box, model, 1, s)
		return
	}

	corner := func(i int) mgl32.Vec3 {
		return model.Mul4x1(mgl32.Vec4{float32(i&1*2 - 1), float32(i&2 - 1), float32(i&4/2 - 1), 1}).Vec3()
	}
	for i := range 8 {
		for axis := 1; axis < 8; axis <<= 1 {
			if i&axis == 0 {
				f.wire(corner(i), corner(i|axis), s)
			}
		}
	}
}

// Sphere draws a sphere.
func (f *Frame) Sphere(centre physics.Vec3, radius float64, s Style) {
	c := vec(centre)
	r := float32(radius)
	model := stretch(c, mgl32.Vec3{r, r, r})
	if !s.Wire {
		f.place(&f.solids.sphere, model, 1, s)
		return
	}
	for axis := range 3 {
		f.wireArc(c, model.Col(axis).Vec3(), model.Col((axis+1)%3).Vec3(), 4, s)
	}
}

// Cylinder draws a cylinder between the centres of its ends.
func (f *Frame) Cylinder(from, to physics.Vec3, radius float64, s Style) {
	f.Cone(from, to, radius, radius, s)
}

// Cone draws a cylinder whose ends have different radii. Either may be 0.
func (f *Frame) Cone(from, to physics.Vec3, fromRadius, toRadius float64, s Style) {
	if fromRadius < toRadius {
		from, to = to, from
		fromRadius, toRadius = toRadius, fromRadius
	}
	if fromRadius > 0 {
		f.barrel(&f.solids.cylinder, vec(from), vec(to), float32(fromRadius), float32(toRadius/fromRadius), s)
	}
}

// Capsule draws all that is within radius of the segment.
func (f *Frame) Capsule(from, to physics.Vec3, radius float64, s Style) {
	a, b, r := vec(from), vec(to), float32(radius)
	f.barrel(&f.solids.tube, a, b, r, 1, s)
	z := unit(b.Sub(a))
	x, y := across(z)
	x, y, z = x.Mul(r), y.Mul(r), z.Mul(r)
	for _, end := range [2]mgl32.Vec3{b, a} {
		if s.Wire {
			f.wireArc(end, x, z, 2, s)
			f.wireArc(end, y, z, 2, s)
		} else {
			f.place(&f.solids.dome, axes(x, y, z, end), 1, s)
		}
		y, z = y.Mul(-1), z.Mul(-1)
	}
}

// Shape draws a hitbox in a pose, exactly where physics tests it.
func (f *Frame) Shape(shape physics.Shape, origin physics.Vec3, angles physics.Angles, s Style) {
	if shape.Kind == physics.ShapeBox {
		angles = physics.Angles{}
	}
	f.Push(origin, angles)
	switch shape.Kind {
	case physics.ShapeBox, physics.ShapeOrientedBox:
		f.Box(shape.A.Lerp(shape.B, 0.5), shape.B.Sub(shape.A), s)
	case physics.ShapeSphere:
		f.Sphere(shape.A, shape.Radius, s)
	case physics.ShapeCapsule:
		f.Capsule(shape.A, shape.B, shape.Radius, s)
	}
	f.Pop()
}

func (f *Frame) barrel(m *Mesh, from, to mgl32.Vec3, radius, taper float32, s Style) {
	x, y := across(unit(to.Sub(from)))
	x, y = x.Mul(radius), y.Mul(radius)
	if !s.Wire {
		f.place(m, axes(x, y, to.Sub(from), from), taper, s)
		return
	}

	f.wireArc(from, x, y, 4, s)
	f.wireArc(to, x.Mul(taper), y.Mul(taper), 4, s)
	for _, side := range [4]mgl32.Vec3{x, y, x.Mul(-1), y.Mul(-1)} {
		f.wire(from.Add(side), to.Add(side.Mul(taper)), s)
	}
}

func (f *Frame) wire(a, b mgl32.Vec3, s Style) { f.Line(unvec(a), unvec(b), s.Color.orWhite()) }

// wireArc starts at centre+x and turns towards y.
func (f *Frame) wireArc(centre, x, y mgl32.Vec3, quarters int, s Style) {
	const stepsPerQuarter = 6
	last := centre.Add(x)
	for i := 1; i <= quarters*stepsPerQuarter; i++ {
		sin, cos := math.Sincos(math.Pi / 2 / stepsPerQuarter * float64(i))
		next := centre.Add(x.Mul(float32(cos))).Add(y.Mul(float32(sin)))
		f.wire(last, next, s)
		last = next
	}
}
