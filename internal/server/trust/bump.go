package trust

import (
	"iter"

	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

// mayHaveBumped reports whether the asker has, in its last ticks, touched anything that its player's prediction may have
// had elsewhere. A walker counts even if it has since been made harmless or sent away.
func (j *Judge) mayHaveBumped(q *space.Query, ticks int64) bool {
	const touchUnits = 2
	now, _ := q.Present(q.Asker)
	var own physics.Box
	for box, teleports := range j.places(q, q.Asker, ticks) {
		if own == (physics.Box{}) {
			own = box
		} else if teleports == now.Teleports {
			own = own.Union(box)
		}
	}
	own = own.Grow(touchUnits)

	j.nearby = j.space.Near(&space.Probe{Box: own}, j.nearby[:0])
	j.nearby = j.extents.Near(own, j.nearby)
	for _, e := range j.nearby {
		if e == q.Asker || !j.unforeseenSolid(q, e, 2*ticks) {
			continue
		}
		for box := range j.places(q, e, 2*ticks) {
			if box.Overlaps(own) {
				return true
			}
		}
	}
	return false
}

// unforeseenSolid is false for what blocks no walker, and for what has been on one path for some ticks.
func (j *Judge) unforeseenSolid(q *space.Query, e world.Entity, ticks int64) bool {
	w := j.world
	if path := w.Trajectory.Get(e); space.OnPath(path) && q.Tick-path.StartTick > ticks {
		return false
	}
	return w.Walker.Has(e) || j.space.IsMover(e) || j.space.Layers(e)&w.Def.Move.Layers != 0
}

// places visits an entity's bounds now, and in each of its last ticks that History holds, with its count of teleports.
func (j *Judge) places(q *space.Query, e world.Entity, ticks int64) iter.Seq2[physics.Box, uint8] {
	return func(yield func(physics.Box, uint8) bool) { j.visitPlaces(q, e, ticks, yield) }
}

func (j *Judge) visitPlaces(q *space.Query, e world.Entity, ticks int64, yield func(physics.Box, uint8) bool) {
	w := j.world
	now, _ := q.Present(e)
	if mover := w.Mover.Get(e); mover != nil && w.Level.Mover(mover.Model) != nil {
		built := w.Level.Mover(mover.Model).Bounds
		now.Shape = physics.OrientedBox(built.Min, built.Max)
	}
	bounds := now.Shape.Bounds(physics.Vec3{}, now.Angles)
	past := w.History.Get(e)
	if !yield(bounds.Translate(now.Origin), now.Teleports) || past == nil {
		return
	}
	for tick := w.Tick() - 1; tick >= q.Tick-ticks; tick-- {
		pose, _, held := past.At(tick)
		if held && pose.Parent == 0 && !yield(bounds.Translate(pose.Origin), pose.Teleports) {
			return
		}
	}
}
