package components

import "github.com/hindsight/hindsight/physics"

// Prop makes an entity move once a tick: as a rigid body with the shape of its [Hitbox], by game.Game.PropRule, or both.
// A player who is near enough to touch it predicts it, and everyone else draws it from the server's states.
type Prop struct {
	// Spin is in degrees a second, as physics.QuatAbout reads a turn.
	Spin physics.Vec3 `net:"step=0.125"`
	// These are as in a physics.Body.
	RestSeconds            float64 `net:"step=0.001"`
	Asleep                 bool
	Mass                   float64 `net:"step=0.01"`
	Friction, Bounce, Drag float64 `net:"step=0.001"`
	// OwnRules leaves all its movement to PropRule. It is then no rigid body, and needs no mass or Hitbox.
	OwnRules bool
	// FromStamp makes everyone but its controller draw it from the server's states, however near they are. Shots at it
	// are then exact, and each bump into it is a correction. Only the server knows this field.
	FromStamp bool `net:"-"`
}
