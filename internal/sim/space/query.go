package space

import (
	"slices"
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// Query is a way of asking about a space: who asks, at which tick, and of which picture. It is a value that callers
// pass down. Nothing that answers a query reads any other state to learn those three.
type Query struct {
	Space *Space
	// Picture is what Pose, Seen, Cast and Overlap answer from. Nil is the present.
	Picture Picture
	// Asker is the entity that queries pass through. It may be zero.
	Asker Entity
	// Unshifted is an entity that a rewind leaves in the present, as it does the asker. It may be zero.
	Unshifted Entity
	// Tick is the present: the tick at which entities on paths are met.
	Tick int64
}

// Picture is something other than the present to ask about: a client's screen, the past that a shooter saw, or a
// replay. The entities that it is asked about are alive.
type Picture interface {
	// Pose is false for an entity that is not in the picture.
	Pose(Query, Entity) (components.Pose, bool)
	// Layers returns those of an entity's hitbox: one that was seen alive is tested as alive.
	Layers(Query, Entity) physics.Layers
	// Component writes a replicated component, and reports whether the picture holds one.
	Component(q Query, e Entity, component int, into unsafe.Pointer) bool
	// Clock returns the time at which the picture shows an entity's animation.
	Clock(Query, Entity) netsync.Time
	// Near appends, perhaps more than once, every entity that could touch a probe.
	Near(q Query, probe *Probe, found []Entity) []Entity
}

// Now returns a query by no one, of the present at the world's tick.
func (s *Space) Now() Query { return Query{Space: s, Tick: s.World.Tick()} }

// Ask returns a query by an entity, of the present at a tick.
func (s *Space) Ask(asker Entity, tick int64) Query { return Query{Space: s, Asker: asker, Tick: tick} }

// Pose returns an entity as the picture shows it. It is false for one that is not in the picture.
func (q *Query) Pose(e Entity) (components.Pose, bool) {
	if q.Picture == nil || !q.Space.World.Alive(e) {
		return q.Present(e)
	}
	return q.Picture.Pose(*q, e)
}

// Present returns where an entity is at the query's tick, whatever the picture.
func (q *Query) Present(e Entity) (components.Pose, bool) {
	return q.Space.PoseAt(e, netsync.AtTick(q.Tick))
}

// Layers returns those of a living entity's hitbox, as the picture shows it.
func (q *Query) Layers(e Entity) physics.Layers {
	if q.Picture == nil {
		return q.Space.Layers(e)
	}
	return q.Picture.Layers(*q, e)
}

// Clock returns the time at which the picture shows a living entity's animation.
func (q *Query) Clock(e Entity) netsync.Time {
	if q.Picture == nil {
		return netsync.AtTick(q.Tick)
	}
	return q.Picture.Clock(*q, e)
}

// Seen returns a replicated component as the picture shows it, or nil if that holds none. The result is valid until
// the next call.
func (q *Query) Seen(e Entity, component int) unsafe.Pointer {
	w := q.Space.World
	seen := &q.Space.scratch.seen
	words := w.Def.Schema.Types[component].Bytes/8 + 1
	*seen = slices.Grow((*seen)[:0], words)[:words]
	clear(*seen)

	into := unsafe.Pointer(&(*seen)[0])
	if w.Alive(e) && q.component(e, component, into) {
		return into
	}
	return nil
}

func (q *Query) component(e Entity, component int, into unsafe.Pointer) bool {
	if q.Picture == nil {
		return q.Space.Component(e, component, into)
	}
	return q.Picture.Component(*q, e, component, into)
}

// near lists what the picture may hold near a probe. The caller recycles the list.
func (q *Query) near(probe Probe) []Entity {
	scratch := &q.Space.scratch
	var found []Entity
	if last := len(scratch.spareLists) - 1; last >= 0 {
		found = scratch.spareLists[last]
		scratch.spareLists = scratch.spareLists[:last]
	}
	scratch.probe = probe
	if q.Picture == nil {
		return q.Space.Near(&scratch.probe, found)
	}
	return q.Picture.Near(*q, &scratch.probe, found)
}

func (s *Space) recycle(found []Entity) {
	s.scratch.spareLists = append(s.scratch.spareLists, found[:0])
}
