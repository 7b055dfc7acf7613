package model

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/hindsight/hindsight/internal/plumbing/gltf"
	"github.com/hindsight/hindsight/physics"
)

// Joint is a node of a model's file.
type Joint struct {
	Name string
	// Node is its index in the file.
	Node int
	// Rigged is set if a skin or a clip names it.
	Rigged bool
}

// joint is an item of a list in depth-first order: its descendants follow it, up to the index end.
type joint struct {
	Joint
	parent, end int
	// At rest, relative to its parent.
	translation, scale physics.Vec3
	rotation           physics.Quat

	// animated says, by gltf.Path, what any clip changes.
	animated [3]bool
	// bodyPart is 1 on the upper body, and else 0. It indexes a sample's weights.
	bodyPart            int
	aimShare, leanShare float64

	// maxTranslation and maxScale are the largest that any clip gives it. stretches is set if its axes can differ from
	// those at rest by more than a rotation.
	maxTranslation, maxScale float64
	stretches                bool
	limbs                    []int
	// reach is the radius about the joint that holds its own and its descendants' limbs, in any pose. It is zero if
	// there are no such limbs.
	reach float64
}

// Joints lists the model's joints, each after its parent.
func (m *Model) Joints() []Joint {
	joints := make([]Joint, len(m.joints))
	for i := range joints {
		joints[i] = m.joints[i].Joint
	}
	return joints
}

// Joint returns the index of the first joint with a name.
func (m *Model) Joint(name string) (uint16, error) {
	for i := range m.joints {
		if m.joints[i].Name == name {
			return uint16(i), nil
		}
	}
	return 0, missing("joint", name, m.joints, func(j *joint) string { return j.Name })
}

func (b *builder) addJoints() error {
	const leastScale, mostScale = 1e-6, 1e6
	scale := cmp.Or(b.config.Scale, defaultScale)
	if !(scale >= leastScale && scale <= mostScale) {
		return fmt.Errorf("its Scale is %g: use 1e-6 to 1e6", scale)
	}
	if !(b.config.Offset.Len()+math.Abs(b.config.YawDegrees) <= maxReachUnits) {
		return fmt.Errorf("its Offset and YawDegrees must be numbers within %d", maxReachUnits)
	}

	// The format has Y up and Z forward.
	axes := Matrix{X: physics.Vec3{Y: scale}, Y: physics.Vec3{Z: scale}, Z: physics.Vec3{X: scale}}
	onEntity := placement(b.config.Offset, physics.Angles{Yaw: b.config.YawDegrees})
	b.root = onEntity.times(&axes)

	b.jointOf = slices.Repeat([]int{none}, len(b.file.Nodes))
	for i, index := range b.file.Order {
		node := &b.file.Nodes[index]
		j := joint{
			Joint:       Joint{Name: node.Name, Node: index},
			parent:      none,
			translation: node.Translation,
			scale:       node.Scale,
			rotation:    node.Rotation,
		}
		j.maxTranslation = j.translation.Len()
		j.maxScale = largest(j.scale)

		parent := &b.root
		b.jointOf[index] = i
		if node.Parent != none {
			j.parent = b.jointOf[node.Parent]
			parent = &b.rest[j.parent]
		}
		b.joints = append(b.joints, j)
		b.rest = append(b.rest, j.restOn(parent))
		for above := i; above != none; above = b.joints[above].parent {
			b.joints[above].end = i + 1
		}
	}

	for _, skin := range b.file.Skins {
		for _, node := range skin.Joints {
			b.joints[b.jointOf[node]].Rigged = true
		}
	}
	return nil
}

func (j *joint) restOn(parent *Matrix) Matrix {
	m := Matrix{Origin: parent.Point(j.translation)}
	m.rotateAndScale(parent, j.rotation, j.scale)
	return m
}

func (j *joint) bends() bool { return j.aimShare != 0 || j.leanShare != 0 }

func (j *joint) moves() bool { return j.animated != [3]bool{} || j.bends() }

func (b *builder) addBends() error {
	const maxShare = 2
	upper := b.joints
	if b.config.Upper != "" {
		first, err := b.Joint(b.config.Upper)
		if err != nil {
			return fmt.Errorf("its Upper: %w", err)
		}
		upper = b.joints[first:b.joints[first].end]
	}
	for i := range upper {
		upper[i].bodyPart = 1
	}

	for _, shares := range []map[string]float64{b.config.Aim, b.config.Lean} {
		for _, name := range slices.Sorted(maps.Keys(shares)) {
			index, err := b.Joint(name)
			if err != nil {
				return fmt.Errorf("its Aim or Lean: %w", err)
			}
			if !(math.Abs(shares[name]) <= maxShare) {
				return fmt.Errorf("the joint %q has a share of %g: use %d to %d", name, shares[name], -maxShare, maxShare)
			}
			b.joints[index].aimShare = b.config.Aim[name]
			b.joints[index].leanShare = b.config.Lean[name]
		}
	}
	return nil
}

// measureReach bounds each joint's limbs as if every chain were pulled straight, which no blend or aim can exceed.
func (b *builder) measureReach() error {
	const evenScale, slack = 1 + 1e-4, 1.001
	// scales has the most that each joint can be enlarged by, after that of the root.
	scales := append(make([]float64, 0, 1+len(b.joints)), b.root.X.Len())
	for i := range b.joints {
		j := &b.joints[i]
		scales = append(scales, float64(scales[j.parent+1]*j.maxScale))
		uneven := largest(j.scale) > min(j.scale.X, j.scale.Y, j.scale.Z)*evenScale
		parentStretches := j.parent != none && b.joints[j.parent].stretches
		j.stretches = uneven || j.animated[gltf.Scale] || parentStretches
	}

	for i := len(b.joints) - 1; i >= 0; i-- {
		j := &b.joints[i]
		for _, index := range j.limbs {
			l := &b.limbs[index]
			enlarged := float64(scales[i+1] * slack * min(l.place.X.Len(), l.place.Y.Len(), l.place.Z.Len()))
			l.radius = float64(l.shape.Reach() * max(enlarged, slack))
			j.reach = max(j.reach, float64(l.place.Origin.Len()*scales[i+1])+l.radius)
		}
		if j.parent == none {
			b.reach = max(b.reach, b.fixedReach(i, &b.root))
		} else if j.reach != 0 {
			parent := &b.joints[j.parent]
			parent.reach = max(parent.reach, j.reach+float64(j.maxTranslation*scales[j.parent+1]))
		}
	}

	if !(b.reach <= maxReachUnits) {
		return fmt.Errorf("its limbs reach %g units, and the limit is %d: check its Scale", b.reach, maxReachUnits)
	}
	return nil
}

// fixedReach returns the radius, about the entity's origin, that holds the limbs of a joint and its descendants. The
// joint's parent must never move. It starts from every place that a clip puts the first moving joint: that is usually
// the hips, which stay near the origin.
func (b *builder) fixedReach(index int, parent *Matrix) (reach float64) {
	j := &b.joints[index]
	if j.reach == 0 {
		return 0
	}
	if !j.moves() && len(j.limbs) == 0 {
		for child := index + 1; child < j.end; child = b.joints[child].end {
			reach = max(reach, b.fixedReach(child, &b.rest[index]))
		}
		return reach
	}

	reach = b.rest[index].Origin.Len()
	for i := range b.clips {
		for translation := range b.clips[i].values(index, gltf.Translation) {
			reach = max(reach, parent.Point(translation).Len())
		}
	}
	return reach + j.reach
}
