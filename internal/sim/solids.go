package sim

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// solid is a mover or a body at one instant.
type solid struct {
	id     components.ID
	bounds physics.Box
	layers physics.Layers
	// A mover of the map has brushes, which lie at an offset from where they were built.
	brushes *physics.World
	offset  physics.Vec3
	mover   bool
}

func (s *solid) trace(sweep physics.Sweep) physics.Hit {
	var hit physics.Hit
	if s.brushes == nil {
		hit = physics.TraceBox(sweep, s.bounds)
		hit.Layers &= s.layers
	} else {
		moved := sweep
		moved.From, moved.To = sweep.From.Sub(s.offset), sweep.To.Sub(s.offset)
		hit = s.brushes.Trace(moved)
		hit.End = sweep.From.Lerp(sweep.To, hit.Fraction)
	}
	hit.Body = uint32(s.id)
	return hit
}

// stop shortens hit if the solid is met sooner.
func (s *solid) stop(sweep physics.Sweep, reach physics.Box, hit *physics.Hit) {
	if s.layers&sweep.Layers == 0 || !s.bounds.Overlaps(reach) {
		return
	}
	*hit = hit.First(s.trace(sweep))
}

// solids is the level with the movers and bodies near one walker, gathered once for all the sweeps of a move.
type solids struct {
	level *Level
	near  []solid
}

// Trace makes solids a physics.Tracer.
func (s *solids) Trace(sweep physics.Sweep) physics.Hit {
	hit := s.level.Trace(sweep)
	if len(s.near) > 0 {
		reach := sweep.Bounds()
		for i := range s.near {
			s.near[i].stop(sweep, reach, &hit)
		}
	}
	return hit
}

// MoverOrigin returns where movement meets a mover at a tick. It lies on the grid of origins, so that a rider is
// carried by whole steps and never drifts into it.
func (w *World) MoverOrigin(e Entity, tick int64) physics.Vec3 {
	origin, _ := w.Along(w.Trajectory.Get(e), netsync.AtTick(tick))
	snap := func(v float64) float64 { return math.Round(v/components.OriginStep) * components.OriginStep }
	return physics.Vec3{X: snap(origin.X), Y: snap(origin.Y), Z: snap(origin.Z)}
}

// MoverEntity returns the entity of a mover that still has all that it needs.
func (w *World) MoverEntity(id components.ID) (Entity, bool) {
	e, alive := w.Entity(id)
	return e, alive && w.Mover.Has(e) && w.Trajectory.Has(e)
}

func (w *World) moverAt(e Entity, id components.ID, origin physics.Vec3) solid {
	s := solid{id: id, mover: true, offset: origin}
	if model := int(w.Mover.Get(e).Model); model > 0 && w.Level.Map != nil && model <= len(w.Level.Map.Movers) {
		built := &w.Level.Map.Movers[model-1]
		s.brushes, s.bounds, s.layers = built.Collision, built.Bounds.Translate(origin), physics.LayerSolid|physics.LayerClip
	} else if hitbox := w.Hitbox.Get(e); hitbox != nil {
		s.bounds, s.layers = hitbox.Shape.Bounds(origin, physics.Angles{}), hitbox.Layers|physics.LayerSolid
	}
	return s
}

// gather collects what can block a sweep within bounds at a tick. Bodies are never shifted for movement.
func (w *World) gather(bounds physics.Box, layers physics.Layers, tick int64, self Entity) *solids {
	s := &w.solids
	s.level, s.near = w.Level, s.near[:0]
	for _, id := range w.Movers {
		if e, ok := w.MoverEntity(id); ok {
			if mover := w.moverAt(e, id, w.MoverOrigin(e, tick)); mover.bounds.Overlaps(bounds) {
				s.near = append(s.near, mover)
			}
		}
	}
	w.bodyIDs = w.bodies.Overlapping(bounds, w.bodyIDs[:0])
	slices.Sort(w.bodyIDs)
	for _, id := range w.bodyIDs {
		if e, alive := w.Entity(components.ID(id)); alive && e != self {
			if hitbox := w.Hitbox.Get(e); hitbox != nil && hitbox.Layers&layers != 0 {
				pose, _ := w.Present(e)
				s.near = append(s.near, solid{id: components.ID(id), bounds: pose.Shape.Bounds(pose.Origin, pose.Angles), layers: hitbox.Layers})
			}
		}
	}
	return s
}

// Trace sweeps a box through the level, the movers and the bounds of hitboxes, as movement meets them.
func (w *World) Trace(sweep physics.Sweep) physics.Hit {
	return w.gather(sweep.Bounds(), sweep.Layers, w.Tick, w.Self).Trace(sweep)
}

// TraceFixtures sweeps through the level and the movers as the caller sees them.
func (w *World) TraceFixtures(sweep physics.Sweep) physics.Hit {
	hit := w.Level.Trace(sweep)
	if len(w.Movers) == 0 {
		return hit
	}
	reach := physics.Sweep{From: sweep.From, To: hit.End, Box: sweep.Box}.Bounds().Grow(1)
	for _, id := range w.Movers {
		if e, ok := w.MoverEntity(id); ok {
			mover := w.moverAt(e, id, w.seenMoverOrigin(e, id))
			mover.stop(sweep, reach, &hit)
		}
	}
	return hit
}

// seenMoverOrigin rewinds a mover that has opted in. Any other is where it truly is at the time of the shooter's
// eye, so no one is hit through a door that has closed unannounced.
func (w *World) seenMoverOrigin(e Entity, id components.ID) physics.Vec3 {
	if w.drawing() || w.shifts(e, id) {
		if pose, shown := w.Pose(e); shown {
			return pose.Origin
		}
	}
	at := netsync.AtTick(w.Tick)
	if view := w.shift.view; view != nil {
		at = view.Eye
	}
	origin, _ := w.Along(w.Trajectory.Get(e), at)
	return origin
}
