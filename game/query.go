package game

import (
	"iter"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/physics"
)

// Cast asks what a ray, or a sphere moving along it, meets first.
type Cast struct {
	Ray    physics.Ray
	Radius float64
	// Layers says what it meets. Zero means physics.LayerSolid and physics.LayerTarget.
	Layers physics.Layers
	// Filter, if set, lets it pass through the entities for which it is false.
	Filter func(Entity) bool
	// WholeHitbox ignores components.Zones and a model's limbs.
	WholeHitbox bool
}

// Hit is where a cast ended.
type Hit struct {
	Entity        Entity // zero for the level, or for nothing
	Zone          components.ZoneName
	Point, Normal physics.Vec3
	Distance      float64
	// Limb is zero unless the cast met one: see model.Model.LimbName.
	Limb uint8
	// Layers are those of the brush or the hitbox. A game's own, from physics.LayerUser up, can stand for materials.
	Layers physics.Layers
}

// Cast meets the level, movers and hitboxes as [World.Pose] gives them, but never the caller's own entity. If it
// meets nothing it is false, and the hit is the end of the ray.
func (w *World) Cast(cast Cast) (Hit, bool) {
	q := w.query()
	hit, ok := w.state().Commands.Cast(&q, (*space.Cast)(&cast))
	return Hit(hit), ok
}

// Exit returns where a ray that made a hit comes out again, just clear of the wall or entity, for a bullet to go on from.
// It is false if that is further than a depth, which is at most 1,024 units. Terrain, or a single plane of triangles, has
// no far side, and so cannot be shot through from the front.
func (w *World) Exit(hit Hit, dir physics.Vec3, depthUnits float64) (physics.Vec3, bool) {
	q := w.query()
	return q.Exit((*space.Hit)(&hit), dir, depthUnits)
}

// Overlap visits each entity on some layers whose hitbox, as [World.Pose] gives it, is within a radius of a point,
// with its distance. It leaves out the caller's own entity. A model's limbs stand in for the hitbox, unless that is
// met on physics.LayerBody alone.
func (w *World) Overlap(center physics.Vec3, radius float64, layers physics.Layers) iter.Seq2[Entity, float64] {
	overlap := space.Overlap{Center: center, Radius: radius, Layers: layers, Limbs: true}
	return func(yield func(Entity, float64) bool) {
		q := w.query()
		w.state().Commands.Overlap(&q, overlap, yield)
	}
}

// Trace sweeps a box as movement does: through the level, movers and the bounds of other entities' hitboxes, all in
// the present. A hit's Body is a components.ID. It makes a World a physics.Tracer.
func (w *World) Trace(sweep physics.Sweep) physics.Hit {
	q := w.query()
	return q.Trace(sweep, nil)
}

// TraceFiltered is Trace, but passes through the entities for which a filter is false.
func (w *World) TraceFiltered(sweep physics.Sweep, filter func(Entity) bool) physics.Hit {
	q := w.query()
	return q.Trace(sweep, filter)
}

// Pose returns an entity as the caller sees it: inside a rewind, where the shooter saw it; on a client outside its
// commands, where it is drawn; and otherwise where it is. It is false if the entity is not in that picture.
func (w *World) Pose(e Entity) (components.Pose, bool) {
	q := w.query()
	return q.Pose(e)
}

// PresentPose returns where an entity is now, even inside a rewind.
func (w *World) PresentPose(e Entity) (components.Pose, bool) {
	q := w.query()
	return w.state().Shifter.Present(&q, e)
}
