package systems

import (
	"github.com/hindsight/hindsight/internal/sim"
	"github.com/hindsight/hindsight/physics"
)

// reachMarginUnits covers a tick of movement by an entity that is tested in the present.
const reachMarginUnits = 8

// storeHistory records each shiftable entity's published pose, and keeps the index of where a rewind can put it.
func storeHistory(s *sim.Server) {
	s.Unbounded = s.Unbounded[:0]
	windowTicks := s.Ticks(s.MaxRewind+sim.LagAllowance) + s.IntervalTicks()
	for _, slot := range s.Slots {
		e, alive := s.Entity(slot.ID)
		if !alive {
			continue
		}
		published, history, hitbox := s.Published.Get(e), s.Past(e), s.Hitbox.Get(e)
		if published == nil || !s.Transform.Has(e) {
			continue
		}
		var shape physics.Shape
		if hitbox != nil {
			shape = hitbox.Shape
		}
		if history != nil {
			history.Store(s.Tick(), published, &shape)
		}
		if hitbox == nil || s.Mover.Has(e) {
			continue
		}
		facts, origin := s.Facts(slot.ID), s.Transform.Get(e).Origin
		radius := shape.Reach() + reachMarginUnits + published.Velocity.Len()*sim.MaxExtrapolation.Seconds()
		reach := physics.Box{Min: origin, Max: origin}
		// Where a rider or a path is drawn depends on the viewer's own eye time, so no box bounds it.
		if history != nil && (published.Parent != 0 || s.Trajectory.Has(e)) {
			facts.UnboundedUntil = s.Tick() + windowTicks
		} else if history != nil {
			reach = reach.Union(physics.Box{Min: published.Origin, Max: published.Origin})
		}
		if reach = reach.Grow(radius); history != nil {
			reach = widen(facts, reach, s.Tick(), windowTicks)
		}
		s.Reach.Set(uint32(slot.ID), reach)
		if facts.UnboundedUntil >= s.Tick() {
			s.Unbounded = append(s.Unbounded, uint32(slot.ID))
		}
	}
}

// widen adds this tick's box to an entity's reach, and returns a box around the whole window.
func widen(facts *sim.Facts, box physics.Box, tick, windowTicks int64) physics.Box {
	parts := int64(len(facts.Reach))
	part := tick/(windowTicks/(parts-1)+1) + 1
	switch {
	case facts.ReachPart == 0:
		facts.Reach = [4]physics.Box{box, box, box, box}
	case facts.ReachPart != part:
		facts.Reach[part%parts] = box
	default:
		facts.Reach[part%parts] = facts.Reach[part%parts].Union(box)
	}
	facts.ReachPart = part
	return facts.Reach[0].Union(facts.Reach[1]).Union(facts.Reach[2]).Union(facts.Reach[3])
}
