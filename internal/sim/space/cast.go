package space

import (
	"cmp"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// Cast is game.Cast.
type Cast struct {
	Ray         physics.Ray
	Radius      float64
	Layers      physics.Layers
	Filter      func(Entity) bool
	WholeHitbox bool
}

// Hit is game.Hit.
type Hit struct {
	Entity        Entity
	Zone          components.ZoneName
	Point, Normal physics.Vec3
	Distance      float64
	Limb          uint8
	Layers        physics.Layers
}

// entityLayers are those that no part of a level has.
const entityLayers = physics.LayerTarget | physics.LayerBody

// Cast returns the first thing along a ray. Of two entities at one distance, the lower id wins on every side.
func (q *Query) Cast(cast *Cast) (first Hit, met bool) {
	s := q.Space
	layers := cast.layers()
	first, met = s.CastLevel(cast)
	ray := cast.Ray
	ray.Length = first.Distance

	found := q.near(Probe{IsRay: true, Ray: ray, Radius: cast.Radius})
	defer s.recycle(found)
	var collider Collider
	for _, e := range found {
		if !q.meet(&collider, e, layers, cast.Filter) {
			continue
		}
		hit := Hit{Entity: e, Layers: collider.Layers}
		if q.castParts(&collider, cast, ray, layers, &hit) && s.nearer(&hit, &first) {
			first = hit
			met = true
		}
	}
	first.Point = ray.At(first.Distance)
	return first, met
}

func (c *Cast) layers() physics.Layers {
	return cmp.Or(c.Layers, physics.LayerSolid|physics.LayerTarget)
}

// CastLevel is Cast for the level alone. If it meets nothing, the hit is at the end of the ray.
func (s *Space) CastLevel(cast *Cast) (hit Hit, met bool) {
	ray := &cast.Ray
	hit.Distance = ray.Length
	if layers := cast.layers(); layers&^entityLayers != 0 {
		if wall := s.World.Level.Cast(ray.From, ray.End(), cast.Radius, layers); wall.Fraction < 1 {
			hit = Hit{Normal: wall.Normal, Layers: wall.Layers, Distance: float64(ray.Length * wall.Fraction)}
			met = true
		}
	}
	hit.Point = ray.At(hit.Distance)
	return hit, met
}

// Along appends, in order of id, the entities that a cast might meet in any picture between two view times.
func (q *Query) Along(cast *Cast, firstView, lastView netsync.Time, list []Entity) []Entity {
	found := q.near(Probe{IsRay: true, Ray: cast.Ray, Radius: cast.Radius, FirstView: firstView, LastView: lastView})
	list = append(list, q.Space.inOrder(found)...)
	q.Space.recycle(found)
	return list
}

// CastAt is Cast for one entity alone.
func (q *Query) CastAt(e Entity, cast *Cast) (hit Hit, met bool) {
	var collider Collider
	if !q.meet(&collider, e, cast.layers(), cast.Filter) {
		return hit, false
	}
	hit = Hit{Entity: e, Layers: collider.Layers}
	met = q.castParts(&collider, cast, cast.Ray, cast.layers(), &hit)
	hit.Point = cast.Ray.At(hit.Distance)
	return hit, met
}

// Skims reports whether a cast may come within some units of an entity. It is never false if it does.
func (q *Query) Skims(e Entity, cast Cast, units float64) bool {
	cast.Radius += units
	if q.Space.IsMover(e) { // a sweep that starts inside brushes and leaves them meets nothing
		var collider Collider
		return q.meet(&collider, e, cast.layers(), cast.Filter) && collider.Bounds().Overlaps(cast.Ray.Bounds().Grow(cast.Radius))
	}
	_, met := q.CastAt(e, &cast)
	return met
}

func (s *Space) nearer(a, b *Hit) bool {
	if a.Distance != b.Distance {
		return a.Distance < b.Distance
	}
	return b.Entity.IsZero() || s.rank(a.Entity) < s.rank(b.Entity)
}

// Clear reports whether nothing solid lies between two points, but for one entity, which may be zero.
func (q *Query) Clear(from, to physics.Vec3, but Entity) bool {
	_, blocked := q.Cast(&Cast{Ray: RayBetween(from, to), Layers: physics.LayerSolid, Filter: func(e Entity) bool { return e != but }})
	return !blocked
}

// RayBetween returns the ray that starts at one point and ends at another.
func RayBetween(from, to physics.Vec3) physics.Ray {
	return physics.Ray{From: from, Dir: to.Sub(from).Normalize(), Length: to.Dist(from)}
}

// Overlap asks what lies within a radius of a point.
type Overlap struct {
	Center physics.Vec3
	Radius float64
	Layers physics.Layers
	// Limbs makes a model's limbs stand in for its hitbox, unless that is met only as a body.
	Limbs bool
}

// Overlap calls visit for each entity that an overlap finds, in order of id, until visit returns false.
func (q *Query) Overlap(overlap Overlap, visit func(e Entity, distance float64) bool) {
	found := q.near(Probe{Box: Around(overlap.Center, overlap.Radius)})
	defer q.Space.recycle(found)
	var collider Collider
	for _, e := range q.Space.inOrder(found) {
		if !q.meet(&collider, e, overlap.Layers, nil) {
			continue
		}
		asTarget := collider.Layers&overlap.Layers != physics.LayerBody
		distance, within := q.distanceTo(&collider, overlap.Center, overlap.Radius, overlap.Limbs && asTarget)
		if within && !visit(e, distance) {
			return
		}
	}
}
