package gltf

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/physics"
)

type nodeJSON struct {
	Name               string
	Children           []int
	Mesh, Skin         *int
	Matrix             *[16]float64
	Translation, Scale *[3]float64
	Rotation           *[4]float64
	Extras             Keys
	Extensions         struct {
		Lights     struct{ Light *int }                `json:"KHR_lights_punctual"`
		Instancing struct{ Attributes map[string]int } `json:"EXT_mesh_gpu_instancing"`
	}
}

type skinJSON struct {
	Joints              []int
	InverseBindMatrices *int
}

// Node is a joint, or a place for a mesh.
type Node struct {
	Name                      string
	Parent, Mesh, Skin, Light int // or None
	Translation, Scale        physics.Vec3
	Rotation                  physics.Quat
	// Local is those three together, with any shear that the file has.
	Local physics.Affine
	// Instances, in a level, are where its mesh is shown, if that is not once at the node itself.
	Instances []physics.Affine
	Keys      Keys
}

// Skin lists the nodes that move a mesh.
type Skin struct {
	Joints []int
	// InverseBinds has a matrix for each joint, column by column.
	InverseBinds [][16]float32
}

func (r *reader) readNodes() error {
	if len(r.doc.Nodes) > r.maxNodes {
		return overLimit("nodes", r.maxNodes)
	}
	r.out.Nodes = slices.Repeat([]Node{{Parent: None}}, len(r.doc.Nodes))
	for i := range r.doc.Nodes {
		if err := r.readNode(i); err != nil {
			return fmt.Errorf("node %d: %w", i, err)
		}
	}

	for i := range r.out.Nodes {
		for above, depth := i, 0; above != None; above, depth = r.out.Nodes[above].Parent, depth+1 {
			if depth >= MaxDepth {
				return fmt.Errorf("node %d is its own ancestor, or deeper than the limit of %d", i, MaxDepth)
			}
		}
	}
	return nil
}

func (r *reader) readNode(index int) (err error) {
	in := &r.doc.Nodes[index]
	node := &r.out.Nodes[index]
	for _, i := range in.Children {
		child, err := at(r.out.Nodes, i, "node")
		if err != nil {
			return err
		}
		if child.Parent != None {
			return fmt.Errorf("its child, node %d, has a parent already", i)
		}
		child.Parent = index
	}

	node.Mesh, err = optional(r.doc.Meshes, in.Mesh, "mesh")
	if err != nil {
		return err
	}
	node.Skin, err = optional(r.doc.Skins, in.Skin, "skin")
	if err != nil {
		return err
	}

	node.Light, err = optional(r.out.Lights, in.Extensions.Lights.Light, "light")
	if err != nil {
		return err
	}

	node.Name = in.Name
	node.Keys = in.Extras
	if m := in.Matrix; m != nil {
		node.decompose(m)
		node.Local = physics.Affine{X: vector(m[0:]), Y: vector(m[4:]), Z: vector(m[8:]), Origin: vector(m[12:])}
		return checkNumbers(in.Matrix[:])
	}
	t := cmp.Or(in.Translation, &[3]float64{})
	q := cmp.Or(in.Rotation, &[4]float64{})
	s := cmp.Or(in.Scale, &[3]float64{1, 1, 1})
	node.Translation, node.Scale = vector(t[:]), vector(s[:])
	node.Rotation = physics.Quat{X: q[0], Y: q[1], Z: q[2], W: q[3]}.Normalize()
	node.Local = node.compose()
	return checkNumbers(slices.Concat(t[:], q[:], s[:]))
}

func (n *Node) compose() physics.Affine {
	return physics.Affine{
		X: n.Rotation.Rotate(physics.Vec3{X: n.Scale.X}), Y: n.Rotation.Rotate(physics.Vec3{Y: n.Scale.Y}),
		Z: n.Rotation.Rotate(physics.Vec3{Z: n.Scale.Z}), Origin: n.Translation,
	}
}

func vector[T float32 | float64](v []T) physics.Vec3 {
	return physics.Vec3{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])}
}

// decompose reads a matrix, which the format requires to have no shear.
func (n *Node) decompose(m *[16]float64) {
	x, y, z := vector(m[0:]), vector(m[4:]), vector(m[8:])
	n.Translation = vector(m[12:])
	n.Scale = physics.Vec3{X: x.Len(), Y: y.Len(), Z: z.Len()}
	if x.Cross(y).Dot(z) < 0 {
		n.Scale.X = -n.Scale.X
		x = x.Scale(-1)
	}
	n.Rotation = AnglesOf(x, y).Quat()
}

// AnglesOf returns the orientation that has two vectors as its first axes.
func AnglesOf(forward, left physics.Vec3) physics.Angles {
	a := physics.AnglesOf(forward)
	_, right, up := a.Axes()
	a.Roll = physics.Atan2(left.Dot(up), 0-left.Dot(right))
	return a
}

func (r *reader) readSkins() error {
	for i := range r.doc.Skins {
		skin, err := r.readSkin(&r.doc.Skins[i])
		if err != nil {
			return fmt.Errorf("skin %d: %w", i, err)
		}
		r.out.Skins = append(r.out.Skins, skin)
	}
	return nil
}

func (r *reader) readSkin(in *skinJSON) (skin Skin, err error) {
	for _, joint := range in.Joints {
		if _, err := at(r.out.Nodes, joint, "node"); err != nil {
			return skin, err
		}
	}

	identity := [16]float32{0: 1, 5: 1, 10: 1, 15: 1}
	skin = Skin{in.Joints, slices.Repeat([][16]float32{identity}, len(in.Joints))}
	if in.InverseBindMatrices == nil {
		return skin, nil
	}

	numbers, width, err := r.accessor(*in.InverseBindMatrices, len(identity))
	if err != nil {
		return skin, err
	}
	if len(numbers) < width*len(skin.Joints) {
		return skin, fmt.Errorf("it has %d joints and %d inverse bind matrices", len(skin.Joints), len(numbers)/width)
	}
	for i := range skin.InverseBinds {
		copy(skin.InverseBinds[i][:], numbers[i*width:])
	}
	return skin, nil
}

// orderNodes takes every tree that holds a node of the scene or a joint. A file with no scene shows them all.
func (r *reader) orderNodes() error {
	wanted := slices.Repeat([]bool{len(r.doc.Scenes) == 0}, len(r.out.Nodes))
	var members []int
	if len(r.doc.Scenes) > 0 {
		scene, err := at(r.doc.Scenes, *cmp.Or(r.doc.Scene, new(int)), "scene")
		if err != nil {
			return err
		}
		members = scene.Nodes
		r.out.Keys = scene.Extras
	}
	for _, skin := range r.out.Skins {
		members = append(members, skin.Joints...)
	}

	for _, i := range members {
		if _, err := at(r.out.Nodes, i, "the scene's node"); err != nil {
			return err
		}
		for ; i != None && !wanted[i]; i = r.out.Nodes[i].Parent {
			wanted[i] = true
		}
	}

	for i, node := range r.out.Nodes {
		if wanted[i] && node.Parent == None {
			r.appendTree(i)
		}
	}
	return nil
}

func (r *reader) appendTree(node int) {
	r.out.Order = append(r.out.Order, node)
	for _, child := range r.doc.Nodes[node].Children {
		r.appendTree(child)
	}
}
