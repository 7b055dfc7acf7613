// Package sight proves that a level hides one volume from another. It errs one way only: what it cannot prove hidden
// may be seen.
package sight

import (
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

type (
	vec    = physics.Vec3
	coords = [3]float64
)

func coordsOf(v vec) coords { return coords{v.X, v.Y, v.Z} }
func vecOf(c coords) vec    { return vec{X: c[0], Y: c[1], Z: c[2]} }

// span is a box whose axes have numbers.
type span struct{ low, high coords }

func spanOf(b physics.Box) span  { return span{coordsOf(b.Min), coordsOf(b.Max)} }
func (s *span) box() physics.Box { return physics.Box{Min: vecOf(s.low), Max: vecOf(s.high)} }

// seamUnits is how much every brush is grown, so that nothing is seen between two that touch.
const seamUnits = 1.0 / 256

// Scene is what blocks sight in one tick. Any number of goroutines may read it.
type Scene struct {
	Map   *maps.Map // may be nil
	Doors []Door
	tiers [3]*physics.World // large brushes, smaller ones and trim
	hills hills
}

// Door is a mover that will stand still for as long as any proof lasts.
type Door struct {
	ID      uint32
	Brushes *physics.World
	Offset  vec
	Bounds  physics.Box // with the offset
	// Passable is set if it stops nothing but sight.
	Passable bool
}

// Sent says which entities a viewer is sent. A door that it is not sent hides nothing from it.
type Sent interface{ Shows(id uint32) bool }

// wall is a brush, and where it is.
type wall struct {
	*physics.Brush
	offset vec
	span   span
}

// wallOf takes a brush that may be nil.
func wallOf(brush *physics.Brush, offset vec) wall {
	if brush == nil {
		return wall{}
	}
	return wall{brush, offset, spanOf(brush.Bounds().Translate(offset).Grow(seamUnits))}
}

// doorBetween returns a brush of a door that stops a ray, or none. With a nil audience, that is any door that stops
// bodies.
func (s *Scene) doorBetween(from, to vec, audience Sent) wall {
	if len(s.Doors) == 0 {
		return wall{}
	}
	reach := physics.Box{Min: from, Max: from}.Union(physics.Box{Min: to, Max: to})
	for i := range s.Doors {
		door := &s.Doors[i]
		if !door.Bounds.Overlaps(reach) {
			continue
		}
		stopsBodies := audience == nil && !door.Passable
		if stopsBodies || audience != nil && audience.Shows(door.ID) {
			if brush := door.Brushes.Obstacle(from.Sub(door.Offset), to.Sub(door.Offset), physics.LayerSolid); brush != nil {
				return wallOf(brush, door.Offset)
			}
		}
	}
	return wall{}
}

// wallBetween returns a brush that stops a ray, or none.
func (s *Scene) wallBetween(from, to vec, audience Sent) wall {
	if found := s.bulkBetween(from, to, audience); found.Brush != nil {
		return found
	}
	return wallOf(s.tiers[2].Obstacle(from, to, physics.LayerSolid), vec{})
}

// bulkBetween is wallBetween without the trim.
func (s *Scene) bulkBetween(from, to vec, audience Sent) wall {
	for _, tier := range s.tiers[:2] {
		if brush := tier.Obstacle(from, to, physics.LayerSolid); brush != nil {
			return wallOf(brush, vec{})
		}
	}
	return s.doorBetween(from, to, audience)
}
