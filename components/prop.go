package components

import "github.com/hindsight/hindsight/physics"

// Prop makes an entity move once a tick: as a rigid body with the shape of its [Hitbox], by game.Game.PropRule, or both. A
// player who is near enough to touch it predicts it, and everyone else draws it from the server's states. A player predicts
// at most 32 props, the nearest first. A shot at a prop that its shooter has predicted wrongly can differ from the screen:
// see Interpolated.
type Prop struct {
	// Spin is in degrees a second, as physics.QuatAbout reads a turn.
	Spin physics.Vec3 `net:"step=0.125"`
	// These are as in a physics.Body.
	RestSeconds            float64 `net:"step=0.001"`
	Asleep                 bool
	Mass                   float64      `net:"step=0.01"`
	Friction, Bounce, Drag float64      `net:"step=0.001"`
	CenterOffset           physics.Vec3 `net:"step=0.125"`
	// Compound, if not zero, names the solid that stands in for the shape of its Hitbox, which then only bounds that.
	// game.Server.SpawnProp sets it.
	Compound uint8
	// Shoves makes it push walkers out of its way, as if each weighed 80. Otherwise they stop it as a wall does. It shoves
	// sideways only, and a walker that is pinned to a wall still stops it.
	Shoves bool
	// OwnRules leaves all its movement to PropRule. It is then no rigid body, and needs no mass or Hitbox.
	OwnRules bool
	// Interpolated has everyone but its controller draw it from the server's snapshots, however near they are, and not
	// predict it. Shots at it are then exact, and each bump into it is a correction. It applies to all the props that are
	// joined to this one. Only the server knows this field.
	Interpolated bool `net:"-"`
}

// Vehicle gives a rigid prop wheels. game.Server.SpawnProp adds it, and game.World.Drive works it.
type Vehicle struct {
	// Kind names one of the game's vehicles: see game.Game.AddVehicle.
	Kind uint8
	// Controls are as the driver last left them, so the vehicle drives on while commands are late.
	Controls physics.Controls `net:"range=-1:1,step=0.015625"`
}

// MaxJoints is how many joints one prop can own. Any number of others' joints can hold on to it.
const MaxJoints = 2

// Joints holds a rigid prop to other entities, or to the level. game.Server.AddJoint fills one in, and a game may change
// it afterwards.
type Joints struct {
	List [MaxJoints]Joint
}

// Joint is a physics.Joint as it is replicated. An unused one is zero.
type Joint struct {
	Kind physics.JointKind
	// Other is zero for the level. The joint breaks when that entity goes.
	Other                                            ID
	Anchor, OtherAnchor                              physics.Vec3 `net:"step=0.015625"`
	Frame, OtherFrame                                physics.Angles
	MinDegrees, MaxDegrees, SwingDegrees, MotorSpeed float64 `net:"step=0.125"`
	MotorTorque, BreakForce                          float64 `net:"step=1"`
	Broken                                           bool
}

// Holds reports whether the joint is in use, and whole.
func (j *Joint) Holds() bool { return j.Kind != physics.JointNone && !j.Broken }
