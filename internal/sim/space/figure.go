package space

import (
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/netsync"
)

// Figure returns an entity's model as the picture shows it. It is false if that shows none.
func (q *Query) Figure(e Entity) (figure model.Figure, ok bool) {
	pose, shown := q.Pose(e)
	ok = shown && q.figureAt(e, &pose, &figure)
	return figure, ok
}

func (q *Query) figureAt(e Entity, pose *components.Pose, figure *model.Figure) bool {
	w := q.Space.World
	animation := &q.Space.scratch.animation
	return q.component(e, w.Animation.Index, unsafe.Pointer(animation)) && dress(w, figure, animation, q.Clock(e), pose)
}

// dress fills in a figure, and reports whether the animation has a model.
func dress(w *world.World, figure *model.Figure, animation *components.Animation, at netsync.Time, pose *components.Pose) bool {
	figure.Model = w.Def.Model(animation)
	if figure.Model == nil {
		return false
	}
	figure.Animation = *animation
	figure.At = at
	figure.TickRate = w.TickRate
	figure.Origin = pose.Origin
	figure.Velocity = pose.Velocity
	figure.Angles = pose.Angles
	return true
}
