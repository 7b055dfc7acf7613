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
// follows what a shot passes near, not the number of players. It is the Picture of the queries that it hands out.
type Shifter struct {
	// Shifting hears true at the start of every shift, and false at its end.
	Shifting world.Signal[bool]

	space   *space.Space
	extents *Extents
	placed  *arche.CachedFilter
	cache   BulkCache

	view *View // nil outside a shift
	// met holds, by slot, the pose that queries meet of each entity in moved. SavedState has its present.
	met   []components.Pose
	moved []world.Entity
}

// NewShifter returns the shifter of a space. A client has no extents, and tests every entity.
func NewShifter(s *space.Space, extents *Extents) *Shifter {
	return &Shifter{space: s, extents: extents, placed: s.World.With(s.World.Transform.ID)}
}

// Active reports whether a shift is in progress.
func (s *Shifter) Active() bool { return s.view != nil }

// Shift hands a function a query that meets every shiftable entity where a view shows it, and restores them all
// however the function ends. The Arche world is locked meanwhile.
func (s *Shifter) Shift(q space.Query, view *View, during func(past space.Query)) {
	if s.view != nil {
		panic("a rewind cannot start inside another: make every query of one shot in the same Rewind")
	}
	s.Shifting.Raise(true)
	lock := s.space.World.Arche.Query(s.placed)
	s.view = view
	finished := false
	defer func() {
		s.Refresh()
		s.view = nil
		lock.Close()
		s.Shifting.Raise(false)
		if !finished {
			explainPanic(recover())
		}
	}()

	q.Picture = s
	during(q)
	finished = true
}

// explainPanic panics on, in words that a game's author can act on. A nil cause is a goroutine that is exiting.
func explainPanic(cause any) {
	if cause == "attempt to modify a locked world" {
		panic(ChangedDuringShift)
	}
	if cause != nil {
		panic(cause)
	}
}

// Refresh follows a change to the view of the shift in progress.
func (s *Shifter) Refresh() {
	for _, e := range s.moved {
		saved := s.space.World.SavedState.Get(e)
		saved.Shifted = false
		saved.Unseen = false
	}
	s.moved = s.moved[:0]
}

// shiftable returns the id of an entity that the shift applies to, or zero.
func (s *Shifter) shiftable(e world.Entity) components.ID {
	if w := s.space.World; w.SavedState.Has(e) && !w.Off.Has(netsync.History) {
		return w.ID(e)
	}
	return 0
}

func staysPresent(q *space.Query, e world.Entity) bool { return e == q.Asker || e == q.Unshifted }

// Pose implements space.Picture.
func (s *Shifter) Pose(q space.Query, e world.Entity) (components.Pose, bool) {
	if staysPresent(&q, e) {
		return q.Present(e)
	}
	return shifted{s, q}.poseOf(e, 0)
}

// shifted is a shift as a space.Moment, so that what is not shiftable still goes where its parent does.
type shifted struct {
	shifter *Shifter
	query   space.Query
}

func (m shifted) PoseOf(id components.ID, depth int) (components.Pose, bool) {
	view := m.shifter.view
	if view.trailOf(id) != nil {
		return view.PoseOf(id, depth)
	}
	e, alive := view.Space.World.Entity(id)
	if !alive {
		return components.Pose{}, false
	}
	return m.poseOf(e, depth)
}

func (m shifted) AnimationOf(id components.ID) (animation components.Animation, at netsync.Time) {
	w := m.shifter.space.World
	if e, alive := w.Entity(id); alive && m.shifter.Component(m.query, e, w.Animation.Index, unsafe.Pointer(&animation)) {
		at = m.shifter.Clock(m.query, e)
	}
	return animation, at
}

