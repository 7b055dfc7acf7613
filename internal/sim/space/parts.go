package space

import (
	"unsafe"

	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// Parts are the narrow phases: named shapes that stand in for a collider's own. They are a model's limbs if it has
// any, or else Zones.

// Reach returns the radius about an entity's origin that holds all that a query can meet of it.
func (s *Space) Reach(e Entity, shape physics.Shape) float64 {
	return max(shape.Reach(), s.PartsReach(e))
}

// PartsReach is Reach for the parts alone.
func (s *Space) PartsReach(e Entity) float64 {
	w := s.World
	radius := 0.0
	if m := w.Def.Model(w.Animation.Get(e)); m != nil {
		radius = m.Reach()
	}
	if zones := w.Zones.Get(e); zones != nil {
		const roundingUnits = 0.125
		for i := range zones.Zones {
			if shape := &zones.Zones[i].Shape; shape.Kind != physics.ShapeNone {
				radius = max(radius, shape.Reach()+roundingUnits)
			}
		}
	}
	return radius
}

// limbsOf fills in a collider's figure, and reports whether it has limbs.
func (s *Space) limbsOf(c *Collider, figure *model.Figure) bool {
	return s.World.Def.HasModels() && s.figureAt(c.Entity, &c.Pose, figure) && figure.Model.Reach() > 0
}

// castParts is Collider.cast for the parts that a cast asks for.
func (s *Space) castParts(c *Collider, cast *Cast, ray physics.Ray, layers physics.Layers, hit *Hit) (met bool) {
	if !cast.WholeHitbox && !s.World.Off.Has(netsync.HitZones) {
		var figure model.Figure
		if s.limbsOf(c, &figure) {
			on, met := figure.Cast(ray, cast.Radius)
			hit.Distance = on.Distance
			hit.Normal = on.Normal
			hit.Zone = on.Zone
			hit.Limb = on.Limb
			return met
		}
		if s.World.Zones.Has(c.Entity) && s.Picture.Component(c.Entity, world.ZonesIndex, unsafe.Pointer(&s.zones)) {
			return s.castZones(c, ray, cast.Radius, hit)
		}
	}
	hit.Distance, hit.Normal, met = c.cast(ray, cast.Radius, layers)
	return met
}

func (s *Space) castZones(c *Collider, ray physics.Ray, radius float64, hit *Hit) (ok bool) {
	passesAt := c.Origin.Sub(ray.From).Cross(ray.Dir).Len() - radius
	for i := range s.zones.Zones {
		zone := &s.zones.Zones[i]
		if zone.Shape.Kind == physics.ShapeNone || zone.Shape.Reach()+physics.Gap < passesAt {
			continue
		}
		if distance, normal, met := zone.Shape.Cast(c.Origin, zone.Angles(c.Angles), ray, radius); met && (!ok || distance < hit.Distance) {
			hit.Distance = distance
			hit.Normal = normal
			hit.Zone = zone.Name
			ok = true
		}
	}
	return ok
}

// distanceTo measures to a collider's limbs if it is asked to and has any, and otherwise to its own shape.
func (s *Space) distanceTo(c *Collider, center physics.Vec3, radius float64, limbs bool) (distance float64, within bool) {
	var figure model.Figure
	if limbs && !s.World.Off.Has(netsync.HitZones) && s.limbsOf(c, &figure) {
		on, within := figure.Nearest(center, radius)
		return on.Distance, within
	}
	distance = c.hull().Distance(c.Origin, c.Angles, center)
	return distance, distance <= radius
}
