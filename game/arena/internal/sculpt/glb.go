package main

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"maps"
	"math"
	"slices"

	"github.com/hindsight/hindsight/physics"
)

const unitsPerMetre = 32

// The format's numbers for the types of a component.
const (
	unsignedByte  = 5121
	unsignedShort = 5123
	float         = 5126
)

// The format's numbers for what a buffer view is bound as.
const (
	vertexData = 34962
	indexData  = 34963
)

// object is a piece of JSON.
type object = map[string]any

type writer struct {
	buffer           bytes.Buffer
	views, accessors []object
}

// inFile turns a direction to the format's axes, which have Y up and Z forward.
func inFile(v vec) [3]float32 { return [3]float32{float32(v.Y), float32(v.Z), float32(v.X)} }

func metres(v vec) [3]float32 { return inFile(v.Scale(1.0 / unitsPerMetre)) }

func fromFloor(v vec) [3]float32 { return metres(v.Sub(vec{Z: floorZ})) }

func rotation(q physics.Quat) [4]float32 {
	q = q.Normalize()
	return [4]float32{float32(q.Y), float32(q.Z), float32(q.X), float32(q.W)}
}

// store appends an accessor, and returns its index. target is zero for what is no part of a mesh.
func store[T any](w *writer, data []T, kind string, component, target int, more object) int {
	start := w.buffer.Len()
	_ = binary.Write(&w.buffer, binary.LittleEndian, data) // a buffer takes any numbers
	view := object{"buffer": 0, "byteOffset": start, "byteLength": w.buffer.Len() - start}
	w.buffer.Write(make([]byte, -w.buffer.Len()&3))
	if target != 0 {
		view["target"] = target
	}
	accessor := object{"bufferView": len(w.views), "count": len(data), "type": kind, "componentType": component}
	maps.Copy(accessor, more)
	w.views = append(w.views, view)
	w.accessors = append(w.accessors, accessor)
	return len(w.accessors) - 1
}

func (w *writer) primitive(m material, s *surface) object {
	var positions, normals [][3]float32
	var joints, weights [][4]uint8
	low, high := fromFloor(s.vertices[0].at), fromFloor(s.vertices[0].at)
	for _, v := range s.vertices {
		p := fromFloor(v.at)
		share := uint8(math.Round(v.parentShare * math.MaxUint8))
		for i := range p {
			low[i], high[i] = min(low[i], p[i]), max(high[i], p[i])
		}
		bound := [4]uint8{uint8(v.joint)}
		if share > 0 {
			bound[1] = uint8(skeleton[v.joint].parent)
		}
		positions = append(positions, p)
		normals = append(normals, inFile(v.normal))
		joints = append(joints, bound)
		weights = append(weights, [4]uint8{math.MaxUint8 - share, share})
	}
	return object{"material": m, "indices": store(w, s.indices, "SCALAR", unsignedShort, indexData, nil), "attributes": object{
		"POSITION":  store(w, positions, "VEC3", float, vertexData, object{"min": low, "max": high}),
		"NORMAL":    store(w, normals, "VEC3", float, vertexData, nil),
		"JOINTS_0":  store(w, joints, "VEC4", unsignedByte, vertexData, nil),
		"WEIGHTS_0": store(w, weights, "VEC4", unsignedByte, vertexData, object{"normalized": true}),
	}}
}

func (w *writer) animation(c clip) object {
	var times []float32
	var places [][3]float32
	var turns [grip][][4]float32
	for key := range c.keys + 1 {
		t := float64(key) / float64(c.keys)
		p := c.pose(t)
		times = append(times, float32(t*c.seconds))
		places = append(places, fromFloor(p.hips))
		for j := range grip {
			turns[j] = append(turns[j], rotation(p.local(j)))
		}
	}
	input := store(w, times, "SCALAR", float, 0, object{"min": times[:1], "max": times[c.keys:]})
	var samplers, channels []object
	add := func(j joint, path string, output int) {
		channels = append(channels, object{"sampler": len(samplers), "target": object{"node": j, "path": path}})
		samplers = append(samplers, object{"input": input, "output": output})
	}
	add(hips, "translation", store(w, places, "VEC3", float, 0, nil))
	for j := range grip {
		add(j, "rotation", store(w, turns[j], "VEC4", float, 0, nil))
	}
	return object{"name": c.name, "samplers": samplers, "channels": channels}
}

// nodes has the joints, then the hit shapes, and last the mesh.
func nodes(f *figure) (list []object) {
	add := func(parent joint, at vec, node object) {
		node["translation"] = fromFloor(at)
		if parent >= 0 {
			children, _ := list[parent]["children"].([]int)
			list[parent]["children"] = append(children, len(list))
			node["translation"] = metres(at.Sub(rest(parent)))
		}
		list = append(list, node)
	}
	for _, j := range skeleton {
		add(j.parent, j.at, object{"name": j.name})
	}
	for _, s := range f.shapes {
		add(s.joint, s.centre, object{"name": s.node, "rotation": rotation(s.turn), "scale": metres(s.half)})
	}
	return append(list, object{"name": "trooper", "mesh": 0, "skin": 0})
}

func (w *writer) skin() object {
	var joints []joint
	var inverseBinds [][16]float32
	for j := range jointCount {
		at := fromFloor(rest(j))
		joints = append(joints, j)
		inverseBinds = append(inverseBinds, [16]float32{0: 1, 5: 1, 10: 1, 12: -at[0], -at[1], -at[2], 1})
	}
	return object{"joints": joints, "inverseBindMatrices": store(w, inverseBinds, "MAT4", float, 0, nil)}
}

func encode(f *figure, clips []clip) ([]byte, error) {
	w := &writer{}
	var primitives, looks, animations []object
	for m := range materialCount {
		primitives = append(primitives, w.primitive(m, &f.surfaces[m]))
		looks = append(looks, object{"name": materials[m].name, "pbrMetallicRoughness": object{
			"baseColorFactor": materials[m].linear, "metallicFactor": 0, "roughnessFactor": 0.5,
		}})
	}
	for _, c := range clips {
		animations = append(animations, w.animation(c))
	}

	tree := nodes(f)
	skin := w.skin()
	text, err := json.Marshal(object{
		"asset":       object{"version": "2.0", "generator": "Hindsight sculpt"},
		"scene":       0,
		"scenes":      []object{{"nodes": []int{0, len(tree) - 1}}},
		"nodes":       tree,
		"skins":       []object{skin},
		"meshes":      []object{{"primitives": primitives}},
		"materials":   looks,
		"animations":  animations,
		"accessors":   w.accessors,
		"bufferViews": w.views,
		"buffers":     []object{{"byteLength": w.buffer.Len()}},
	})

	// A chunk is padded to a multiple of four bytes.
	text = append(text, bytes.Repeat([]byte(" "), -len(text)&3)...)
	chunk := func(kind string, data []byte) []byte {
		return slices.Concat(binary.LittleEndian.AppendUint32(nil, uint32(len(data))), []byte(kind), data)
	}
	const header = "glTF\x02\x00\x00\x00"
	body := slices.Concat(chunk("JSON", text), chunk("BIN\x00", w.buffer.Bytes()))
	return append(binary.LittleEndian.AppendUint32([]byte(header), uint32(len(header)+4+len(body))), body...), err
}
