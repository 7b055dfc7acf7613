package components

import (
	"bytes"

	"github.com/hindsight/hindsight/physics"
)

// Hitbox gives an entity a shape that queries meet. On physics.LayerTarget, shots and missiles hit it; on
// physics.LayerBody, its bounds block walkers.
type Hitbox struct {
	Shape  physics.Shape `net:"step=0.0625,blend"`
	Layers physics.Layers
	// AsItLies makes the rotated shape itself block walkers. Otherwise they are blocked by the upright box round it. A
	// [Prop], and an entity with a [Route], always block with the shape itself.
	AsItLies bool
}

// MaxZones bounds the zones of one entity.
const MaxZones = 8

// Zones replaces a hitbox, for rays, by named parts. They may change every tick, and are blended and rewound with
// the pose. They may reach beyond the Hitbox's shape. Unused ones are zero.
type Zones struct {
	Zones [MaxZones]Zone
}

// Zone is one part of an entity.
type Zone struct {
	Name  ZoneName
	Shape physics.Shape `net:"step=0.0625,blend"`
	// Upright zones turn with the yaw alone, as the body of someone who looks up and down does.
	Upright bool
}

// Angles returns how a zone lies on an entity with the given angles.
func (z *Zone) Angles(entity physics.Angles) physics.Angles {
	if z.Upright {
		return physics.Angles{Yaw: entity.Yaw}
	}
	return entity
}

// ZoneName is up to eight bytes. Compare names with ==.
type ZoneName [8]byte

// NewZoneName panics if the name is too long.
func NewZoneName(name string) (z ZoneName) {
	if copy(z[:], name) < len(name) {
		panic("the zone name " + name + " is longer than 8 bytes: shorten it")
	}
	return z
}

// String returns the name.
func (z ZoneName) String() string { return string(bytes.TrimRight(z[:], "\x00")) }
