package space

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// Solid is a collider as movement meets it.
type Solid struct {
	Collider
	ID  components.ID
	Box physics.Box // its bounds
}

// MoveTo puts a solid's origin elsewhere.
func (s *Solid) MoveTo(origin physics.Vec3) {
	s.Origin = origin
	s.Box = s.Bounds()
}

// Solids is the level with the colliders near one move, gathered once for all its sweeps.
type Solids struct {
	level   physics.Tracer
	excerpt physics.Excerpt
	// Near has the movers first, and each kind in order of id.
	Near []Solid
}

// Focus makes the sweeps inside some bounds cheaper, until the next Gather. It pays for more than a few.
func (s *Solids) Focus(w *world.World, bounds physics.Box) {
	if brushes, isBrushes := w.Level.Collision.(*physics.World); isBrushes {
		s.excerpt.Take(brushes, bounds)
		s.level = &s.excerpt
	}
}

// Trace makes Solids a physics.Tracer.
func (s *Solids) Trace(sweep physics.Sweep) physics.Hit {
	hit := s.level.Trace(sweep)
	if len(s.Near) == 0 {
		return hit
	}
	reach := sweep.Bounds()
	for i := range s.Near {
		solid := &s.Near[i]
		if solid.Layers&sweep.Layers != 0 && solid.Box.Overlaps(reach) {
			met := solid.Trace(sweep)
			met.Body = uint32(solid.ID)
			hit = hit.First(met)
		}
	}
	return hit
}

// Area is where a move happens, and what can block it.
type Area struct {
	Bounds physics.Box
	Layers physics.Layers
	// Filter, if set, lets the move pass through the entities for which it is false.
	Filter func(Entity) bool
}

// Gather fills solids with what can block the asker in an area. Movement meets the present, whatever the picture, and
// passes through what the asker carries.
func (q *Query) Gather(solids *Solids, area *Area) {
	s := q.Space
	now := s.Ask(q.Asker, q.Tick)
	solids.level = s.World.Level
	solids.Near = solids.Near[:0]

	found := now.near(Probe{Box: area.Bounds})
	movers := 0
	var solid Solid
	for _, e := range found {
		if !now.mayMeet(&solid.Collider, e, area.Layers, area.Filter) || s.Carries(q.Asker, e) {
			continue
		}
		var placed bool
		solid.Pose, placed = now.AsMet(e)
		if !placed || !solid.hasVolume() {
			continue
		}
		if solid.Mover {
			solid.Origin = onGrid(solid.Origin)
		}
		solid.Box = solid.Bounds()
		if !solid.Box.Overlaps(area.Bounds) {
			continue
		}
		solid.Lies = s.liesAsItIs(e)
		solid.ID = s.World.ID(e)

		first, place := movers, len(solids.Near)
		if solid.Mover {
			first, place = 0, movers
			movers++
		}
		for place > first && s.rank(solids.Near[place-1].Entity) > s.rank(e) {
			place--
		}
		solids.Near = slices.Insert(solids.Near, place, solid)
	}
	s.recycle(found)
}

// Trace sweeps a box through the level and the colliders, as movement meets them. filter may be nil.
func (q *Query) Trace(sweep physics.Sweep, filter func(Entity) bool) physics.Hit {
	scratch := &q.Space.scratch
	solids := Solids{Near: scratch.spareSolids}
	scratch.spareSolids = nil // the filter may trace too
	q.Gather(&solids, &Area{Bounds: sweep.Bounds(), Layers: sweep.Layers, Filter: filter})
	scratch.spareSolids = solids.Near
	return solids.Trace(sweep)
}

// MoverAt returns where movement meets a mover at some tick. One that the game moves by hand is taken to keep the
// velocity that it has at the query's tick.
func (q *Query) MoverAt(e Entity, tick int64) components.Pose {
	s := q.Space
	w := s.World
	then := s.Ask(q.Asker, tick)
	pose, _ := then.AsMet(e)
	if w.Prop.Has(e) { // it carries its riders as it moves, so they are always in its present
		return pose
	}
	movedByHand := !OnPath(w.Trajectory.Get(e)) && s.ParentOf(e).IsZero()
	if movedByHand && tick != q.Tick {
		pose.Origin = pose.Origin.AddScaled(pose.Velocity, netsync.AtTick(tick-q.Tick).Seconds(w.TickRate))
	}
	pose.Origin = onGrid(pose.Origin)
	return pose
}

// onGrid puts a mover on the grid of origins, so that a rider is carried by whole steps and never drifts into it.
func onGrid(origin physics.Vec3) physics.Vec3 {
	snap := func(v float64) float64 { return math.Round(v/components.OriginStep) * components.OriginStep }
	return physics.Vec3{X: snap(origin.X), Y: snap(origin.Y), Z: snap(origin.Z)}
}

// MoverWith returns the mover with an id.
func (s *Space) MoverWith(id components.ID) (Entity, bool) {
	e, current := s.World.Current(id)
	return e, current && s.IsMover(e)
}
