package space

import (
	"unsafe"

	"github.com/hindsight/hindsight/internal/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// parts is a narrow phase: named shapes that stand in for a collider's own.
type parts uint8

const (
	whole parts = iota
	zones
)

func (s *Space) partsOf(c *Collider, cast *Cast) parts {
	if cast.WholeHitbox || s.World.Off.Has(netsync.HitZones) || !s.World.Zones.Has(c.Entity) {
		return whole
	}
	return zones
}

func (s *Space) castZones(c *Collider, ray physics.Ray, radius float64, hit *Hit) (ok bool) {
	if _, _, near := physics.Sphere(s.Reach(c.Entity, c.Shape)).Cast(c.Origin, physics.Angles{}, ray, radius); !near {
		return false
	}
	if !s.Picture.Component(c.Entity, world.ZonesIndex, unsafe.Pointer(&s.zones)) {
		hit.Distance, hit.Normal, ok = c.Shape.Cast(c.Origin, c.Angles, ray, radius)
		return ok
	}
	for i := range s.zones.Zones {
		zone := &s.zones.Zones[i]
		if zone.Shape.Kind == physics.ShapeNone {
			continue
		}
		if distance, normal, met := zone.Shape.Cast(c.Origin, zone.Angles(c.Angles), ray, radius); met && (!ok || distance < hit.Distance) {
			hit.Distance, hit.Normal, hit.Zone, ok = distance, normal, zone.Name, true
		}
	}
	return ok
}
