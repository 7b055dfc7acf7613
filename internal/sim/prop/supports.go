package prop

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

// A sleeping prop notices only what moves against it. So a server watches everything else that one could lie on, and
// wakes the props around whatever appears, goes, jumps or changes its shape.

// support is a mover or another solid that is no rigid body, as the last step saw it.
type support struct {
	step   int64
	pose   components.Pose
	bounds physics.Box
}

type sleeper struct {
	bounds physics.Box
	body   int
}

func (p *Props) watchSupports(tick int64) {
	w := p.world
	q := p.space.Ask(world.Entity{}, tick)
	p.sleepers = p.sleepers[:0]
	for i, e := range p.rigid {
		if p.bodies[i].Asleep {
			p.sleepers = append(p.sleepers, sleeper{p.rows[world.SlotOf(w.ID(e))].bounds, i})
		}
	}

	p.watched, p.watchedBefore = p.watchedBefore[:0], p.watched
	p.found = w.Collect(p.movers, p.found)
	for _, e := range p.found {
		from, to := q.MoverAt(e, tick-1), q.MoverAt(e, tick)
		if built := w.Level.Mover(w.Mover.Get(e).Model); built != nil {
			to.Shape = physics.OrientedBox(built.Bounds.Min, built.Bounds.Max)
		}
		p.watch(e, &from, &to, 1)
	}
	p.found = w.Collect(p.unplayed, p.found)
	for _, e := range p.found {
		if p.space.IsMover(e) || !p.blocks(e) {
			continue
		}
		to, _ := q.Present(e)
		from := to
		if r := world.Row(&p.rows, w.ID(e)); p.movesItself(e, r, &to) {
			from = r.from
		}
		p.watch(e, &from, &to, 0)
	}

	for _, slot := range p.watchedBefore {
		if gone := &p.rows[slot].support; gone.step != p.steps {
			p.wakeAround(gone.bounds)
			*gone = support{}
		}
	}
}

// watch takes a solid that the solver will move between two poses. It has jumped if the first is further than some
// slack, in units and in degrees, from where it was left.
func (p *Props) watch(e world.Entity, from, to *components.Pose, slack float64) {
	id := p.world.ID(e)
	p.watched = append(p.watched, world.SlotOf(id))
	known := &world.Row(&p.rows, id).support
	isNew := known.step == 0
	known.step = p.steps
	if !isNew && *to == known.pose && from.Origin == to.Origin {
		return
	}

	bounds := to.Shape.Bounds(to.Origin, to.Angles)
	turned := known.pose.Angles != from.Angles && space.TurnBetween(known.pose.Angles, from.Angles).Len() > slack
	jumped := turned || known.pose.Origin.Dist(from.Origin) > slack || known.pose.Shape != to.Shape
	switch {
	case isNew:
		p.wakeAround(bounds)
	case jumped:
		p.wakeAround(known.bounds)
		p.wakeAround(bounds)
	}
	known.pose = *to
	known.bounds = bounds
}

func (p *Props) wakeAround(bounds physics.Box) {
	room := bounds.Grow(1)
	for _, s := range p.sleepers {
		if s.bounds.Overlaps(room) {
			p.bodies[s.body].Asleep = false
			p.bodies[s.body].RestSeconds = 0
		}
	}
}
