package maps

import (
	"cmp"
	"fmt"
	"io/fs"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/internal/plumbing/gltf"
	"github.com/hindsight/hindsight/physics"
)

// Prefab is a glTF file that a level made in code can hold many copies of, such as a tree or a house. Its meshes are
// stored once. Its spawns, items, lights and doors come with each copy.
type Prefab struct {
	name   string
	file   *gltf.File
	beside gltf.Beside
	meshes []*Mesh // by the file's index
	// metresPerUnit is the scale that the file states.
	metresPerUnit float64
}

// OpenPrefab reads a .glb or a .gltf. Whatever the file names must lie in its folder, or below that.
func OpenPrefab(files fs.FS, name string) (*Prefab, error) {
	data, beside, err := gltf.Open(files, name)
	var p *Prefab
	if err == nil {
		p, err = readPrefab(stem(path.Base(name)), data, beside)
	}
	if err != nil {
		return nil, fmt.Errorf("prefab %s: %w", name, err)
	}
	return p, nil
}

// scaleKey is the custom property of a scene that says how many metres one of its units is.
const scaleKey = "metres_per_unit"

func readPrefab(name string, data []byte, beside gltf.Beside) (*Prefab, error) {
	file, err := gltf.ReadLevel(data, beside)
	if err != nil {
		return nil, err
	}
	p := &Prefab{name: name, file: file, beside: beside, metresPerUnit: 1}
	if stated := strings.TrimSpace(cmp.Or(file.Keys[scaleKey], file.Keys["meters_per_unit"])); stated != "" {
		var ok bool
		p.metresPerUnit, ok = parseNumber(stated)
		if !ok || !(p.metresPerUnit > 0) {
			return nil, fmt.Errorf("the scene's %s is %.40q: use a number over 0", scaleKey, stated)
		}
	}
	for _, primitives := range file.Meshes {
		p.meshes = append(p.meshes, p.meshOf(primitives))
	}
	file.Meshes = nil
	return p, nil
}

// upright turns the format's axes, in which Y is up, into Blender's and the engine's.
func upright(v physics.Vec3) physics.Vec3 { return physics.Vec3{X: v.X, Y: 0 - v.Z, Z: v.Y} }

// uprightTransform is upright for a transform, whose lengths it also turns from metres into units.
func uprightTransform(a physics.Affine) physics.Affine {
	return physics.Affine{X: upright(a.X), Y: upright(a.Z.Scale(-1)), Z: upright(a.Y), Origin: upright(a.Origin).Scale(UnitsPerMetre)}
}

func (p *Prefab) meshOf(primitives []gltf.Primitive) *Mesh {
	mesh := new(Mesh)
	for i, in := range primitives {
		part := MeshPart{Vertices: make([]Vertex, len(in.Vertices)), Indices: in.Indices, Shading: (*Shading)(&unpainted)}
		if in.Material != gltf.None {
			part.Shading = (*Shading)(&p.file.Materials[in.Material])
		}
		for n, v := range in.Vertices {
			out := &part.Vertices[n]
			out.Position = single(upright(double(v.Position)).Scale(UnitsPerMetre))
			out.UV = v.UV
			out.Color = [4]uint8{displayed(v.Color[0]), displayed(v.Color[1]), displayed(v.Color[2]), math.MaxUint8}
			if !in.Faceted {
				out.Normal = single(upright(double(v.Normal)))
			}
		}
		first := double(part.Vertices[part.Indices[0]].Position)
		if i == 0 {
			mesh.Bounds = physics.Box{Min: first, Max: first}
		}
		for _, index := range part.Indices {
			corner := double(part.Vertices[index].Position)
			mesh.Bounds = mesh.Bounds.Union(physics.Box{Min: corner, Max: corner})
		}
		mesh.Parts = append(mesh.Parts, part)
	}
	return mesh
}

// unpainted is for a mesh with no material: the grey of plaster, on which light and shade show.
var unpainted = gltf.Material{Color: [4]float64{0.5, 0.48, 0.45, 1}, Roughness: 0.9}

func displayed(linear float32) uint8 {
	return uint8(float32(min(gltf.Displayed(float64(linear)), 1)*math.MaxUint8) + 0.5)
}

func (part *MeshPart) triangles(yield func(physics.Triangle) bool) {
	for corners := range slices.Chunk(part.Indices, 3) {
		corner := func(i int) physics.Vec3 { return double(part.Vertices[corners[i]].Position) }
		if !yield(physics.Triangle{A: corner(0), B: corner(1), C: corner(2)}) {
			return
		}
	}
}
