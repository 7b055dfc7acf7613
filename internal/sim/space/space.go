package space

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/spatial"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// Picture is what queries ask about: the present, a client's screen, or the past that a shooter saw. The entities
// that it is asked about are alive.
type Picture interface {
	// Pose is false for an entity that is not in the picture.
	Pose(Entity) (components.Pose, bool)
	// Layers returns those of an entity's hitbox: one that was seen alive is tested as alive.
	Layers(Entity) physics.Layers
	// Component writes a replicated component, and reports whether the picture holds one.
	Component(e Entity, component int, into unsafe.Pointer) bool
	// Clock returns the time at which the picture shows an entity's animation.
	Clock(Entity) netsync.Time
	// Near appends, perhaps more than once, every entity that could touch a probe.
	Near(probe *Probe, found []Entity) []Entity
}

// Probe is the room that a query covers: a sphere that moves along a ray, or else a box.
type Probe struct {
	IsRay  bool
	Ray    physics.Ray
	Radius float64
	Box    physics.Box
}

// In appends the ids of an index whose boxes the probe touches.
func (p *Probe) In(index *spatial.Index, ids []uint32) []uint32 {
	if p.IsRay {
		return index.Along(p.Ray, p.Radius, ids)
	}
	return index.Overlapping(p.Box, ids)
}

// Space answers one world's queries.
type Space struct {
	World *world.World
	Index Index
	// Picture is what Pose, Seen, Cast and Overlap answer from.
	Picture Picture
	// Self is the entity that queries pass through: whoever is asking.
	Self Entity
	// Scratch holds the animation that was last read from a picture or a moment.
	Scratch components.Animation

	now   present
	probe Probe
	// A query's filter or visitor may make another, so each in progress has a list of its own.
	seen           []uint64
	spareLists     [][]Entity
	spareSolids    []Solid
	zones          components.Zones
	foresight      world.Foresight
	foresightWords []int32
}

// New returns the space of a world, which shows the present.
func New(w *world.World) *Space {
	s := &Space{World: w}
	s.now.space = s
	s.Picture = &s.now
	s.Index.init(s)
	return s
}

// Now returns the picture of the present.
func (s *Space) Now() Picture { return &s.now }

// Pose returns an entity as the caller sees it. It is false for one that is not in that picture.
func (s *Space) Pose(e Entity) (components.Pose, bool) {
	if !s.World.Alive(e) {
		return components.Pose{}, false
	}
	return s.Picture.Pose(e)
}

// Seen returns a replicated component as the caller sees it, valid until the next call, or nil if the picture holds none.
func (s *Space) Seen(e Entity, component int) unsafe.Pointer {
	words := s.World.Def.Schema.Types[component].Bytes/8 + 1
	s.seen = slices.Grow(s.seen[:0], words)[:words]
	clear(s.seen)
	if s.World.Alive(e) && s.Picture.Component(e, component, unsafe.Pointer(&s.seen[0])) {
		return unsafe.Pointer(&s.seen[0])
	}
	return nil
}

// near lists what a picture may hold near a probe. The caller recycles the list.
func (s *Space) near(picture Picture, probe Probe) []Entity {
	var found []Entity
	if last := len(s.spareLists) - 1; last >= 0 {
		found = s.spareLists[last]
		s.spareLists = s.spareLists[:last]
	}
	s.probe = probe
	return picture.Near(&s.probe, found)
}

func (s *Space) recycle(found []Entity) { s.spareLists = append(s.spareLists, found[:0]) }

// rank orders entities alike on every side: by id, and then those that are only predicted.
func (s *Space) rank(e Entity) uint64 {
	if id := s.World.ID(e); id != 0 {
		return uint64(id)
	}
	return 1<<32 + uint64(e.ID())
}

// inOrder sorts a list by rank, and drops its repeats.
func (s *Space) inOrder(found []Entity) []Entity {
	if len(found) < 2 {
		return found
	}
	slices.SortFunc(found, func(a, b Entity) int { return cmp.Compare(s.rank(a), s.rank(b)) })
	return slices.Compact(found)
}

// Around returns the box about a sphere.
func Around(center physics.Vec3, radius float64) physics.Box {
	return physics.Box{Min: center, Max: center}.Grow(radius)
}

// Foresight decodes a player's list, unless it did so last. The result is valid until the next call.
func (s *Space) Foresight(words []int32) *world.Foresight {
	if !slices.Equal(words, s.foresightWords) {
		s.foresightWords = append(s.foresightWords[:0], words...)
		s.World.Def.Schema.Types[world.ForesightIndex].Apply(unsafe.Pointer(&s.foresight), words)
	}
	return &s.foresight
}
