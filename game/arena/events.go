package arena

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/physics"
)

// Fired is a shot, predicted for its shooter. The lightning gun raises none (see Fighter.Beaming), and the gauntlet
// one only when it lands. A shot starts at its shooter's eye.
type Fired struct {
	Body   components.ID
	Weapon Weapon `net:"range=0:8"`
	// End is where a bullet, a rail or a punch stopped. For the shotgun it is a point along the aim, and for a
	// missile zero.
	End physics.Vec3 `net:"step=1"`
	// Wall is set if End is on the level.
	Wall bool
	// Pattern picks the shotgun's spread.
	Pattern uint8
}

// Pellets returns the directions of a shotgun's pellets from an eye.
func (f Fired) Pellets(eye physics.Vec3) [pelletCount]physics.Vec3 {
	return pellets(physics.AnglesOf(f.End.Sub(eye)), f.Pattern)
}

// Motion is a kind of [Moved].
type Motion uint8

// The motions.
const (
	Jumped Motion = iota
	Landed
	LandedHard
	Launched // by a jump pad
	HookThrown
	HookCaught
)

// Moved is a move that makes a sound, predicted for its player.
type Moved struct {
	Body   components.ID
	Motion Motion `net:"range=0:5"`
}

// Teleported is a trip through a teleporter, predicted for its player, whose host turns to Yaw: see [Turn].
type Teleported struct {
	Body     components.ID
	From, To physics.Vec3 `net:"step=1"`
	Yaw      float64      `net:"angle,bits=10"`
}

// Respawned is the start of a life, for those nearby. The body's own host turns to Yaw: see [Turn].
type Respawned struct {
	Body components.ID
	At   physics.Vec3 `net:"step=1"`
	Yaw  float64      `net:"angle,bits=10"`
}

// PickedUp is an item being taken, predicted for its taker.
type PickedUp struct {
	Body   components.ID
	Kind   ItemKind `net:"range=0:8"`
	Weapon Weapon   `net:"range=0:8"`
}

// Exploded is the end of a missile, for those nearby.
type Exploded struct {
	Weapon Weapon       `net:"range=0:8"`
	At     physics.Vec3 `net:"step=1"`
	// Normal is that of the wall that it met, roughly, or zero.
	Normal physics.Vec3 `net:"range=-1:1,bits=4"`
}

// Hit tells an attacker that the server dealt damage. It is the only source of hit markers.
type Hit struct {
	Body        components.ID // of the victim
	Points      uint8
	Head, Fatal bool
}

// Hurt tells a victim of damage from a weapon.
type Hurt struct {
	Points uint8
	// FromYaw points at where it came from.
	FromYaw float64 `net:"angle,bits=6"`
}

// Hazard is a way to die with no weapon.
type Hazard uint8

// The hazards.
const (
	NoHazard Hazard = iota
	Burned          // in a hurt volume
	Fell            // out of the world
	Crushed
)

// Killed is a line of the kill feed. It has a weapon or a hazard.
type Killed struct {
	// Killer and Victim are players. They are the same if no one else had a hand in it.
	Killer, Victim components.ID
	Body           components.ID // of the victim
	Weapon         Weapon        `net:"range=0:8"`
	Hazard         Hazard        `net:"range=0:3"`
	Head           bool
}
