package sim

import (
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/netsync"
)

// shift is the time shift in progress. An entity moves into the past when a query first touches it, so the cost
// follows what a shot passes near, not the number of players.
type shift struct {
	view   *View // nil outside a shift
	moved  []Entity
	exempt Entity // stays in the present for now, even if it has been moved
	lock   arche.Query
	all    arche.Mask
}

const changedDuringShift = "an entity was made, removed or given a component during a rewind: use Despawn, " +
	"which waits, or make the change after Rewind returns"

// Shift runs a function with every shiftable entity where a view shows it, and restores them all however the
// function ends. The Arche world is locked meanwhile.
func (w *World) Shift(view *View, during func()) {
	if w.shift.view != nil {
		panic("a rewind cannot start inside another: make every query of one shot in the same Rewind")
	}
	if w.OnShift != nil {
		w.OnShift(true)
	}
	w.shift.view, w.shift.lock = view, w.Arche.Query(&w.shift.all)
	finished := false
	defer func() {
		w.restore()
		if finished {
			return
		}
		if cause := recover(); cause == "attempt to modify a locked world" {
			panic(changedDuringShift)
		} else if cause != nil {
			panic(cause)
		}
	}()
	during()
	finished = true
}

func (w *World) restore() {
	for _, e := range w.shift.moved {
		saved := w.SavedState.Get(e)
		*w.Transform.Get(e) = saved.Transform
		if hitbox := w.Hitbox.Get(e); hitbox != nil {
			hitbox.Shape = saved.Shape
		}
		saved.Shifted, saved.Unseen = false, false
	}
	w.shift.lock.Close()
	w.shift.view, w.shift.moved, w.shift.exempt = nil, w.shift.moved[:0], Entity{}
	if w.OnShift != nil {
		w.OnShift(false)
	}
}

// Exempt leaves one entity in the present for the following queries of this shift.
func (w *World) Exempt(e Entity) { w.shift.exempt = e }

// shifts reports whether the shift in progress applies to an entity.
func (w *World) shifts(e Entity, id components.ID) bool {
	view := w.shift.view
	return view != nil && e != w.shift.exempt && w.SavedState.Has(e) && !w.Off.Has(netsync.History) &&
		(view.Viewer == nil || view.Viewer.SeatOf(id) == nil)
}

func (w *World) moveToPast(e Entity, id components.ID, saved *components.SavedState, transform *components.Transform) {
	hitbox := w.Hitbox.Get(e)
	saved.Transform, saved.Shifted = *transform, true
	if hitbox != nil {
		saved.Shape = hitbox.Shape
	}
	w.shift.moved = append(w.shift.moved, e)
	seen := w.shift.view.Draw(id)
	if saved.Unseen = !seen.Visible || seen.Life != transform.Life && !w.Off.Has(netsync.Breaks); saved.Unseen {
		return
	}
	transform.Origin, transform.Velocity, transform.Angles = seen.Origin, seen.Velocity, seen.Angles
	if hitbox != nil {
		hitbox.Shape = seen.Shape
	}
}

// drawing reports whether queries ask about the picture on a client's screen.
func (w *World) drawing() bool { return w.Client != nil && !w.Run.Active }

// Pose returns an entity as the caller sees it: rewound in a shift, drawn on a client outside its commands, and
// otherwise as it is. It is false for an entity that is not in that picture.
func (w *World) Pose(e Entity) (components.Pose, bool) {
	if !w.Alive(e) {
		return components.Pose{}, false
	}
	if w.drawing() {
		if drawn := w.Drawn.Get(e); drawn != nil {
			return drawn.Pose, drawn.Visible
		}
	}
	transform := w.Transform.Get(e)
	if id := w.ID(e); transform != nil && w.shifts(e, id) {
		saved := w.SavedState.Get(e)
		if !saved.Shifted {
			w.moveToPast(e, id, saved, transform)
		}
		return poseOf(transform, w.Hitbox.Get(e)), !saved.Unseen
	}
	return w.Present(e)
}

// Present returns an entity as it is now, even during a shift.
func (w *World) Present(e Entity) (components.Pose, bool) {
	if !w.Alive(e) || !w.Transform.Has(e) {
		return components.Pose{}, false
	}
	if saved := w.SavedState.Get(e); saved != nil && saved.Shifted {
		pose := poseOf(&saved.Transform, nil)
		pose.Shape = saved.Shape
		return pose, true
	}
	return poseOf(w.Transform.Get(e), w.Hitbox.Get(e)), true
}

// Seen writes a replicated component as the caller sees it into p, and reports whether the picture holds one.
func (w *World) Seen(e Entity, component int, p unsafe.Pointer) bool {
	if !w.Alive(e) {
		return false
	}
	switch id := w.ID(e); {
	case w.shifts(e, id):
		return w.shift.view.Component(id, component, p)
	case w.drawing() && id != 0 && id != w.Client.Pilot.ID && w.Client.Pilot.SeatOf(id) == nil && !w.Client.Borrows(id):
		return w.Client.Frame.Component(id, component, p)
	}
	present, size := w.Pointer(e, component), w.Def.Schema.Types[component].Bytes
	if present != nil {
		copy(unsafe.Slice((*byte)(p), size), unsafe.Slice((*byte)(present), size))
	}
	return present != nil
}
