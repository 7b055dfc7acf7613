package components

import (
	"github.com/hindsight/hindsight/physics"
)

// ModelID names one of a game's models: see game.Game.AddModel. Zero is none.
type ModelID uint8

// Animation gives an entity a model, and says what that is playing. Every side works out the joints from it, so it is sent
// only when it changes. If the model has limbs, they replace the Hitbox's shape and any Zones for whatever shoots at the
// entity. The entity still needs a Hitbox, and a missile meets the limbs only with Missile.MeetsParts.
type Animation struct {
	Model ModelID
	// Body moves every joint. Upper is laid over it on those of the model's upper body.
	Body, Upper Layer
	// Aim bends the joints that the model chooses. Its pitch is added to the entity's own, its yaw twists them, and
	// its roll is a lean.
	Aim physics.Angles `net:"bits=10,blend"`
	// Each layer may have a fourth play, which waits until the oldest has faded out.
	NextBody, NextUpper Play
}

// Layer holds the last clips that were started, in no order. Each fades in over the earlier ones, and counts for
// nothing before its start: so a Layer describes the recent past too. game.World.Animate writes it.
type Layer [3]Play

// Play is a clip with a start and a rate. Unused ones are zero.
type Play struct {
	// Clip is from model.Model.Clip. Zero is the rest pose or, in the upper layer, whatever the body does.
	Clip uint8
	// StartTick is the low bits of a tick.
	StartTick int32
	FadeTicks uint8
	// Haste is added to a rate of 1, so -1 holds the clip still.
	Haste float64 `net:"step=0.015625"`
	// FromSeconds is how far into the clip it starts.
	FromSeconds float64 `net:"step=0.001"`
}

// OnJoint hangs an [Attached] entity on a joint of its parent's model. The offset is then along the joint's axes, and
// the entity turns as the joint does. It has no effect while the parent has no such joint.
type OnJoint struct {
	// Joint is from model.Model.Joint.
	Joint uint16
}
