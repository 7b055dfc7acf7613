package gltf

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/physics"
)

type primitiveJSON struct {
	Attributes              map[string]int
	Indices, Material, Mode *int
}

// The modes of a primitive that have a surface.
const (
	triangles = 4 + iota
	triangleStrip
	triangleFan
)

// Primitive is the triangles of a mesh that share a material.
type Primitive struct {
	Vertices []Vertex
	Indices  []uint32
	Material int // or None
	// Faceted is set if the file gives no normals.
	Faceted bool
}

// Vertex is model.Vertex, except that Bones index a skin's joints. Its weights add up to 1.
type Vertex struct {
	Position, Normal [3]float32
	UV               [2]float32
	Color            [3]float32
	Bones            [4]uint16
	Weights          [4]float32
}

func (r *reader) readMeshes() error {
	r.out.Meshes = make([][]Primitive, len(r.doc.Meshes))
	for i, mesh := range r.doc.Meshes {
		for _, in := range mesh.Primitives {
			mode := *cmp.Or(in.Mode, new(triangles))
			if _, placed := in.Attributes["POSITION"]; !placed || mode < triangles {
				continue
			}
			p, err := r.readPrimitive(&in, mode)
			if err != nil {
				return fmt.Errorf("mesh %d: %w", i, err)
			}
			if len(p.Indices) > 0 {
				r.out.Meshes[i] = append(r.out.Meshes[i], p)
			}
		}
	}
	return nil
}

func (r *reader) readPrimitive(in *primitiveJSON, mode int) (p Primitive, err error) {
	p.Material, err = optional(r.doc.Materials, in.Material, "material")
	if err != nil {
		return p, err
	}

	positions, _, err := r.accessor(in.Attributes["POSITION"], 3)
	if err != nil {
		return p, err
	}
	r.vertices += len(positions) / 3
	if r.vertices > MaxVertices {
		return p, overLimit("vertices", MaxVertices)
	}

	p.Vertices = make([]Vertex, len(positions)/3)
	for i := range p.Vertices {
		p.Vertices[i] = Vertex{Position: [3]float32(positions[3*i:]), Color: [3]float32{1, 1, 1}}
	}

	var layout mapping
	if p.Material != None {
		layout = r.out.Materials[p.Material].mapping
	}
	for _, kind := range []struct {
		name   string
		widths []int
		of     func(*Vertex) []float32
	}{
		{"NORMAL", []int{3}, func(v *Vertex) []float32 { return v.Normal[:] }},
		{fmt.Sprint("TEXCOORD_", layout.uvSet), []int{2}, func(v *Vertex) []float32 { return v.UV[:] }},
		{"COLOR_0", []int{3, 4}, func(v *Vertex) []float32 { return v.Color[:] }},
	} {
		numbers, err := r.attribute(in, kind.name, len(p.Vertices), kind.widths...)
		if err != nil {
			return p, err
		}
		for i := 0; numbers != nil && i < len(p.Vertices); i++ {
			copy(kind.of(&p.Vertices[i]), numbers[len(numbers)/len(p.Vertices)*i:])
		}
	}

	for i := 0; layout != (mapping{}) && i < len(p.Vertices); i++ {
		p.Vertices[i].UV = layout.apply(p.Vertices[i].UV)
	}

	if err := r.readWeights(in, p.Vertices); err != nil {
		return p, err
	}
	p.Indices, err = r.readIndices(in, len(p.Vertices), mode)
	if err != nil {
		return p, err
	}
	if _, given := in.Attributes["NORMAL"]; !given {
		p.Faceted = true
		p.findNormals()
	}
	return p, nil
}

// attribute returns nil if the primitive lacks it.
func (r *reader) attribute(in *primitiveJSON, name string, vertices int, widths ...int) ([]float32, error) {
	index, given := in.Attributes[name]
	if !given {
		return nil, nil
	}
	numbers, width, err := r.accessor(index, widths...)
	if err == nil && len(numbers) != width*vertices {
		err = fmt.Errorf("its %s has %d elements for %d vertices", name, len(numbers)/width, vertices)
	}
	return numbers, err
}

// readWeights keeps the four strongest joints of each vertex.
func (r *reader) readWeights(in *primitiveJSON, vertices []Vertex) error {
	for set := 0; ; set++ {
		joints, err := r.attribute(in, fmt.Sprint("JOINTS_", set), len(vertices), 4)
		if err != nil {
			return err
		}
		weights, err := r.attribute(in, fmt.Sprint("WEIGHTS_", set), len(vertices), 4)
		if err != nil {
			return err
		} else if joints == nil || weights == nil {
			break
		}
		for i, weight := range weights {
			v := &vertices[i/4]
			if weakest := slices.Index(v.Weights[:], slices.Min(v.Weights[:])); weight > v.Weights[weakest] {
				if joints[i] < 0 || joints[i] >= MaxNodes {
					return fmt.Errorf("joint %.0f of vertex %d does not exist", joints[i], i/4)
				}
				v.Bones[weakest] = uint16(joints[i])
				v.Weights[weakest] = weight
			}
		}
	}

	for i := range vertices {
		w := &vertices[i].Weights
		if sum := w[0] + w[1] + w[2] + w[3]; sum > 0 {
			*w = [4]float32{w[0] / sum, w[1] / sum, w[2] / sum, w[3] / sum}
		} else {
			w[0] = 1
		}
	}
	return nil
}

// readIndices returns three for each triangle, whatever the mode.
func (r *reader) readIndices(in *primitiveJSON, vertices, mode int) (indices []uint32, err error) {
	var corners []uint32
	if in.Indices == nil {
		for i := range vertices {
			corners = append(corners, uint32(i))
		}
	} else {
		numbers, _, err := r.accessor(*in.Indices, 1)
		if err != nil {
			return nil, err
		}
		for _, n := range numbers {
			if n < 0 || int(n) >= vertices {
				return nil, fmt.Errorf("vertex %.0f does not exist: there are %d", n, vertices)
			}
			corners = append(corners, uint32(n))
		}
	}

	count := len(corners) / 3
	if mode != triangles {
		count = len(corners)
	}
	r.triangles += count
	if r.triangles > MaxTriangles {
		return nil, overLimit("triangles", MaxTriangles)
	}

	switch mode {
	case triangles:
		return corners[:3*count], nil
	case triangleStrip:
		for i := range len(corners) - 2 {
			indices = append(indices, corners[i], corners[i+1+i%2], corners[i+2-i%2])
		}
	case triangleFan:
		for i := range len(corners) - 2 {
			indices = append(indices, corners[i+1], corners[i+2], corners[0])
		}
	default:
		return nil, fmt.Errorf("its mode %d is unknown", mode)
	}
	return indices, nil
}

// findNormals gives each vertex the mean of the triangles that share it.
func (p *Primitive) findNormals() {
	sums := make([]physics.Vec3, len(p.Vertices))
	for corners := range slices.Chunk(p.Indices, 3) {
		corner := func(i int) physics.Vec3 { return vector(p.Vertices[corners[i]].Position[:]) }
		normal := corner(1).Sub(corner(0)).Cross(corner(2).Sub(corner(0)))
		for _, i := range corners {
			sums[i] = sums[i].Add(normal)
		}
	}
	for i, sum := range sums {
		n := sum.Normalize()
		p.Vertices[i].Normal = [3]float32{float32(n.X), float32(n.Y), float32(n.Z)}
	}
}
