package world

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/physics"
)

// These go on the wire like a game's components and events, but no game sees them.

// ExactTransform is the Transform of a prop that someone predicts, as Published is too coarse to replay from.
// Package proppredict writes it.
type ExactTransform struct {
	_        struct{}     `net:"others"`
	Velocity physics.Vec3 `net:"step=0.0625"`
	Origin   physics.Vec3 `net:"step=0.015625,rate=Velocity"`
	Angles   physics.Angles
}

// MaxPredictedProps bounds the props that one player predicts.
const MaxPredictedProps = 32

// PredictedProps, on a player's entity, lists what that player draws in its own time without controlling it: the props
// that it predicts, and what it controlled until lately. An entry keeps its place, and a free one is zero. Package
// proppredict writes it.
type PredictedProps struct {
	_       struct{} `net:"owner,copy"`
	Entries [MaxPredictedProps]PredictedProp
}

// PredictedProp is an entity that began at a tick to fade over to its player's time, or with Leaving back from it.
type PredictedProp struct {
	ID      components.ID
	Leaving bool
	Tick    int64
}

// The types of the engine's own events, and how many there are.
const (
	ShotVerdictEvent = iota
	MissileStopEvent
	LightLaunchEvent
	EngineEvents
)

// LightLaunch is all that a bystander is sent of a lightweight missile. It is coarse, as it is only drawn, and a zero field
// costs nothing.
type LightLaunch struct {
	// ShooterSlot stands in for an id, which costs up to three times as much. A float is coded best for values in the hundreds.
	ShooterSlot float64 `net:"step=1"`
	// Pitch counts 4,096 to a turn. A small integer costs fewer bits than an angle, and most shots are nearly level.
	Pitch int16
	Yaw   float64 `net:"angle,bits=12"`
	// These three are logarithms: see package missile.
	Speed   int8 `net:"range=-48:24"`
	Gravity int8 `net:"range=-24:16"`
	Seconds int8 `net:"range=-4:2"`
	// FromEye is where it starts, from Shooter's eye.
	FromEye physics.Vec3 `net:"step=16"`
	// ByOther is set unless the player who controls Shooter fired it, and so draws it already.
	ByOther bool
}

// MissileStop is where a Rewound missile has ended, for its shooter and for those who were sent it.
type MissileStop struct {
	Missile components.ID
	Spawned components.Spawned
	// Age is how long before the event's tick that was.
	Age     int32
	Expired bool
	Hit     components.ID
	Limb    uint8
	Layers  physics.Layers
	Point   physics.Vec3 `net:"step=0.125"`
	Normal  physics.Vec3 `net:"range=-1:1,bits=8"`
}

// ShotVerdict is the server's word on a shot, for its shooter. It is sent for hits, and for every shot to a player
// who is debugging, who also gets the numbers.
type ShotVerdict struct {
	Index           uint8
	Hit, Target     components.ID
	Clamped, Late   bool
	RewindMillis    uint16
	Origin, Present physics.Vec3 `net:"step=0.001"`
	Angles          physics.Angles
	Shape           physics.Shape `net:"step=0.001"`
}
