package space

import (
	"unsafe"

	"github.com/hindsight/hindsight/components"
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
func (q *Query) limbsOf(c *Collider, figure *model.Figure) bool {
	return q.Space.World.Def.HasModels() && q.figureAt(c.Entity, &c.Pose, figure) && figure.Model.Reach() > 0
}

// castParts is Collider.cast for the parts that a cast asks for.
func (q *Query) castParts(c *Collider, cast *Cast, ray physics.Ray, layers physics.Layers, hit *Hit) (met bool) {
	w := q.Space.World
	if !cast.WholeHitbox && !w.Off.Has(netsync.HitZones) {
		var figure model.Figure
		if q.limbsOf(c, &figure) {
			limb, met := figure.Cast(ray, cast.Radius)
			hit.Distance = limb.Distance
			hit.Normal = limb.Normal
			hit.Zone = limb.Zone
			hit.Limb = limb.Limb
			return met
		}
		zones := &q.Space.scratch.zones
		if w.Zones.Has(c.Entity) && q.component(c.Entity, w.Zones.Index, unsafe.Pointer(zones)) {
			return castZones(zones, c, ray, cast.Radius, hit)
		}
	}
	hit.Distance, hit.Normal, met = c.cast(ray, cast.Radius, layers)
	return met
}

func castZones(zones *components.Zones, c *Collider, ray physics.Ray, radius float64, hit *Hit) (metAny bool) {
	passesAtUnits := c.Origin.Sub(ray.From).Cross(ray.Dir).Len() - radius
	for i := range zones.Zones {
		zone := &zones.Zones[i]
		if zone.Shape.Kind == physics.ShapeNone || zone.Shape.Reach()+physics.Gap < passesAtUnits {
			continue
		}
		distance, normal, met := zone.Shape.Cast(c.Origin, zone.Angles(c.Angles), ray, radius)
		if met && (!metAny || distance < hit.Distance) {
			hit.Distance = distance
			hit.Normal = normal
			hit.Zone = zone.Name
			metAny = true
		}
	}
	return metAny
}

// distanceTo measures to a collider's limbs if it is asked to and has any, and otherwise to its own shape.
func (q *Query) distanceTo(c *Collider, center physics.Vec3, radius float64, limbs bool) (distance float64, within bool) {
	var figure model.Figure
	if limbs && !q.Space.World.Off.Has(netsync.HitZones) && q.limbsOf(c, &figure) {
		on, within := figure.Nearest(center, radius)
		return on.Distance, within
	}
	if c.Compound != nil {
		distance = c.Compound.Distance(c.Origin, c.Angles, center)
	} else {
		distance = c.hull().Distance(c.Origin, c.Angles, center)
	}
	return distance, distance <= radius
}
