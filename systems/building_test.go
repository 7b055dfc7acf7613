package systems_test

import (
	"testing"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

func TestWalkingIntoWhatStandsStillIsNeverCorrected(t *testing.T) {
	for name, test := range map[string]struct {
		origin vec
		angles physics.Angles
		// hung attaches the slab to another entity, which has the origin and the angles.
		hung bool
	}{
		"a ramp":                  {origin: vec{X: 100}, angles: physics.Angles{Pitch: 60}},
		"a wall":                  {origin: vec{X: 100}, angles: physics.Angles{Yaw: 33}},
		"a wall off the grid":     {origin: vec{X: 100.05}},
		"a wall on a turned post": {origin: vec{X: 100.05}, angles: physics.Angles{Yaw: 33}, hung: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, newGame(), game.ServerConfig{})
			s := r.Server
			slab := s.Spawn(test.origin)
			r.transform(slab).Angles = test.angles
			if test.hung {
				post := slab
				slab = s.Spawn(vec{})
				game.Set(s, slab, components.Attached{Parent: s.ID(post), Offset: vec{X: 40}, Turns: true})
			}
			game.Set(s, slab, components.Hitbox{
				Shape: physics.OrientedBox(vec{X: -5, Y: -400, Z: -400}, vec{X: 5, Y: 400, Z: 400}), Layers: physics.LayerSolid, AsItLies: true,
			})
			p := r.join(link(150*ms, 0, 0), 0, 0)
			before := p.Stats().Mispredictions
			p.Input.Forward = 1
			r.Run(1500 * ms)

			end := r.transform(p.pawn).Origin
			if met := end.X < 400 || end.Z > 2*floorZ; !met {
				t.Fatalf("the walker never met the slab: it is at %v", end)
			}
			if stats := p.Stats(); stats.Mispredictions != before {
				t.Errorf("%d corrections: %v", stats.Mispredictions-before, stats.MispredictionsByField)
			}
		})
	}
}
