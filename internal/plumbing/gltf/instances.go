package gltf

import (
	"fmt"

	"github.com/hindsight/hindsight/physics"
)

// readInstances reads EXT_mesh_gpu_instancing, by which one node shows its mesh many times.
func (r *reader) readInstances() error {
	total := 0
	for i := range r.doc.Nodes {
		instances, err := r.instancesOf(r.doc.Nodes[i].Extensions.Instancing.Attributes, MaxInstances-total)
		if err != nil {
			return fmt.Errorf("node %d: %w", i, err)
		}
		r.out.Nodes[i].Instances = instances
		total += len(instances)
	}
	return nil
}

func (r *reader) instancesOf(attributes map[string]int, most int) ([]physics.Affine, error) {
	var poses []Node
	for _, kind := range []struct {
		name  string
		width int
		set   func(*Node, []float32)
	}{
		{"TRANSLATION", 3, func(n *Node, v []float32) { n.Translation = vector(v) }},
		{"SCALE", 3, func(n *Node, v []float32) { n.Scale = vector(v) }},
		{"ROTATION", 4, func(n *Node, v []float32) {
			n.Rotation = physics.Quat{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2]), W: float64(v[3])}.Normalize()
		}},
	} {
		index, given := attributes[kind.name]
		if !given {
			continue
		}
		numbers, _, err := r.accessor(index, kind.width)
		if err != nil {
			return nil, err
		}
		count := len(numbers) / kind.width
		if count > most {
			return nil, overLimit("instances", MaxInstances)
		}
		for i := range count {
			if i == len(poses) {
				poses = append(poses, Node{Scale: physics.Vec3{X: 1, Y: 1, Z: 1}})
			}
			kind.set(&poses[i], numbers[i*kind.width:])
		}
	}

	var instances []physics.Affine
	for i := range poses {
		instances = append(instances, poses[i].compose())
	}
	return instances, nil
}
