package space

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/netsync"
)

// asPublished is the present with the precision that a client has of it. Movement meets that on both sides, or
// prediction would slide along another wall than the server does.
type asPublished struct{ Present }

// PoseOf implements Moment.
func (p asPublished) PoseOf(id components.ID, depth int) (components.Pose, bool) {
	e, _ := p.Space.World.Entity(id)
	return p.pose(e, depth)
}

func (p asPublished) pose(e Entity, depth int) (components.Pose, bool) {
	w := p.Space.World
	// These move by their own finer state, which whoever predicts them has.
	exact := w.Alive(e) && (w.Walker.Has(e) || w.Controlled.Has(e) || w.Prop.Has(e))
	return poseIn(p.Space, p, e, p.At, depth, !exact)
}

// AsMet returns where movement meets an entity at the query's tick.
func (q *Query) AsMet(e Entity) (components.Pose, bool) {
	return asPublished{Present{q.Space, netsync.AtTick(q.Tick)}}.pose(e, 0)
}
