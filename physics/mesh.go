package physics

import (
	"errors"
	"fmt"
	"iter"
)

// MaxMeshTriangles limits one [Mesh].
const MaxMeshTriangles = 1 << 22

// Mesh is a fixed set of triangles, in axes of its own. It is stored once, however often a [World] places it.
type Mesh struct {
	tree
	faces  []meshFace
	bounds Box
	layers Layers
	hash   uint64
}

// meshFace is a triangle at the precision of a model's file.
type meshFace struct {
	corners [3][3]float32
	layers  Layers
}

func (f *meshFace) triangle() (t Triangle) {
	corner := func(c *[3]float32) Vec3 { return Vec3{float64(c[0]), float64(c[1]), float64(c[2])} }
	t.set(corner(&f.corners[0]), corner(&f.corners[1]), corner(&f.corners[2]), f.layers)
	return t
}

// NewMesh returns a mesh of some triangles, whose corners it rounds to float32. It leaves out those that have no area.
func NewMesh(triangles []Triangle) (*Mesh, error) {
	const leafTriangles = 4
	if len(triangles) > MaxMeshTriangles {
		return nil, fmt.Errorf("the mesh has %d triangles; the limit is %d", len(triangles), MaxMeshTriangles)
	}
	m := new(Mesh)
	faces := make([]meshFace, 0, len(triangles))
	for i, t := range triangles {
		face := meshFace{layers: t.Layers}
		for n, corner := range [...]Vec3{t.A, t.B, t.C} {
			face.corners[n] = [3]float32{float32(corner.X), float32(corner.Y), float32(corner.Z)}
		}
		rounded := face.triangle()
		if !finite(rounded.Area()) {
			return nil, fmt.Errorf("triangle %d has a corner that is no finite number", i)
		}
		if rounded.hasArea() {
			faces = append(faces, face)
			m.layers |= t.Layers
			m.hash += rounded.hash()
		}
	}
	m.faces, m.bounds = plant(&m.tree, faces, leafTriangles, func(f *meshFace) (Box, Layers) {
		t := f.triangle()
		return t.Bounds(), f.layers
	})
	return m, nil
}

// hasArea is false for a triangle that is so thin, for its length, that its normal is noise.
func (t *Triangle) hasArea() bool {
	const leastWidthShare = 1e-7
	size := t.Bounds().halfSize()
	return t.Area() > leastWidthShare*size.Dot(size)
}

// Len returns the number of triangles.
func (m *Mesh) Len() int { return len(m.faces) }

// Triangles visits the triangles, in the mesh's own axes.
func (m *Mesh) Triangles() iter.Seq[Triangle] {
	return func(yield func(Triangle) bool) {
		for i := range m.faces {
			if !yield(m.faces[i].triangle()) {
				return
			}
		}
	}
}

// PlacedMesh is one copy of a mesh in a world.
type PlacedMesh struct {
	Mesh *Mesh
	At   Affine
}

type meshCopy struct {
	bounds Box
	PlacedMesh
	toMesh   Affine
	mirrored bool
}

func newMeshCopy(placed PlacedMesh) (meshCopy, error) {
	c := meshCopy{placed.At.Box(placed.Mesh.bounds), placed, placed.At.inverse(), placed.At.Determinant() < 0}
	if !withinLimits(c.bounds) {
		return c, fmt.Errorf("reaches beyond %d units from the origin", MaxCoordinate)
	}
	if !finite(c.toMesh.Determinant()) {
		return c, errors.New("is scaled to nothing along an axis")
	}
	return c, nil
}

func withinLimits(b Box) bool {
	limits := Box{}.Grow(MaxCoordinate)
	return limits.Contains(b.Min) && limits.Contains(b.Max)
}

// place takes one of the mesh's triangles into the world. A mirror does not turn it inside out.
func (m *meshCopy) place(t *Triangle) {
	if m.mirrored {
		t.B, t.C = t.C, t.B
	}
	t.A, t.B, t.C = m.At.Point(t.A), m.At.Point(t.B), m.At.Point(t.C)
}

func (m *meshCopy) meet(c *triangleCaster, long bool) {
	var search treeSearch
	local := m.toMesh.Box(c.bounds)
	search.within(&m.Mesh.tree, &local, c.layers)
	if long {
		search.along(&m.Mesh.tree, m.toMesh.Point(c.from), m.toMesh.vector(c.travel), m.toMesh.reach(c.halfWithMargin()))
	}
	for first, end := search.next(c.limit()); first < end; first, end = search.next(c.limit()) {
		for i := first; i < end; i++ {
			if t := m.Mesh.faces[i].triangle(); t.Layers&c.layers != 0 && !t.beside(&local) {
				m.place(&t)
				c.meet(&t)
			}
		}
	}
}

// visit reports whether yield wants more.
func (m *meshCopy) visit(area *Box, layers Layers, yield func(Triangle) bool) bool {
	var search treeSearch
	local := m.toMesh.Box(*area)
	search.within(&m.Mesh.tree, &local, layers)
	for i := range search.items {
		t := m.Mesh.faces[i].triangle()
		m.place(&t)
		if t.Layers&layers != 0 && !t.beside(area) && !yield(t) {
			return false
		}
	}
	return true
}
