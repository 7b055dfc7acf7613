package space

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/level"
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
	level *level.Level
	// Near has the movers first, and each kind in order of id.
	Near []Solid
}

// Trace makes Solids a physics.Tracer.
func (s *Solids) Trace(sweep physics.Sweep) physics.Hit {
	hit := s.level.Trace(sweep)
	if len(s.Near) == 0 {
		return hit
	}
	reach := sweep.Bounds()
	for i := range s.Near {
		if solid := &s.Near[i]; solid.Layers&sweep.Layers != 0 && solid.Box.Overlaps(reach) {
			met := solid.Trace(sweep)
			met.Body = uint32(solid.ID)
			hit = hit.First(met)
		}
	}
	return hit
}

// Area is where and when a move happens, and what can block it.
type Area struct {
	Bounds physics.Box
	Layers physics.Layers
	Tick   int64
	// The move passes through Mover, the entity that makes it, and those for which Filter is false.
	Mover  Entity
	Filter func(Entity) bool
}

// Gather fills solids with what can block a sweep in an area. Nothing is ever shifted for movement.
func (s *Space) Gather(solids *Solids, area *Area) {
	w := s.World
	self := s.Self
	tick := w.Tick
	s.Self = area.Mover
	w.Tick = area.Tick
	solids.level = w.Level
	solids.Near = solids.Near[:0]
	found := s.near(&s.now, Probe{Box: area.Bounds})
	movers := 0
	var solid Solid
	for _, e := range found {
		if !s.meet(&solid.Collider, &s.now, e, area.Layers, area.Filter) {
			continue
		}
		if solid.Mover {
			solid.Origin = onGrid(solid.Origin)
		}
		solid.Box = solid.Bounds()
		if !solid.Box.Overlaps(area.Bounds) {
			continue
		}
		solid.Lies = s.LiesAsItIs(e)
		from, to := movers, len(solids.Near)
		solid.ID = w.ID(e)
		if solid.Mover {
			from = 0
			to = movers
			movers = movers + 1
		}
		for to > from && s.rank(solids.Near[to-1].Entity) > s.rank(e) {
			to--
		}
		solids.Near = slices.Insert(solids.Near, to, solid)
	}
	s.recycle(found)
	s.Self = self
	w.Tick = tick
}

// MoverAt returns where movement meets a mover at a tick. One that the game moves is taken to keep its velocity.
func (s *Space) MoverAt(e Entity, tick int64) components.Pose {
	w := s.World
	pose, _ := s.PresentAt(e, netsync.AtTick(tick))
	if w.Prop.Has(e) { // it carries its riders as it moves, so they are always in its present
		return pose
	}
	if tick != w.Tick && !OnPath(w.Trajectory.Get(e)) && s.ParentOf(e).IsZero() {
		pose.Origin = pose.Origin.AddScaled(pose.Velocity, netsync.AtTick(tick-w.Tick).Seconds(w.TickRate))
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

// Trace sweeps a box through the level and the colliders, as movement meets them. filter may be nil.
func (s *Space) Trace(sweep physics.Sweep, filter func(Entity) bool) physics.Hit {
	solids := Solids{Near: s.spareSolids}
	s.spareSolids = nil // the filter may trace too
	s.Gather(&solids, &Area{Bounds: sweep.Bounds(), Layers: sweep.Layers, Tick: s.World.Tick, Mover: s.Self, Filter: filter})
	s.spareSolids = solids.Near
	return solids.Trace(sweep)
}