// poseOf has the path of an entity that is not shiftable at the time of the shooter's eye, so that no one is hit
// through a door that has closed unannounced.
func (m shifted) poseOf(e world.Entity, depth int) (components.Pose, bool) {
	s := m.shifter
	id := s.shiftable(e)
	if id == 0 {
		return space.PoseIn(s.space, m, e, s.view.Eye, depth)
	}
	saved := s.space.World.SavedState.Get(e)
	met := world.Row(&s.met, id)
	if !saved.Shifted {
		s.moveToPast(&m.query, e, id, saved, met)
	}
	return *met, !saved.Unseen
}

func (s *Shifter) moveToPast(q *space.Query, e world.Entity, id components.ID, saved *components.SavedState, met *components.Pose) {
	now, placed := q.Present(e)
	seen := s.view.Draw(id)
	otherLife := seen.Life != now.Life && !s.space.World.Off.Has(netsync.Breaks)
	unseen := !placed || !seen.Visible || otherLife

	*saved = components.SavedState{Transform: space.TransformOf(&now), Shape: now.Shape, Shifted: true, Unseen: unseen}
	*met = seen.Pose
	if unseen {
		*met = now
	}
	s.moved = append(s.moved, e)
}

// Present returns an entity as it was when the shift began, or outside one as it is.
func (s *Shifter) Present(q *space.Query, e world.Entity) (components.Pose, bool) {
	if w := s.space.World; s.view != nil && w.Alive(e) && w.Transform.Has(e) {
		if saved := w.SavedState.Get(e); saved != nil && saved.Shifted {
			return space.OwnPose(&saved.Transform, &components.Hitbox{Shape: saved.Shape}), true
		}
	}
	return q.Present(e)
}

// Layers implements space.Picture.
func (s *Shifter) Layers(q space.Query, e world.Entity) physics.Layers {
	now := s.space.Layers(e)
	id := s.shiftable(e)
	if id == 0 || staysPresent(&q, e) || s.extents != nil && s.extents.alwaysHad(e, now, q.Tick) {
		return now
	}
	var seen components.Hitbox
	s.view.Component(id, s.space.World.Hitbox.Index, unsafe.Pointer(&seen), &s.cache)
	return seen.Layers
}

// Component implements space.Picture.
func (s *Shifter) Component(q space.Query, e world.Entity, component int, into unsafe.Pointer) bool {
	if id := s.shiftable(e); id != 0 && !staysPresent(&q, e) {
		return s.view.Component(id, component, into, &s.cache)
	}
	return s.space.Component(e, component, into)
}

// Clock implements space.Picture. An entity that is not shiftable still moves its limbs as the shooter saw them.
func (s *Shifter) Clock(q space.Query, e world.Entity) netsync.Time {
	if w := s.space.World; !staysPresent(&q, e) && !w.Off.Has(netsync.History) {
		return s.view.Clock(w.ID(e))
	}
	return netsync.AtTick(q.Tick)
}

// Near implements space.Picture.
func (s *Shifter) Near(q space.Query, probe *space.Probe, found []world.Entity) []world.Entity {
	w := s.space.World
	if s.extents == nil {
		return AllColliders(w, s.placed, found)
	}
	if w.Off.Has(netsync.History) {
		return s.space.Near(probe, found)
	}
	found = s.space.NearUnshiftable(probe, found)
	if s.view.Viewer != nil {
		found = s.view.Viewer.AppendPredicted(found)
	}
	if w.Alive(q.Unshifted) {
		found = append(found, q.Unshifted)
	}
	return s.extents.near(s.view, probe, found)
}

// AllColliders appends those of a filter's entities that the server has, or may come to have, and that can collide.
func AllColliders(w *world.World, filter *arche.CachedFilter, found []world.Entity) []world.Entity {
	for query := w.Arche.Query(filter); query.Next(); {
		collides := query.Has(w.Hitbox.ID) || query.Has(w.Mover.ID)
		replicated := query.Has(w.Identity.ID) || query.Has(w.Spawned.ID)
		if collides && replicated {
			found = append(found, query.Entity())
		}
	}
	return found
}
