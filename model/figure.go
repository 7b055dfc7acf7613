package model

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/plumbing/gltf"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// Figure is a model at one instant. game.World.Figure gives an entity's as the caller sees it. Its methods work out
// only the joints that they need, and keep nothing.
type Figure struct {
	Model     *Model
	Animation components.Animation
	At        netsync.Time
	TickRate  int
	// These are the entity's.
	Origin, Velocity physics.Vec3
	Angles           physics.Angles
}

// poser places a figure's joints, relative to its entity.
type poser struct {
	*Model
	mix
	// entity takes a point from the entity's frame to the world.
	entity Matrix
	aim    physics.Angles
}

func (p *poser) init(f *Figure) {
	angles := f.Angles
	p.Model = f.Model
	p.aim = f.Animation.Aim
	if !p.tilts {
		pitch := angles.Pitch - float64(360*math.Floor(angles.Pitch/360+0.5))
		angles = physics.Angles{Yaw: angles.Yaw}
		p.aim.Pitch = min(max(p.aim.Pitch+pitch, -90), 90)
	}
	p.entity = placement(f.Origin, angles)
	f.mix(&p.mix, p.entity.toLocal(f.Velocity))
}

// origin returns where a joint is, which does not depend on how it is turned.
func (p *poser) origin(index int, parent *Matrix) physics.Vec3 {
	j := &p.joints[index]
	if j.animated[gltf.Translation] {
		return parent.Point(p.vector(index, j.bodyPart, gltf.Translation, j.translation))
	}
	return parent.Point(j.translation)
}

// orient sets a joint's axes.
func (p *poser) orient(index int, parent, m *Matrix) {
	j := &p.joints[index]
	rotation := j.rotation
	scale := j.scale
	if j.animated[gltf.Rotation] {
		rotation = p.rotation(index, j)
	}
	if j.animated[gltf.Scale] {
		scale = p.vector(index, j.bodyPart, gltf.Scale, scale)
	}
	m.rotateAndScale(parent, rotation, scale)
	if j.bends() {
		bend := placement(physics.Vec3{}, physics.Angles{
			Pitch: float64(p.aim.Pitch * j.aimShare), Yaw: float64(p.aim.Yaw * j.aimShare), Roll: float64(p.aim.Roll * j.leanShare),
		})
		m.X, m.Y, m.Z = bend.vector(m.X), bend.vector(m.Y), bend.vector(m.Z)
	}
}

// joint places one joint, or the root for none.
func (p *poser) joint(index int) (m Matrix) {
	if index == none {
		return p.root
	}
	parent := p.joint(p.joints[index].parent)
	m.Origin = p.origin(index, &parent)
	p.orient(index, &parent, &m)
	return m
}

// walk places every joint from first up to end, and those beyond them.
func (p *poser) walk(first, end int, parent Matrix, visit func(index int, m Matrix)) {
	for index := first; index < end; index = p.joints[index].end {
		m := Matrix{Origin: p.origin(index, &parent)}
		p.orient(index, &parent, &m)
		visit(index, m)
		p.walk(index+1, p.joints[index].end, m, visit)
	}
}

// Joint returns where a joint is in the world, and the angles that a model must have to lie as a child of that joint
// would in the file. It is false if the model has no such joint.
func (f *Figure) Joint(index uint16) (origin physics.Vec3, angles physics.Angles, ok bool) {
	if int(index) >= len(f.Model.joints) {
		return origin, angles, false
	}
	var p poser
	p.init(f)
	local := p.joint(int(index))
	m := p.entity.times(&local)
	return m.Origin, gltf.AnglesOf(m.Z, m.X), true
}

// Bones returns the matrices that take the vertices of the model's meshes into the world, in the storage of a list.
func (f *Figure) Bones(list []Matrix) []Matrix {
	var p poser
	p.init(f)
	list = slices.Grow(list[:0], len(p.bones))[:len(p.bones)]
	next := 0
	place := func(index int, m Matrix) {
		for ; next < len(p.bones) && p.bones[next].joint == index; next++ {
			local := m.times(&p.bones[next].inverseBind)
			list[next] = p.entity.times(&local)
		}
	}
	place(none, p.root)
	p.walk(0, len(p.joints), p.root, place)
	return list
}
