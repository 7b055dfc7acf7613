package arena

import (
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

const (
	maxCrates      = 64
	crateMass      = 40
	crateHalfUnits = 16
	// A crate that has been lost returns this far above its place.
	crateDropUnits = 80
	// A crate is pushed by this much for each point of damage that a blow would do.
	crateImpulsePerPoint = 250
)

// crate is on a prop that the map placed. home is where it started.
type crate struct{ home physics.Vec3 }

const crateClass = "item_crate"

// placeCrates makes a crate for each item_crate, on top of any that is in its way.
func placeCrates(s *game.Server) {
	half := physics.Vec3{X: crateHalfUnits, Y: crateHalfUnits, Z: crateHalfUnits}
	placed := 0
	for _, item := range s.Map().Items {
		if item.Class != crateClass || placed == maxCrates {
			continue
		}

		body := physics.Body{
			Shape:    physics.OrientedBox(half.Scale(-1), half),
			Origin:   item.Origin,
			Mass:     crateMass,
			Friction: 0.6,
			Bounce:   0.15,
		}
		for overlapsBody(s, body.Origin) {
			body.Origin.Z += 2 * half.Z
		}
		if e, err := s.SpawnProp(body); err == nil {
			game.Set(s, e, crate{body.Origin})
			placed++
		}
	}
}

// overlapsBody reports whether a crate at a place would be inside another body. One that only touches is not.
func overlapsBody(s *game.Server, at physics.Vec3) bool {
	box := physics.Box{}.Grow(crateHalfUnits - 1)
	return s.Trace(physics.Sweep{From: at, To: at, Box: box, Layers: physics.LayerBody}).StartSolid
}

// returnCrates drops a crate back at its place once it has fallen out of the map, or into a hurt volume.
func returnCrates(s *game.Server) {
	for e, c := range game.Each[crate](s) {
		if game.Get[components.Prop](s, e).Asleep {
			continue
		}

		transform := game.Get[components.Transform](s, e)
		middle := physics.Box{Min: transform.Origin, Max: transform.Origin}
		harmed := slices.ContainsFunc(s.Map().Hurts, func(h maps.Hurt) bool { return h.Volume.Touches(middle) })
		outside := !s.Map().Collision.Bounds().Contains(transform.Origin)
		if harmed || outside {
			transform.Respawn(c.home.Add(physics.Vec3{Z: crateDropUnits}))
			transform.Angles = physics.Angles{}
			game.Get[components.Prop](s, e).Spin = physics.Vec3{}
		}
	}
}

// pushCrate turns damage into an impulse. It does nothing to an entity that is not a crate.
func pushCrate(w *game.World, e game.Entity, points int, direction, at physics.Vec3) {
	w.Push(e, direction.Scale(float64(points*crateImpulsePerPoint)), at)
}
