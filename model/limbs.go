package model

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/plumbing/gltf"
	"github.com/hindsight/hindsight/physics"
)

// limb is a shape about its own middle.
type limb struct {
	name  string
	zone  components.ZoneName
	shape physics.Shape
	// place takes the shape to its joint's frame. radius holds the shape at any scale that the joint can have.
	place  Matrix
	radius float64
}

var limbPrefixes = map[string]physics.ShapeKind{
	"hitbox":     physics.ShapeOrientedBox,
	"hitsphere":  physics.ShapeSphere,
	"hitcapsule": physics.ShapeCapsule,
}

// limbNamed reads the name of a node. Its kind is none for one that is no limb.
func limbNamed(node string) (kind physics.ShapeKind, name string) {
	if prefix, name, found := strings.Cut(node, "_"); found {
		return limbPrefixes[prefix], name
	}
	return physics.ShapeNone, ""
}

// LimbName returns the name of a limb, by the number that a hit reports, or "" for zero.
func (m *Model) LimbName(number uint8) string {
	if number == 0 || int(number) > len(m.limbs) {
		return ""
	}
	return m.limbs[number-1].name
}

func (b *builder) addLimbs() error {
	for index := range b.joints {
		if kind, name := limbNamed(b.joints[index].Name); kind != physics.ShapeNone {
			if err := b.addNodeLimb(index, kind, name); err != nil {
				return err
			}
		}
	}

	for _, l := range b.config.Limbs {
		joint, err := b.Joint(l.Joint)
		if err != nil {
			return fmt.Errorf("the limb %q: %w", l.Name, err)
		}
		if l.Shape.Kind == physics.ShapeSphere {
			l.Shape.B = l.Shape.A
		}
		middle := l.Shape.A.Lerp(l.Shape.B, 0.5)
		l.Shape.A, l.Shape.B = l.Shape.A.Sub(middle), l.Shape.B.Sub(middle)
		if err := b.addLimb(l.Name, int(joint), l.Shape, placement(middle, l.Angles)); err != nil {
			return err
		}
	}

	if b.config.Fit {
		if err := b.fitLimbs(); err != nil {
			return err
		}
	}
	return b.checkZones()
}

// holdsLimbMesh reports whether a joint's mesh is its parent's limb. gltfpack moves a node's mesh to a child with no name.
func (b *builder) holdsLimbMesh(index int) bool {
	j := &b.joints[index]
	if j.Name != "" || j.parent == none || b.file.Nodes[j.Node].Mesh == none {
		return false
	}
	parent := &b.file.Nodes[b.joints[j.parent].Node]
	kind, _ := limbNamed(parent.Name)
	return kind != physics.ShapeNone && parent.Mesh == none
}

// meshHolder returns the joint that would have a limb's mesh: its own, or a child.
func (b *builder) meshHolder(limb int) int {
	for index := range b.joints {
		if b.joints[index].parent == limb && b.holdsLimbMesh(index) {
			return index
		}
	}
	return limb
}

// addNodeLimb fills the bounds of the node's mesh or, for an empty, the cube from -1 to 1 that Blender shows.
func (b *builder) addNodeLimb(index int, kind physics.ShapeKind, name string) error {
	bounds := physics.Box{}.Grow(1)
	holder := b.meshHolder(index)
	rest := b.rest[holder]
	if mesh := b.file.Nodes[b.joints[holder].Node].Mesh; mesh != none {
		var points []physics.Vec3
		for _, p := range b.file.Meshes[mesh] {
			for _, v := range p.Vertices {
				points = append(points, vector(v.Position[:]))
			}
		}
		bounds = boundsOf(points)
	}

	half := bounds.Max.Sub(bounds.Center())
	half = physics.Vec3{X: float64(half.X * rest.X.Len()), Y: float64(half.Y * rest.Y.Len()), Z: float64(half.Z * rest.Z.Len())}
	rest.Origin = rest.Point(bounds.Center())
	rest.orthonormalize()

	if j := &b.joints[index]; !j.moves() && j.parent != none { // one joint fewer to place
		index = j.parent
	}
	return b.addLimb(name, index, shapeIn(kind, half), rest)
}

func boundsOf(points []physics.Vec3) (bounds physics.Box) {
	for i, p := range points {
		box := physics.Box{Min: p, Max: p}
		if i == 0 {
			bounds = box
		} else {
			bounds = bounds.Union(box)
		}
	}
	return bounds
}

