package space

import (
	"cmp"

	"github.com/hindsight/hindsight/components"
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

// Cast returns the first thing along a ray. Of two entities at one distance, the lower id wins on every side.
func (s *Space) Cast(cast *Cast) (hit Hit, ok bool) {
	ray := cast.Ray
	layers := cmp.Or(cast.Layers, physics.LayerSolid|physics.LayerTarget)
	if layers&^(physics.LayerTarget|physics.LayerBody) != 0 {
		if wall := s.World.Level.Cast(ray.From, ray.End(), cast.Radius, layers); wall.Fraction < 1 {
			ray.Length = float64(ray.Length * wall.Fraction)
			hit.Normal = wall.Normal
			hit.Layers = wall.Layers
			ok = true
		}
	}
	hit.Distance = ray.Length
	found := s.near(s.Picture, Probe{IsRay: true, Ray: ray, Radius: cast.Radius})
	defer s.recycle(found)
	var c Collider
	for _, e := range found {
		if !s.meet(&c, s.Picture, e, layers, cast.Filter) {
			continue
		}
		if on := (Hit{Entity: e}); s.castParts(&c, cast, ray, layers, &on) && s.nearer(&on, &hit) {
			hit = on
			ok = true
			hit.Layers = c.Layers
		}
	}
	hit.Point = ray.At(hit.Distance)
	return hit, ok
}

func (s *Space) nearer(a, b *Hit) bool {
	if a.Distance != b.Distance {
		return a.Distance < b.Distance
	}
	return b.Entity.IsZero() || s.rank(a.Entity) < s.rank(b.Entity)
}

// Clear reports whether nothing solid lies between two points, but for one entity, which may be zero.
func (s *Space) Clear(from, to physics.Vec3, but Entity) bool {
	ray := physics.Ray{From: from, Dir: to.Sub(from).Normalize(), Length: to.Dist(from)}
	_, blocked := s.Cast(&Cast{Ray: ray, Layers: physics.LayerSolid, Filter: func(e Entity) bool { return e != but }})
	return !blocked
}

// Overlap calls visit, in order of id, for each entity whose collider is within a distance of a point. With
// limbs, those stand in for it, unless it is met only as a body.
func (s *Space) Overlap(center physics.Vec3, radius float64, layers physics.Layers, limbs bool, visit func(e Entity, distance float64) bool) {
	found := s.near(s.Picture, Probe{Box: Around(center, radius)})
	defer s.recycle(found)
	var c Collider
	for _, e := range s.inOrder(found) {
		if !s.meet(&c, s.Picture, e, layers, nil) {
			continue
		}
		asTarget := c.Layers&layers != physics.LayerBody
		if distance, within := s.distanceTo(&c, center, radius, limbs && asTarget); within && !visit(e, distance) {
			return
		}
	}
}
