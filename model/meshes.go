package model

import (
	"fmt"
	"image"
	"slices"

	"github.com/hindsight/hindsight/internal/plumbing/gltf"
	"github.com/hindsight/hindsight/physics"
)

// Mesh is the triangles of a model that share a material. Do not change it.
type Mesh struct {
	Vertices []Vertex
	// Indices names three vertices for each triangle, anticlockwise as seen from outside.
	Indices  []uint32
	Material Material
}

// Vertex is a corner of a triangle. Its bones, from [Figure.Bones], take it into the world.
type Vertex struct {
	Position, Normal [3]float32
	UV               [2]float32
	// Color is linear, and multiplies the material's.
	Color   [3]float32
	Bones   [4]uint16
	Weights [4]float32
}

// Skin returns where some bones put the vertex.
func (v *Vertex) Skin(bones []Matrix) (p physics.Vec3) {
	for i, weight := range v.Weights {
		if weight != 0 {
			p = p.AddScaled(bones[v.Bones[i]].Point(vector(v.Position[:])), float64(weight))
		}
	}
	return p
}

// Material is the base colour of a mesh.
type Material struct {
	Name string
	// Color is linear, with its opacity last. It multiplies the texture.
	Color [4]float64
	// Texture may be nil. Unless the material is Opaque, its opacity blends or cuts holes.
	Texture             *Texture
	Opaque, DoubleSided bool
}

// Texture is an image that stays packed until it is drawn. Several materials may share it.
type Texture gltf.Image

// Decode unpacks the image.
func (t *Texture) Decode() image.Image { return (*gltf.Image)(t).Decode() }

// Shading is the whole of a glTF material, for package render.
type Shading gltf.Material

// Shading returns that of one of the model's meshes.
func (m *Model) Shading(mesh int) *Shading { return m.shadings[mesh] }

// bone is a joint, or the root for none, as a mesh is bound to it. A model's are in the order of its joints.
type bone struct {
	joint       int
	inverseBind Matrix
}

// Meshes returns what there is to draw: one for each material.
func (m *Model) Meshes() []Mesh { return m.meshes }

// mesher gathers the primitives of all nodes by material.
type mesher struct {
	*builder
	meshOf            map[int]int
	boneOf            map[bone]uint16
	vertices, indices int
}

func (b *builder) addMeshes() error {
	m := &mesher{builder: b, meshOf: map[int]int{}, boneOf: map[bone]uint16{}}
	for index := range b.joints {
		node := &b.file.Nodes[b.joints[index].Node]
		if kind, _ := limbNamed(node.Name); node.Mesh == none || kind != physics.ShapeNone || b.holdsLimbMesh(index) {
			continue
		}
		for i := range b.file.Meshes[node.Mesh] {
			if err := m.add(index, &b.file.Meshes[node.Mesh][i]); err != nil {
				return fmt.Errorf("node %d: %w", b.joints[index].Node, err)
			}
		}
	}
	m.sortBones()
	return nil
}

func (m *mesher) add(joint int, p *gltf.Primitive) (err error) {
	m.vertices += len(p.Vertices)
	m.indices += len(p.Indices)
	if m.vertices > gltf.MaxVertices || m.indices > 3*gltf.MaxTriangles {
		return fmt.Errorf("the scene has over %d vertices or %d triangles, which are the limits", gltf.MaxVertices, gltf.MaxTriangles)
	}

	mesh := m.meshFor(p.Material)
	firstVertex := len(mesh.Vertices)
	firstIndex := len(mesh.Indices)
	for _, v := range p.Vertices {
		mesh.Vertices = append(mesh.Vertices, Vertex(v))
	}
	for _, i := range p.Indices {
		mesh.Indices = append(mesh.Indices, uint32(firstVertex)+i)
	}

	if skin := m.file.Nodes[m.joints[joint].Node].Skin; skin != none {
		err = m.bindToSkin(mesh.Vertices[firstVertex:], &m.file.Skins[skin])
	} else {
		m.bindToJoint(mesh.Vertices[firstVertex:], joint)
		if m.rest[joint].determinant() < 0 {
			slices.Reverse(mesh.Indices[firstIndex:]) // a mirror turns triangles inside out
		}
	}
	if len(m.bones) > MaxBones {
		return fmt.Errorf("over %d joints move the meshes, which is the limit: export only the bones that deform", MaxBones)
	}
	return err
}

func (m *mesher) meshFor(material int) *Mesh {
	if _, known := m.meshOf[material]; !known {
		in := &gltf.Plain
		if material != none {
			in = &m.file.Materials[material]
		}
		base := Material{in.Name, in.Color, (*Texture)(in.Images[gltf.BaseColor]), in.Alpha == gltf.Opaque, in.DoubleSided}
		m.meshOf[material] = len(m.meshes)
		m.meshes = append(m.meshes, Mesh{Material: base})
		m.shadings = append(m.shadings, (*Shading)(in))
	}
	return &m.meshes[m.meshOf[material]]
}

func (m *mesher) number(b bone) uint16 {
	number, known := m.boneOf[b]
	if !known {
		number = uint16(len(m.bones))
		m.boneOf[b] = number
		m.bones = append(m.bones, b)
	}
	return number
}

// bindToSkin ignores where the mesh's own node is, as the format says.
func (m *mesher) bindToSkin(vertices []Vertex, skin *gltf.Skin) error {
	numbers := map[uint16]uint16{}
	for i := range vertices {
		v := &vertices[i]
		for n, index := range v.Bones {
			v.Bones[n] = 0
			if v.Weights[n] == 0 {
				continue
			}
			if int(index) >= len(skin.Joints) {
				return fmt.Errorf("joint %d of its skin does not exist: there are %d", index, len(skin.Joints))
			}
			if _, known := numbers[index]; !known {
				c := &skin.InverseBinds[index]
				inverseBind := Matrix{vector(c[0:]), vector(c[4:]), vector(c[8:]), vector(c[12:])}
				numbers[index] = m.number(bone{m.jointOf[skin.Joints[index]], inverseBind})
			}
			v.Bones[n] = numbers[index]
		}
	}
	return nil
}

// bindToJoint moves vertices onto the nearest joint that moves, so that a scene of any number of still nodes takes one bone.
func (m *mesher) bindToJoint(vertices []Vertex, joint int) {
	place := identity
	for ; joint != none && !m.joints[joint].moves(); joint = m.joints[joint].parent {
		local := m.joints[joint].restOn(&identity)
		place = local.times(&place)
	}

	number := m.number(bone{joint, identity})
	normals := place.forNormals()
	for i := range vertices {
		v := &vertices[i]
		v.Position = toFloat32(place.Point(vector(v.Position[:])))
		v.Normal = toFloat32(normals.vector(vector(v.Normal[:])).Normalize())
		v.Bones = [4]uint16{number}
		v.Weights = [4]float32{1}
	}
}

func (m *mesher) sortBones() {
	slices.SortStableFunc(m.bones, func(a, b bone) int { return a.joint - b.joint })

	var renumbered [MaxBones]uint16
	for i, b := range m.bones {
		renumbered[m.boneOf[b]] = uint16(i)
	}
	for _, mesh := range m.meshes {
		for i := range mesh.Vertices {
			for n, old := range mesh.Vertices[i].Bones {
				mesh.Vertices[i].Bones[n] = renumbered[old]
			}
		}
	}
}
