// Package space says where things are and what they touch: one function that places an entity in the world, one kind
// of collider, an index of them, and the queries Cast, Overlap and Trace.
package space

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/spatial"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// Entity is Arche's handle.
type Entity = world.Entity

// Space is one world with its spatial index. Ask it through a [Query].
type Space struct {
	World *world.World

	index   index
	scratch scratch
}

// scratch is working memory for queries. It holds nothing from one to the next.
type scratch struct {
	probe     Probe
	animation components.Animation
	zones     components.Zones
	seen      []uint64
	// A query's filter or visitor may make another query, so each in progress borrows a list of its own.
	spareLists  [][]Entity
	spareSolids []Solid
}

// New returns the space of a world.
func New(w *world.World) *Space {
	s := &Space{World: w}
	s.index.init(s)
	return s
}

// CatchUp files what has changed in the index. Queries do that themselves; a frame that makes none calls this, so
// that the list of changes stays short.
func (s *Space) CatchUp() { s.index.catchUp() }

// Near appends the colliders that may touch a probe in the present.
func (s *Space) Near(probe *Probe, found []Entity) []Entity { return s.index.near(probe, true, found) }

// NearUnshiftable is Near without the entities that a rewind keeps an index of its own for.
func (s *Space) NearUnshiftable(probe *Probe, found []Entity) []Entity {
	return s.index.near(probe, false, found)
}

// Probe is the room that a query covers: a sphere that moves along a ray, or else a box.
type Probe struct {
	IsRay  bool
	Ray    physics.Ray
	Radius float64
	Box    physics.Box
	// FirstView and LastView, if set, stretch the probe over all the pictures between those view times.
	FirstView, LastView netsync.Time
}

// In appends the ids of an index whose boxes the probe touches.
func (p *Probe) In(index *spatial.Index, ids []uint32) []uint32 {
	if p.IsRay {
		return index.Along(p.Ray, p.Radius, ids)
	}
	return index.Overlapping(p.Box, ids)
}

// Around returns the box about a sphere.
func Around(center physics.Vec3, radius float64) physics.Box {
	return physics.Box{Min: center, Max: center}.Grow(radius)
}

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
