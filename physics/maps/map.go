// Package maps reads levels: .glb and .gltf files as Blender exports them, .map files as TrenchBroom and Radiant save
// them, and compiled Quake III .bsp files, alone or in a .pk3. [Make] builds a level in code, from terrain and copies of
// glTF files.
//
// [Open] finds a level's bytes and textures on disk, and [Read] turns the bytes
// into a [Map]. The same bytes give the same collision on every CPU, so a
// server can send them to its clients.
package maps

import (
	"image"
	"math"

	"github.com/hindsight/hindsight/physics"
)

// Map is a level, ready to play and to draw. Reading it from several goroutines is safe.
type Map struct {
	Name string

	// Collision holds all that never moves, on the solid, clip and water layers.
	Collision *physics.World

	Surfaces  []Surface
	Lightmaps []*image.RGBA
	Lights    []Light

	// Scenery is the meshes of a glTF level, or of one made in code, and Terrain its ground or nil. Such a level has no
	// Surfaces. Sun points at the sun, if the level has one.
	Scenery []Placement
	Terrain *Terrain
	Sun     physics.Vec3

	Spawns      []Spawn
	Items       []Item
	Movers      []Mover
	Pads        []Pad
	Teleporters []Teleporter
	Hurts       []Hurt

	// SpawnItems has the classes of the items that a spawn gives, by its index in Spawns.
	SpawnItems map[int][]string

	Entities    []Entity       // all in the file, in its order, for games that know more classes
	Unsupported map[string]int // how many entities of each class were skipped; their brushes stay solid
	Warnings    []string       // what was wrong but did not stop the reading, each with its place

	Brushes, Patches int // how many the file holds
	// UnitsPerFileUnit is the scale at which a glTF file was read, and zero for any other level.
	UnitsPerFileUnit float64
	Triangles        int // of its meshes, counting each copy

	visibility *visibility
}

// Surface is a set of triangles that share a texture and a lightmap.
type Surface struct {
	Texture     string // in lower case, with forward slashes, and no extension or "textures/" in front
	Lightmap    int    // an index into Map.Lightmaps, or -1
	Sky, Liquid bool
	Vertices    []Vertex
	Indices     []uint32 // three to a triangle, counter-clockwise from the front
	UVInTexels  bool     // UV must still be divided by the texture's size, which a .map does not hold
}

// Vertex is a corner of a triangle.
type Vertex struct {
	Position, Normal [3]float32
	UV, LightUV      [2]float32
	Color            [4]uint8 // baked light in a .bsp; white in a .map
}

// Light is a point of light.
type Light struct {
	Origin    physics.Vec3
	Color     physics.Vec3 // red, green and blue, from 0 to 1
	Intensity float64      // about the distance that it reaches; 300 is usual
}

// Spawn is a place where a player may appear.
type Spawn struct {
	Origin physics.Vec3 // free for the default standing hull, if any spot nearby is
	Yaw    float64
	Team   int // 0 for anyone, 1 for red, 2 for blue
}

// Item is something to pick up. The game gives the class its meaning.
type Item struct {
	Class  string       // in lower case
	Origin physics.Vec3 // of its middle
}

// MoverKind says what sets a [Mover] going.
type MoverKind uint8

// The kinds of mover.
const (
	Door    MoverKind = iota // goes to Active when a player is in Trigger, waits, and returns
	Lift                     // the same, with Trigger on top of it at Rest
	Bobbing                  // swings between Rest and Active for ever, at a mean of Speed
	// The rest follow their Route, and come after all of the kinds above in Map.Movers.
	Train        // goes round its path for ever
	Rotating     // spins for ever
	Pendulum     // swings for ever
	RotatingDoor // is a Door that opens by the first leg of its route, and shuts by the second
)

// Mover is a part of the level that moves.
type Mover struct {
	Kind MoverKind

	// Collision, Surfaces, Scenery and Bounds are in map coordinates, as it was built.
	Collision *physics.World
	Surfaces  []Surface
	Scenery   []Placement
	Bounds    physics.Box

	Rest, Active physics.Vec3 // offsets from there, when idle and when triggered
	Speed        float64      // units a second, or degrees if it turns; always positive
	WaitSeconds  float64      // at Active, before it returns; never negative
	Trigger      physics.Box

	// Route, if it has legs, moves it on from Rest and turns it about Pivot, which is in map coordinates. It is
	// LeadSeconds along when the level starts.
	Route       physics.Route
	Pivot       physics.Vec3
	LeadSeconds float64
}

// Volume is a region that acts on what touches it.
type Volume struct {
	Bounds physics.Box

	shape *physics.World // nil if the region fills Bounds
}

// Touches reports whether any part of box is in v.
func (v Volume) Touches(box physics.Box) bool {
	if !v.Bounds.Overlaps(box) {
		return false
	}
	return v.shape == nil || v.shape.Trace(physics.Sweep{Box: box, Layers: ^physics.Layers(0)}).StartSolid
}

// Pad throws the players who touch it.
type Pad struct {
	Volume   Volume
	Target   physics.Vec3 // the top of a flight from the middle of Volume
	Velocity physics.Vec3 // used instead of Target unless zero
}

// Launch returns the velocity that the pad gives under some gravity.
func (p Pad) Launch(gravity float64) physics.Vec3 {
	if !p.Velocity.IsZero() || gravity <= 0 {
		return p.Velocity
	}
	flight := p.Target.Sub(p.Volume.Bounds.Center())
	const leastHopUnits = 16 // for a target that is no higher than the pad
	seconds := math.Sqrt(2 * max(flight.Z, leastHopUnits) / gravity)
	return physics.Vec3{X: flight.X / seconds, Y: flight.Y / seconds, Z: float64(gravity * seconds)}
}

// Teleporter moves the players who touch it.
type Teleporter struct {
	Volume      Volume
	Destination physics.Vec3 // free in the same way as Spawn.Origin
	Yaw         float64
}

// Hurt is a harmful region: a trigger_hurt, lava or slime.
type Hurt struct {
	Volume    Volume
	PerSecond float64 // in the map's own points, of which 100 are fatal
}

// Entity is an entity as the file gives it.
type Entity struct {
	Class string            // in lower case
	Keys  map[string]string // by key in lower case
}