// shapeIn returns the shape of a kind that fills a box. A capsule lies along its longest side.
func shapeIn(kind physics.ShapeKind, half physics.Vec3) physics.Shape {
	sum := half.X + half.Y + half.Z
	longest := largest(half)
	switch kind {
	case physics.ShapeSphere:
		return physics.Sphere(sum / 3)
	case physics.ShapeCapsule:
		axis := identity.Z
		radius := float64((sum - longest) / 2)
		switch longest {
		case half.X:
			axis = identity.X
		case half.Y:
			axis = identity.Y
		}
		return physics.Capsule(axis.Scale(radius-longest), axis.Scale(longest-radius), radius)
	default:
		return physics.OrientedBox(half.Scale(-1), half)
	}
}

// addLimb takes a shape about its own middle, and where that is on the entity at rest.
func (b *builder) addLimb(name string, joint int, shape physics.Shape, onEntity Matrix) error {
	solid := shape.Radius > 0 && (shape.Kind == physics.ShapeSphere || shape.Kind == physics.ShapeCapsule)
	if shape.Kind == physics.ShapeBox || shape.Kind == physics.ShapeOrientedBox {
		shape.Kind = physics.ShapeOrientedBox
		solid = min(shape.B.X, shape.B.Y, shape.B.Z) > 0
	}
	switch {
	case len(b.limbs) == MaxLimbs:
		return fmt.Errorf("it has over %d limbs, which is the limit", MaxLimbs)
	case !solid || b.rest[joint].determinant() == 0:
		return fmt.Errorf("the limb %.64q has no volume", name)
	}

	toJoint := b.rest[joint].inverse()
	b.joints[joint].limbs = append(b.joints[joint].limbs, len(b.limbs))
	b.limbs = append(b.limbs, limb{name: name, zone: b.zoneOf(name, joint), shape: shape, place: toJoint.times(&onEntity)})
	return nil
}

func (b *builder) zoneOf(limb string, joint int) (zone components.ZoneName) {
	name, chosen := b.config.Zones[limb]
	for ; !chosen && joint != none; joint = b.joints[joint].parent {
		name, chosen = b.config.Zones[b.joints[joint].Name]
	}
	if !chosen {
		name, _, _ = strings.Cut(limb, ".")
	}
	copy(zone[:], strings.ToValidUTF8(name[:min(len(name), len(zone))], ""))
	return zone
}

func (b *builder) checkZones() error {
	for _, name := range slices.Sorted(maps.Keys(b.config.Zones)) {
		if zone := b.config.Zones[name]; len(zone) > len(components.ZoneName{}) {
			return fmt.Errorf("the zone name %q is longer than 8 bytes: shorten it", zone)
		}
		_, err := b.Joint(name)
		isLimb := slices.ContainsFunc(b.limbs, func(l limb) bool { return l.name == name })
		if err != nil && !isLimb {
			return fmt.Errorf("its Zones names no limb, and %w", err)
		}
	}
	return nil
}

// on places the limb on its joint, and returns its shape at the joint's scale.
func (l *limb) on(j *joint, m *Matrix) (shape physics.Shape, frame Matrix) {
	frame = m.times(&l.place)
	if !j.stretches {
		return l.shape, frame
	}
	scale := frame.orthonormalize()
	if !(scale > 0) {
		return physics.Shape{}, frame
	}
	shape = physics.Shape{
		Kind:   l.shape.Kind,
		A:      l.shape.A.Scale(scale),
		B:      l.shape.B.Scale(scale),
		Radius: float64(l.shape.Radius * scale),
	}
	return shape, frame
}

// PosedLimb is a limb in the world.
type PosedLimb struct {
	Name   string
	Zone   components.ZoneName
	Shape  physics.Shape
	Origin physics.Vec3
	Angles physics.Angles
}

// Limbs returns where every limb is, for drawing and for tools, in the storage of a list.
func (f *Figure) Limbs(list []PosedLimb) []PosedLimb {
	var p poser
	p.init(f)
	list = slices.Grow(list[:0], len(p.limbs))[:len(p.limbs)]
	p.walk(0, len(p.joints), p.root, func(index int, m Matrix) {
		for _, i := range p.joints[index].limbs {
			l := &p.limbs[i]
			shape, local := l.on(&p.joints[index], &m)
			frame := p.entity.times(&local)
			list[i] = PosedLimb{l.name, l.zone, shape, frame.Origin, gltf.AnglesOf(frame.X, frame.Y)}
		}
	})
	return list
}
