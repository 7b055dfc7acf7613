package replica

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync"
)

// Materialise returns the entity with an id, which it makes if the world lacks it.
func (r *Replica) Materialise(id components.ID) world.Entity {
	w := r.world
	if e, alive := w.Entity(id); alive {
		return e
	}
	e := w.Arche.NewEntity(w.Identity.ID)
	r.Install(e, id)
	return e
}

// Install gives an entity a slot, in place of whatever had it.
func (r *Replica) Install(e world.Entity, id components.ID) {
	w := r.world
	if previous := world.Row(&w.Slots, id).ID; previous != 0 {
		w.Unbind(previous)
	}
	w.Bind(e, id)
}

// SetDeparted notes whether the server has removed or withheld the entity in a slot, if there is one.
func (r *Replica) SetDeparted(slot int, departed bool) {
	w := r.world
	if slot < len(w.Slots) && w.Slots[slot].ID != 0 && w.Slots[slot].Departed != departed {
		w.Slots[slot].Departed = departed
		w.Changes.Note(w.Slots[slot].Entity)
	}
}

// Restore makes an entity what a sample says.
func (r *Replica) Restore(e world.Entity, sample *snapshot.Sample) {
	w := r.world
	record := &sample.Version.Record
	mask := record.Mask
	if record.Has(w.Published.Index) {
		mask |= w.Transform.Bit
	}
	w.Reshape(e, mask)

	placed := w.Transform.Has(e)
	if placed {
		w.Drawn.Ensure(e)
		r.smoother.Equip(e)
	}
	if placed && record.Has(w.Shiftable.Index) {
		w.SavedState.Ensure(e)
	} else {
		w.SavedState.Remove(e)
	}
	w.Apply(e, record, false)

	published := w.Published.Get(e)
	if w.Walker.Has(e) || published != nil && published.Parent != 0 {
		r.footing.Ensure(e).Tick = r.receipt.Acked
	}
	r.Place(e, sample.Tick)
}

// Place gives someone else's entity the Transform that it had at a tick.
func (r *Replica) Place(e world.Entity, tick int64) {
	w := r.world
	w.Changes.Note(e)
	published := w.Published.Get(e)
	transform := w.Transform.Get(e)
	if published == nil || transform == nil {
		return
	}

	pose := components.Pose{
		Velocity: published.Velocity, Origin: published.Origin, Angles: published.Angles,
		Life: published.Life, Teleports: published.Teleports,
	}
	by := space.Placing{
		Path: w.Trajectory.Get(e), At: netsync.AtTick(tick), Route: r.space.RouteOf(e),
		Mount: space.NewMount(published.Parent, published.Origin, w.Attached.Get(e), w.OnJoint.Get(e)),
	}
	if !space.Place(w, space.Present{Space: r.space, At: by.At}, &pose, by, 0) { // its parent has gone, or has yet to arrive
		pose.Origin = transform.Origin
	}
	if by.Mount.TurnsChild() { // its Transform keeps its own angles, as on the server
		pose.Angles = published.Angles
	}
	*transform = space.TransformOf(&pose)

	if footing := r.footing.Get(e); footing != nil {
		footing.Tick = tick
	}
}
