package rewind

import (
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// ChangedDuringShift is what a game is told when it changes the world's structure in the past.
const ChangedDuringShift = "an entity was made, removed or given a component during a rewind: use Despawn, " +
	"which waits, or make the change after Rewind returns"

// Shifter moves what queries meet into the past, and back. An entity moves when a query first touches it, so the cost
// follows what a shot passes near, not the number of players. While it runs, it is its space's Picture.
type Shifter struct {
	// Extents is nil on a client, which tests every entity.
	Extents *Extents
	// Shifting hears true at the start of every shift, and false at its end.
	Shifting world.Signal[bool]

	space *space.Space
	view  *View // nil outside a shift
	// met holds, by slot, the pose that queries meet of each entity in moved. SavedState has its present.
	met     []components.Pose
	moved   []world.Entity
	exempt  world.Entity
	decoded Decoded
	all     *arche.CachedFilter
}

// NewShifter returns the shifter of a space.
func NewShifter(s *space.Space) *Shifter {
	return &Shifter{space: s, all: s.World.With(s.World.Transform.ID)}
}

// Active reports whether a shift is in progress.
func (s *Shifter) Active() bool { return s.view != nil }

// Shift runs a function with every shiftable entity where a view shows it, and restores them all however the
// function ends. The Arche world is locked meanwhile.
func (s *Shifter) Shift(view *View, during func()) {
	if s.view != nil {
		panic("a rewind cannot start inside another: make every query of one shot in the same Rewind")
	}
	s.Shifting.Raise(true)
	lock := s.space.World.Arche.Query(s.all)
	picture := s.space.Picture
	finished := false
	s.view = view
	s.space.Picture = s
	defer func() {
		s.restore()
		s.space.Picture = picture
		lock.Close()
		s.Shifting.Raise(false)
		if finished {
			return
		}
		if cause := recover(); cause == "attempt to modify a locked world" {
			panic(ChangedDuringShift)
		} else if cause != nil {
			panic(cause)
		}
	}()
	during()
	finished = true
}

func (s *Shifter) restore() {
	for _, e := range s.moved {
		saved := s.space.World.SavedState.Get(e)
		saved.Shifted = false
		saved.Unseen = false
	}
	s.view = nil
	s.moved = s.moved[:0]
	s.exempt = world.Entity{}
}

// Exempt leaves one entity in the present for the following queries of this shift, as the one that asks is.
func (s *Shifter) Exempt(e world.Entity) { s.exempt = e }

// shiftable returns the id of an entity that the shift applies to, or zero.
func (s *Shifter) shiftable(e world.Entity) components.ID {
	if w := s.space.World; w.SavedState.Has(e) && !w.Off.Has(netsync.History) {
		return w.ID(e)
	}
	return 0
}

func (s *Shifter) stays(e world.Entity) bool { return e == s.exempt || e == s.space.Self }

// Pose implements space.Picture.
func (s *Shifter) Pose(e world.Entity) (components.Pose, bool) {
	if s.stays(e) {
		return s.space.Present(e)
	}
	return s.poseOf(e, 0)
}

// PoseOf implements space.Moment, so that what is not shiftable still goes where its parent does.
func (s *Shifter) PoseOf(id components.ID, depth int) (components.Pose, bool) {
	if s.view.trailOf(id) != nil {
		return s.view.PoseOf(id, depth)
	}
	e, alive := s.space.World.Entity(id)
	if !alive {
		return components.Pose{}, false
	}
	return s.poseOf(e, depth)
}

// poseOf has the path of an entity that is not shiftable at the time of the shooter's eye, so that no one is hit
// through a door that has closed unannounced.
func (s *Shifter) poseOf(e world.Entity, depth int) (components.Pose, bool) {
	id := s.shiftable(e)
	if id == 0 {
		return s.space.PoseIn(s, e, s.view.Eye, depth)
	}
	saved := s.space.World.SavedState.Get(e)
	met := world.Row(&s.met, id)
	if !saved.Shifted {
		s.moveToPast(e, id, saved, met)
	}
	return *met, !saved.Unseen
}

func (s *Shifter) moveToPast(e world.Entity, id components.ID, saved *components.SavedState, met *components.Pose) {
	now, placed := s.space.Present(e)
	seen := s.view.Draw(id)
	otherLife := seen.Life != now.Life && !s.space.World.Off.Has(netsync.Breaks)
	*saved = components.SavedState{Transform: space.TransformOf(&now), Shape: now.Shape, Shifted: true, Unseen: !placed || !seen.Visible || otherLife}
	*met = seen.Pose
	if saved.Unseen {
		*met = now
	}
	s.moved = append(s.moved, e)
}

// Present returns an entity as it was when the shift began, or outside one as it is.
func (s *Shifter) Present(e world.Entity) (components.Pose, bool) {
	if w := s.space.World; s.view != nil && w.Alive(e) && w.Transform.Has(e) {
		if saved := w.SavedState.Get(e); saved != nil && saved.Shifted {
			return space.OwnPose(&saved.Transform, &components.Hitbox{Shape: saved.Shape}), true
		}
	}
	return s.space.Present(e)
}

// Layers implements space.Picture.
func (s *Shifter) Layers(e world.Entity) physics.Layers {
	now := s.space.Now().Layers(e)
	id := s.shiftable(e)
	if id == 0 || s.stays(e) || s.Extents != nil && s.Extents.alwaysOn(e, now) {
		return now
	}
	var seen components.Hitbox
	s.view.Component(id, world.HitboxIndex, unsafe.Pointer(&seen), &s.decoded)
	return seen.Layers
}

// Component implements space.Picture.
func (s *Shifter) Component(e world.Entity, component int, into unsafe.Pointer) bool {
	if id := s.shiftable(e); id != 0 && !s.stays(e) {
		return s.view.Component(id, component, into, &s.decoded)
	}
	return s.space.Now().Component(e, component, into)
}

// Near implements space.Picture.
func (s *Shifter) Near(probe *space.Probe, found []world.Entity) []world.Entity {
	w := s.space.World
	if s.Extents == nil {
		return AllColliders(w, s.all, found)
	} else if w.Off.Has(netsync.History) {
		return s.space.Index.Near(probe, true, found)
	}
	found = s.space.Index.Near(probe, false, found)
	if s.view.Viewer != nil {
		found = s.view.Viewer.Predicted(found)
	}
	if w.Alive(s.exempt) {
		found = append(found, s.exempt)
	}
	return s.Extents.near(s.view, probe, found)
}

// AllColliders appends those of a filter's entities that the server has, or may come to have, and that can collide.
func AllColliders(w *world.World, filter *arche.CachedFilter, found []world.Entity) []world.Entity {
	for query := w.Arche.Query(filter); query.Next(); {
		if (query.Has(w.Hitbox.ID) || query.Has(w.Mover.ID)) && (query.Has(w.Identity.ID) || query.Has(w.Spawned.ID)) {
			found = append(found, query.Entity())
		}
	}
	return found
}
