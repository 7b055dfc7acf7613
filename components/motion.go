package components

import "github.com/hindsight/hindsight/physics"

// Trajectory moves an entity along a path that each side evaluates, so it is sent only when it changes. The
// fields are those of a physics.Path, with a start.
type Trajectory struct {
	Kind      physics.PathKind `net:"range=0:5"`
	Base      physics.Vec3     `net:"step=0.015625"`
	Rate      physics.Vec3     `net:"step=0.125"`
	Seconds   float64
	Gravity   float64 `net:"step=0.25"`
	StartTick int64
	// LeadSeconds is how far along the path the entity already is at StartTick.
	LeadSeconds float64
}

// Path returns the motion.
func (t *Trajectory) Path() physics.Path {
	return physics.Path{Kind: t.Kind, Base: t.Base, Rate: t.Rate, Seconds: t.Seconds, Gravity: t.Gravity}
}

// MaxLegs bounds the legs of a [Route].
const MaxLegs = 16

// Route adds legs of movement and rotation to an entity's [Trajectory], timed by the Trajectory's clock. Each side
// evaluates it, so it is sent only when it changes. The fields are those of a physics.Route; unused legs are zero. Put the
// Trajectory's StartTick further ahead than any player's round trip, so that every client hears of the route before it
// starts.
type Route struct {
	Start physics.Angles
	Loops bool
	Legs  [MaxLegs]physics.Leg
}

// Compensation is how a missile makes up for its shooter's latency.
type Compensation uint8

const (
	// Uncompensated missiles meet targets as a client with no latency draws them. It is the default.
	Uncompensated Compensation = iota
	// CatchUp missiles start further along, by the shooter's round trip. That takes the place of the usual head start, and
	// Missile.FromMuzzle is ignored.
	CatchUp
	// Rewound missiles meet targets where the shooter draws them, for their whole flight. The shooter sees the impact
	// at once: see game.Client.Impacts.
	Rewound
)

// Missile makes an entity with a Trajectory collide. MissileThink reports its impact and removes it.
type Missile struct {
	// The missile passes through Shooter, and through whatever Shooter is attached to. Its splash meets Shooter where that
	// is now, and not in the past.
	Shooter ID
	Radius  float64 `net:"step=0.125"`
	// Bounce is the share of its speed that it keeps off the level. Zero means that it does not bounce.
	Bounce float64 `net:"range=0:1"`

	Compensation Compensation `net:"range=0:2"`

	// The rest is known only to the server, and to the client whose command made the missile.

	// Layers is what it meets, and what its splash catches. Zero means physics.LayerSolid and physics.LayerTarget.
	Layers physics.Layers `net:"-"`
	// SplashLayers, if set, is what its splash catches instead. With Layers solid alone, a grenade passes through players.
	SplashLayers physics.Layers `net:"-"`
	SplashRadius float64        `net:"-"`
	Seconds      float64        `net:"-"` // until it expires; zero means 10
	// MeetsParts makes the missile meet limbs and zones, as a ray does, and makes its splash meet limbs. Otherwise both
	// meet the Hitbox.
	MeetsParts bool `net:"-"`
	// FromMuzzle starts the missile at the base of its path, at the instant of the picture that it was fired in.
	// Otherwise it has a head start of 50 ms, which suits a rocket and spoils the aim of a bullet.
	FromMuzzle bool `net:"-"`
	// Lightweight is for bullets, of which there may be hundreds. It is ignored unless the missile is Rewound, has a Shooter and
	// does not bounce.
	//
	// Only the player who fired a lightweight missile is sent its entity. Whoever is sent Shooter gets an event of about eight
	// bytes, and draws the flight from game.Client.Bullets: at 300 units a second or more, and for at most 4 s. Hits are
	// just as exact.
	Lightweight bool `net:"-"`
}

// Mover makes an entity with a Trajectory a solid that walkers ride and are pushed by. Its shape is its
// Hitbox's bounds, or a part of the map.
type Mover struct {
	// Model is one more than an index into the map's Movers, or zero.
	Model uint16
}

// Walker is the state of Quake-style movement between two commands.
type Walker struct {
	_                  struct{} `net:"owner"`
	OnGround           bool
	Crouched, JumpHeld bool
	OnPad, InHurt      bool
	WaterLevel         uint8 `net:"range=0:3"`
	// Ground is the mover or body that it stands on.
	Ground ID
	// SlipSeconds is the time left without grip on the ground. Set it with a knockback.
	SlipSeconds float64 `net:"step=0.001"`
	// Passes holds the layers that do not block this walker.
	Passes physics.Layers
}
