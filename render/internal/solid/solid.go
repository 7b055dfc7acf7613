// Package solid builds the unit meshes that primitives are stretched from.
package solid

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

const segments = 20

// Vertex is laid out as the solid shader reads it.
type Vertex struct {
	Position, Normal mgl32.Vec3
	UV               mgl32.Vec2
}

// Mesh is a list of triangles, anticlockwise from outside.
type Mesh struct {
	Vertices []Vertex
	Indices  []uint32
}

func (m *Mesh) quad(a, b, c, d int) {
	m.Indices = append(m.Indices, uint32(a), uint32(b), uint32(c), uint32(a), uint32(c), uint32(d))
}

// Box spans -1 to 1. Faces are joined by strips of no area, which open into
// bevels when the shader shrinks the faces.
func Box() Mesh {
	var m Mesh
	// Vertex 3*corner+axis belongs to the face across that axis.
	for corner := range 8 {
		p := mgl32.Vec3{float32(corner&1*2 - 1), float32(corner>>1&1*2 - 1), float32(corner>>2*2 - 1)}
		for axis := range 3 {
			v := Vertex{Position: p}
			v.Normal[axis] = p[axis]
			m.Vertices = append(m.Vertices, v)
		}
		m.Indices = append(m.Indices, uint32(3*corner), uint32(3*corner+1), uint32(3*corner+2))
	}

	for corner := range 8 {
		for axis := range 3 {
			u, v := (axis+1)%3, (axis+2)%3
			du := 3 << u
			dv := 3 << v
			along := 3 << axis
			if corner&(1<<u|1<<v) == 0 {
				first := 3*corner + axis
				m.quad(first, first+du, first+du+dv, first+dv)
			}
			if corner&(1<<axis) == 0 {
				m.quad(3*corner+u, 3*corner+v, 3*corner+v+along, 3*corner+u+along)
			}
		}
	}

	opened := func(i uint32) mgl32.Vec3 { return m.Vertices[i].Position.Add(m.Vertices[i].Normal) }
	for t := m.Indices; len(t) > 0; t = t[3:] {
		a := opened(t[0])
		if opened(t[1]).Sub(a).Cross(opened(t[2]).Sub(a)).Dot(a) < 0 {
			t[1], t[2] = t[2], t[1]
		}
	}
	return m
}

// ring is a point of a profile that turns about z, with its normal.
type ring struct{ radius, z, outward, upward float32 }

func (m *Mesh) turn(profile ...ring) {
	for row, r := range profile {
		first := len(m.Vertices)
		for i := range segments {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / segments)
			x, y := float32(cos), float32(sin)
			m.Vertices = append(m.Vertices, Vertex{
				Position: mgl32.Vec3{x * r.radius, y * r.radius, r.z},
				Normal:   mgl32.Vec3{x * r.outward, y * r.outward, r.upward},
			})
			if row > 0 {
				next := (i + 1) % segments
				m.quad(first-segments+i, first-segments+next, first+next, first+i)
			}
		}
	}
}

// domeRows is the number of rows from the equator to a pole.
const domeRows = 5

// Sphere has radius 1.
func Sphere() Mesh { return globe(-domeRows) }

// Dome is the top half of Sphere.
func Dome() Mesh { return globe(0) }

func globe(firstRow int) (m Mesh) {
	var profile []ring
	for row := firstRow; row <= domeRows; row++ {
		sin, cos := math.Sincos(math.Pi / (2 * domeRows) * float64(row))
		profile = append(profile, ring{float32(cos), float32(sin), float32(cos), float32(sin)})
	}
	m.turn(profile...)
	return m
}

// Tube has radius 1 and open ends at z = 0 and 1.
func Tube() (m Mesh) {
	m.turn(ring{1, 0, 1, 0}, ring{1, 1, 1, 0})
	return m
}

// Cylinder is Tube with its ends closed.
func Cylinder() Mesh {
	m := Tube()
	m.turn(ring{0, 0, 0, -1}, ring{1, 0, 0, -1})
	m.turn(ring{1, 1, 0, 1}, ring{0, 1, 0, 1})
	return m
}
