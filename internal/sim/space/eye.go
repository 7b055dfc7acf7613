package space

import (
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// EyeOffset returns an eye's offset in the world's axes. A prop's eye turns with the prop, and a seat's with its parent.
func EyeOffset[M Moment](w *world.World, moment M, e Entity, offset physics.Vec3, own physics.Angles, mount Mount) physics.Vec3 {
	switch {
	case mount.Kind == Turned:
		parent, _ := moment.PoseOf(mount.Parent, 1)
		return turn(offset, parent.Angles)
	case w.Alive(e) && w.Prop.Has(e):
		return turn(offset, own)
	default:
		return offset
	}
}

// PresentEye returns where an entity looks from at the query's tick: its origin, if it has no Eye.
func (q *Query) PresentEye(e Entity) physics.Vec3 {
	w := q.Space.World
	pose, _ := q.Present(e)
	if !w.Alive(e) || !w.Eye.Has(e) {
		return pose.Origin
	}
	now := Present{q.Space, netsync.AtTick(q.Tick)}
	return pose.Origin.Add(EyeOffset(w, now, e, w.Eye.Get(e).Offset, pose.Angles, q.Space.MountOf(e)))
}
