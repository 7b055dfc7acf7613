package model

import (
	"github.com/hindsight/hindsight/physics"
)

// Config makes a file fit a game. Every field may be left out.
type Config struct {
	// Scale is how many of the game's units make one of the file's. Zero means 32, at which a character of 1.75 m is as
	// tall as the default walker. A level has 40 units to the metre: to match that, use maps.UnitsPerMetre.
	Scale float64
	// Offset is where the file's origin lies on the entity. A walker's feet are at Z: -24.
	Offset physics.Vec3
	// YawDegrees turns a model that does not face the format's front, which is Blender's -Y.
	YawDegrees float64
	// Tilts turns the whole model by its entity's pitch and roll, as a vehicle does. Otherwise it stays upright.
	Tilts bool

	// Once names the clips that stop at their end. All others loop.
	Once []string
	// Gaits are played by name, as clips are.
	Gaits []Gait
	// Upper names the first joint of the upper body. A [Play] with Upper set moves that joint and all beyond it. If it is
	// left out, such a play moves the whole model.
	Upper string
	// Aim gives some joints each a share of the aim's pitch and yaw, and Lean of its roll. A joint carries those
	// beyond it, so shares that add up to 1 along a spine point the hands where the entity looks.
	Aim, Lean map[string]float64

	// Limbs are added to those of the file, where a node called hitbox_NAME, hitsphere_NAME or hitcapsule_NAME is one. A
	// model with no limbs is hit on its entity's Hitbox.
	Limbs []Limb
	// Fit gives each joint that has no limb one that fits its part of the mesh. Small parts, such as fingers, join
	// their parent's. Each is named after its joint.
	Fit bool
	// Zones says which zone a hit on each limb reports. A key is the name of a limb, or the name of a joint, which stands
	// for all the limbs on and beyond that joint. Any other limb's zone is its own name, cut at the first dot and to eight
	// bytes.
	Zones map[string]string
}

// Gait mixes five clips by the entity's own velocity, so that changes of speed and heading cost no bytes. The four
// that move are kept in step with Forward, and should start on the same foot.
type Gait struct {
	Name string
	// These name the clips. Forward stands in for any that is left out.
	Still, Forward, Back, Left, Right string
	// UnitsPerSecond is the speed at which the moving clips have wholly taken over from Still.
	UnitsPerSecond float64
}

// Limb is a hit shape that hangs on a joint.
type Limb struct {
	Name, Joint string
	// Shape is relative to the entity and in the game's units, with the model in its rest pose. A box of either kind
	// turns with the joint.
	Shape physics.Shape
	// Angles turns the shape about its own middle.
	Angles physics.Angles
}

// The limits of a model, beside those of its file that docs/models.md lists.
const (
	MaxLimbs = 64
	// MaxBones bounds the joints that move its meshes.
	MaxBones = 256
	// maxReachUnits is far beyond any level.
	maxReachUnits = 1 << 20
	// maxBakedNumbers bounds all clips together, and maxBakingSteps the work of making them.
	maxBakedNumbers = 32 << 20
	maxBakingSteps  = 32 << 20
)

const defaultScale = 32
