// Package gltftest writes small glTF files for tests and benchmarks. Its axes are Blender's, with Z up, and its units are
// metres.
package gltftest

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/physics"
)

type vec = physics.Vec3

// Scene is a file in the making. Wherever it takes more JSON, that is the inside of an object, or "".
type Scene struct {
	// More is added to the document, and SceneMore to its scene.
	More, SceneMore string
	// BufferName, if set, is the file that Buffer must be saved as. Otherwise that is embedded.
	BufferName string
	Buffer     []byte

	nodes, meshes, materials, accessors, views []string
	isChild                                    map[int]bool
}

func object(members ...string) string {
	return "{" + strings.Join(slices.DeleteFunc(members, func(m string) bool { return m == "" }), ",") + "}"
}

func push(list *[]string, item string) int {
	*list = append(*list, item)
	return len(*list) - 1
}

// Material adds one, and returns its index.
func (s *Scene) Material(json string) int { return push(&s.materials, object(json)) }

// Mesh adds one with a material, or -1 for none, and returns its index. Its texture coordinates are its X and Y.
func (s *Scene) Mesh(material int, triangles ...physics.Triangle) int {
	var positions, uvs []float32
	for _, t := range triangles {
		for _, c := range []vec{t.A, t.B, t.C} {
			positions = append(positions, float32(c.X), float32(c.Z), float32(-c.Y))
			uvs = append(uvs, float32(c.X), float32(c.Y))
		}
	}
	attributes := fmt.Sprintf(`"attributes":{"POSITION":%d,"TEXCOORD_0":%d}`, s.Accessor(positions, 3), s.Accessor(uvs, 2))
	painted := ""
	if material >= 0 {
		painted = fmt.Sprintf(`"material":%d`, material)
	}
	return push(&s.meshes, `{"primitives":[`+object(attributes, painted)+`]}`)
}

// Accessor adds some vectors of a width, in the format's own axes, and returns its index.
func (s *Scene) Accessor(numbers []float32, width int) int {
	view := push(&s.views, fmt.Sprintf(`{"buffer":0,"byteOffset":%d,"byteLength":%d}`, len(s.Buffer), 4*len(numbers)))
	s.Buffer, _ = binary.Append(s.Buffer, binary.LittleEndian, numbers) // floats always encode
	return push(&s.accessors, fmt.Sprintf(`{"bufferView":%d,"componentType":5126,"count":%d,"type":"VEC%d"}`, view, len(numbers)/width, width))
}

// Node adds one with a mesh, or -1 for none, and returns its index.
func (s *Scene) Node(name string, mesh int, at vec, json string, children ...int) int {
	members := []string{fmt.Sprintf(`"name":%q,"translation":[%v,%v,%v]`, name, at.X, at.Z, -at.Y), json}
	if mesh >= 0 {
		members = append(members, fmt.Sprintf(`"mesh":%d`, mesh))
	}
	if s.isChild == nil {
		s.isChild = map[int]bool{}
	}
	for _, child := range children {
		s.isChild[child] = true
	}
	if len(children) > 0 {
		members = append(members, `"children":`+list(children))
	}
	return push(&s.nodes, object(members...))
}

func list(numbers []int) string { return strings.ReplaceAll(fmt.Sprint(numbers), " ", ",") }

// Block adds a node that is a box, with no material.
func (s *Scene) Block(low, high vec, json string) int {
	return s.Node("block", s.Mesh(-1, Box(low, high)...), vec{}, json)
}

// Bytes returns the .gltf.
func (s *Scene) Bytes() []byte {
	var roots []int
	for i := range s.nodes {
		if !s.isChild[i] {
			roots = append(roots, i)
		}
	}
	uri := cmp.Or(s.BufferName, "data:application/octet-stream;base64,"+base64.StdEncoding.EncodeToString(s.Buffer))
	array := func(name string, items []string) string {
		return fmt.Sprintf("%q: [%s]", name, strings.Join(items, ",\n"))
	}
	return []byte(object(
		`"asset":{"version":"2.0"}`, array("scenes", []string{object(`"nodes":`+list(roots), s.SceneMore)}),
		array("nodes", s.nodes), array("meshes", s.meshes), array("materials", s.materials), array("accessors", s.accessors),
		array("bufferViews", s.views), fmt.Sprintf(`"buffers":[{"uri":%q,"byteLength":%d}]`, uri, len(s.Buffer)), s.More))
}

// Box returns a closed box whose fronts face out.
func Box(low, high vec) (triangles []physics.Triangle) {
	center := low.Lerp(high, 0.5)
	half := high.Sub(center)
	axes := []vec{{X: half.X}, {Y: half.Y}, {Z: half.Z}}
	for i, axis := range axes {
		for _, side := range []float64{1, -1} {
			middle := center.AddScaled(axis, side)
			u, v := axes[(i+1)%3].Scale(side), axes[(i+2)%3]
			a, c := middle.Sub(u).Sub(v), middle.Add(u).Add(v)
			triangles = append(triangles,
				physics.Triangle{A: a, B: middle.Add(u).Sub(v), C: c, Layers: physics.LayerSolid},
				physics.Triangle{A: a, B: c, C: middle.Sub(u).Add(v), Layers: physics.LayerSolid})
		}
	}
	return triangles
}

// Cone returns the sides of an upright cone, which is cut off where it has narrowed to a second radius.
func Cone(sides int, bottom, top, bottomRadius, topRadius float64) (triangles []physics.Triangle) {
	at := func(side int, radius, z float64) vec {
		return vec{X: radius, Z: z}.RotateZ(360 * float64(side%sides) / float64(sides))
	}
	for side := range sides {
		a, c := at(side, bottomRadius, bottom), at(side+1, topRadius, top)
		triangles = append(triangles,
			physics.Triangle{A: a, B: at(side+1, bottomRadius, bottom), C: c}, physics.Triangle{A: a, B: c, C: at(side, topRadius, top)})
	}
	return triangles
}
