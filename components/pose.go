package components

import "github.com/hindsight/hindsight/physics"

// OriginStep is the precision of a [Transform]'s origin.
const OriginStep = 1.0 / 64

// Transform is where an entity is. Its controller is sent this; everyone else is sent [Published], and finds it
// copied here.
type Transform struct {
	_        struct{}     `net:"owner"`
	Velocity physics.Vec3 `net:"step=0.0625"`
	Origin   physics.Vec3 `net:"step=0.015625,rate=Velocity"`
	Angles   physics.Angles
	// Life and Teleports break the history: nothing blends across a change of either, and a shot at an earlier
	// life never hits a later one.
	Life, Teleports uint8
}

// Teleport moves the entity without its ever being drawn or hit in between.
func (t *Transform) Teleport(to physics.Vec3) {
	t.Origin = to
	t.Teleports++
}

// Respawn starts a new life, at rest.
func (t *Transform) Respawn(at physics.Vec3) {
	t.Teleport(at)
	t.Velocity = physics.Vec3{}
	t.Life++
}

// Published is the pose that others are sent and that is rewound: quantised, and extrapolated while the entity's
// commands are late. SmoothClients writes it.
type Published struct {
	_        struct{}       `net:"others"`
	Velocity physics.Vec3   `net:"step=4"`
	Origin   physics.Vec3   `net:"step=0.125,rate=Velocity"`
	Angles   physics.Angles `net:"bits=11"`
	// Parent, when set, is what the entity rides or is attached to. Origin is then relative to it.
	Parent          ID
	Life, Teleports uint8
}

// Eye is where a controlled entity looks and shoots from, relative to its origin.
type Eye struct {
	Offset physics.Vec3 `net:"step=0.0625,blend"`
}

// Attached makes an entity follow a parent. Offset turns with the parent's yaw. Chains are at most four long.
type Attached struct {
	Parent ID
	Offset physics.Vec3 `net:"step=0.125"`
	// Turns makes Offset and the entity's [Eye] turn with the parent's whole rotation, as a seat's do. The Angles of
	// its Transform are then relative to the parent's, and those of its [Pose] are the two together.
	Turns bool
}

// Pose is an entity as someone sees it.
type Pose struct {
	Origin, Velocity physics.Vec3
	Angles           physics.Angles
	Shape            physics.Shape // of its Hitbox, if it has one
	Life, Teleports  uint8
}

// Drawn is where a client shows an entity. Nothing in the simulation reads it.
type Drawn struct {
	Pose
	// Visible is false before the view time reaches the entity's arrival, and after a missile has met a wall.
	Visible bool
	// Frozen is true while a moving entity is held for want of a newer sample.
	Frozen bool
}
