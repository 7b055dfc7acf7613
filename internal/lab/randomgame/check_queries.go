package randomgame

import (
	"fmt"
	"maps"
	"math"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

// solid is an entity as Pose and Seen give it.
type solid struct {
	entity game.Entity
	layers physics.Layers
	components.Pose
}

func solidsOf(w *game.World, self game.Entity) (solids []solid) {
	for e := range game.Each[components.Hitbox](w) {
		hitbox, _ := game.Seen[components.Hitbox](w, e)
		if pose, shown := w.Pose(e); shown && e != self {
			solids = append(solids, solid{e, hitbox.Layers, pose})
		}
	}
	return solids
}

// checkQueries casts past one entity and asks what is near it, and sets the answers against a pass over every Pose.
func (m *trial) checkQueries(w *game.World, where string, self game.Entity) {
	const invariant = "a query agrees with Pose"
	solids := solidsOf(w, self)
	if len(solids) == 0 {
		return
	}
	near := pick(&m.rand, solids...).Origin.AddScaled(m.inYard(0), 0.05)
	from := near.Add(m.inYard(m.rand.Range(0, 200)))
	passed := pick(&m.rand, solids...).entity
	cast := game.Cast{
		Ray: physics.Ray{From: from, Dir: near.Sub(from).Normalize(), Length: 1000}, Radius: pick(&m.rand, 0.0, 0, 8),
		Layers: pick(&m.rand, physics.LayerTarget, physics.LayerBody, physics.LayerTarget|physics.LayerBody),
		Filter: func(e game.Entity) bool { return e != passed },
	}
	radius := m.rand.Range(1, 200)
	nearest := cast.Ray.Length
	within := map[game.Entity]float64{}
	for _, s := range solids {
		if s.layers&cast.Layers == 0 {
			continue
		}
		if distance, _, met := s.Shape.Cast(s.Origin, s.Angles, cast.Ray, cast.Radius); met && s.entity != passed {
			nearest = min(nearest, distance)
			m.Queries++
		}
		if distance := s.Shape.Distance(s.Origin, s.Angles, near); distance <= radius {
			within[s.entity] = distance
		}
	}
	if hit, _ := w.Cast(cast); math.Abs(hit.Distance-nearest) > 1e-6 {
		m.fail(invariant, fmt.Errorf("%s a cast ends after %v units, at entity %d, and should after %v", where, hit.Distance, w.ID(hit.Entity), nearest))
	}
	if found := maps.Collect(w.Overlap(near, radius, cast.Layers)); !maps.Equal(found, within) {
		m.fail(invariant, fmt.Errorf("%s an overlap finds %v, and should find %v", where, found, within))
	}
}
