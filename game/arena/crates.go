package arena

import (
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

const (
	maxCrates = 64
	crateMass = 40
	// A crate is pushed by this much for each point of damage that a blow would do.
	crateImpulsePerPoint = 250
)

// crate is on a prop that the map placed, and says where.
type crate struct{ home physics.Vec3 }

const crateClass = "item_crate"

// placeCrates makes a crate for each item_crate, on top of any that is in its way.
func placeCrates(s *game.Server) {
	half := physics.Vec3{X: 16, Y: 16, Z: 16}
	placed := 0
	for _, item := range s.Map().Items {
		if item.Class != crateClass || placed == maxCrates {
			continue
		}
		body := physics.Body{Shape: physics.OrientedBox(half.Scale(-1), half), Origin: item.Origin, Mass: crateMass, Friction: 0.6, Bounce: 0.15}
		for s.Trace(physics.Sweep{From: body.Origin, To: body.Origin, Box: physics.Box{}.Grow(15), Layers: physics.LayerBody}).StartSolid {
			body.Origin.Z += 2 * half.Z
		}
		if e, err := s.SpawnProp(body); err == nil {
			game.Set(s, e, crate{body.Origin})
			placed++
		}
	}
}

// returnCrates drops a crate back at its place once it has fallen out of the map, or into harm.
func returnCrates(s *game.Server) {
	for e, c := range game.Each[crate](s) {
		if game.Get[components.Prop](s, e).Asleep {
			continue
		}
		at := game.Get[components.Transform](s, e)
		harmed := slices.ContainsFunc(s.Map().Hurts, func(h maps.Hurt) bool { return h.Volume.Touches(physics.Box{Min: at.Origin, Max: at.Origin}) })
		if harmed || !s.Map().Collision.Bounds().Contains(at.Origin) {
			at.Respawn(c.home.Add(physics.Vec3{Z: 80}))
			at.Angles, game.Get[components.Prop](s, e).Spin = physics.Angles{}, physics.Vec3{}
		}
	}
}

// pushCrate does nothing to what is no crate.
func pushCrate(w *game.World, e game.Entity, points int, direction, at physics.Vec3) {
	w.Push(e, direction.Scale(float64(points*crateImpulsePerPoint)), at)
}
