package scenery

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/hindsight/hindsight/internal/plumbing/gltf"
	"github.com/hindsight/hindsight/physics/maps"
)

// Mesh is a mesh at several levels of detail, the finest first.
type Mesh struct {
	Vertices []maps.Vertex
	Indices  []uint32
	Parts    []Part
	// Shown has, for each level of detail, the copies to draw in this pass.
	Shown [][]Rows
	// errors says how far each level strays from the true shape.
	errors []float32
}

// Part is the triangles of a mesh that share a material.
type Part struct {
	Shading *maps.Shading
	// Culled is set if its triangles are not drawn from behind. What stops a shot is always drawn.
	Culled bool
	// Ranges has the first index and the count, for each level of detail.
	Ranges [][2]int
}

func newMesh(key meshKey) *Mesh {
	const (
		finestCellUnits, coarsestCellUnits = 4, 256
		// A level is kept only if it has at most this share of the triangles of the one before.
		worthShare = 0.7
	)
	m := &Mesh{errors: []float32{0}}
	for _, part := range key.source.Parts {
		culled := !part.Shading.DoubleSided && !key.mirrored && (!key.solid || part.Shading.Alpha == gltf.Blend)
		m.Parts = append(m.Parts, Part{part.Shading, culled, [][2]int{{len(m.Indices), len(part.Indices)}}})
		for _, index := range part.Indices {
			m.Indices = append(m.Indices, uint32(len(m.Vertices))+index)
		}
		m.Vertices = append(m.Vertices, part.Vertices...)
	}

	before := len(m.Indices)
	for cellUnits := float32(finestCellUnits); cellUnits <= coarsestCellUnits; cellUnits *= 2 {
		first := len(m.Indices)
		ranges := make([][2]int, len(m.Parts))
		strayed := float32(0)
		for i, part := range m.Parts {
			ranges[i][0] = len(m.Indices)
			strayed = max(strayed, m.appendClustered(m.Indices[part.Ranges[0][0]:][:part.Ranges[0][1]], cellUnits))
			ranges[i][1] = len(m.Indices) - ranges[i][0]
		}
		if count := len(m.Indices) - first; float32(count) > worthShare*float32(before) || before == 0 {
			m.Indices = m.Indices[:first]
			continue
		}
		before = len(m.Indices) - first
		m.errors = append(m.errors, strayed)
		for i := range m.Parts {
			m.Parts[i].Ranges = append(m.Parts[i].Ranges, ranges[i])
		}
	}
	m.Shown = make([][]Rows, len(m.errors))
	return m
}

// appendClustered appends the triangles that are left when the vertices in each cell of a grid become one. It returns the
// furthest that any vertex moved.
func (m *Mesh) appendClustered(indices []uint32, cellUnits float32) (strayed float32) {
	type cell [3]int32
	cellOf := func(index uint32) (c cell) {
		for axis, units := range m.Vertices[index].Position {
			c[axis] = int32(math.Floor(float64(units/cellUnits + 0.5)))
		}
		return c
	}
	standsFor := map[cell]uint32{}
	for corners := range slices.Chunk(indices, 3) {
		var kept [3]uint32
		for i, index := range corners {
			c := cellOf(index)
			if _, taken := standsFor[c]; !taken {
				standsFor[c] = index
			}
			kept[i] = standsFor[c]
			moved := mgl32.Vec3(m.Vertices[index].Position).Sub(m.Vertices[kept[i]].Position).Len()
			strayed = max(strayed, moved)
			if moved == 0 { // it keeps its own normal and texture
				kept[i] = index
			}
		}
		a, b, c := m.Vertices[kept[0]].Position, m.Vertices[kept[1]].Position, m.Vertices[kept[2]].Position
		if a != b && b != c && c != a {
			m.Indices = append(m.Indices, kept[:]...)
		}
	}
	return strayed
}
