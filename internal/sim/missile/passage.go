package missile

import (
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// passage lists what the missile being flown passes through: itself, and whatever carries its shooter.
type passage struct {
	passed []world.Entity
	meets  func(world.Entity) bool
}

func newPassage() *passage {
	p := &passage{}
	p.meets = func(e world.Entity) bool { return !slices.Contains(p.passed, e) }
	return p
}

// begin makes the shooter a query's asker, and returns the missile's cast, less its ray.
func (p *passage) begin(q *space.Query, missile world.Entity, kind *components.Missile) space.Cast {
	q.Asker, _ = q.Space.World.Entity(kind.Shooter)
	p.passed = append(p.passed[:0], missile)
	for carrier := q.Asker; !carrier.IsZero() && len(p.passed) <= world.MaxParents; {
		carrier = q.Space.ParentOf(carrier)
		p.passed = append(p.passed, carrier)
	}
	return space.Cast{Radius: kind.Radius, Layers: kind.Layers, Filter: p.meets, WholeHitbox: !kind.MeetsParts}
}

// bouncesOff reports whether a missile bounces off what it has met.
func bouncesOff(s *space.Space, kind *components.Missile, hit *space.Hit) bool {
	return kind.Bounce > 0 && (hit.Entity.IsZero() || s.IsMover(hit.Entity))
}
