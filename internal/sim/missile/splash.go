package missile

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

// Caught is game.Caught.
type Caught struct {
	Entity   world.Entity
	Distance float64
	Origin   physics.Vec3
}

// splash lists who is within a radius of an impact and in its line of sight. q is the query of the flight, whose asker
// is the shooter.
func (f *Flights) splash(q space.Query, missile world.Entity, hit *space.Hit, kind *components.Missile) []Caught {
	if kind.SplashRadius <= 0 {
		return nil
	}
	// The shooter is met where it is now, or a jump off its own blast would push a stale pose.
	q.Unshifted = q.Asker
	q.Asker = missile

	blast := hit.Point
	if !hit.Entity.IsZero() { // a cast stops on a shape, but short of the level
		blast = blast.AddScaled(hit.Normal, physics.Gap)
	}
	area := space.Overlap{
		Center: hit.Point, Radius: kind.SplashRadius, Limbs: kind.MeetsParts,
		Layers: cmp.Or(kind.SplashLayers, kind.Layers, physics.LayerTarget),
	}
	first := len(f.caught)
	q.Overlap(area, func(e world.Entity, distance float64) bool {
		if e == hit.Entity || !q.Space.IsTarget(e) {
			return true
		}
		pose, _ := q.Pose(e)
		bounds := pose.Shape.Bounds(pose.Origin, pose.Angles)
		if q.Clear(blast, bounds.Center(), e) || q.Clear(blast, bounds.Nearest(blast), e) {
			f.caught = append(f.caught, Caught{Entity: e, Distance: distance, Origin: pose.Origin})
		}
		return true
	})
	return slices.Clip(f.caught[first:])
}
