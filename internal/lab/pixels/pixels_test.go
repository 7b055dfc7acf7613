package pixels_test

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/internal/lab/pixels"
	"github.com/hindsight/hindsight/physics"
)

func TestTheArenasFigureFillsItsLimbsAndOneTwoUnitsOffDoesNot(t *testing.T) {
	m := gametest.New(t, arena.New(), game.ServerConfig{Bots: 4})
	random := physics.NewRand(1, 0)
	var placed, aside, above pixels.Tally
	for range 6 {
		m.Run(900 * time.Millisecond)
		for e, fighter := range game.Each[arena.Fighter](m.Server) {
			look := physics.Angles{Pitch: random.Range(-30, 30), Yaw: random.Range(0, 360)}
			forward, right, up := look.Axes()
			for tally, off := range map[*pixels.Tally]physics.Vec3{&placed: {}, &aside: right, &above: up} {
				if figure, _ := m.Server.Figure(e); !fighter.Dead {
					figure.Origin = figure.Origin.AddScaled(off, 2)
					tally.Add(m.Server.World, e, &figure, forward)
				}
			}
		}
	}
	for tally, want := range map[*pixels.Tally]bool{&placed: true, &aside: false, &above: false} {
		if fits := tally.Both > 0 && tally.EmptyShare() <= 0.10 && tally.UnhittableShare() <= 0.05; fits != want {
			t.Errorf("%.3f are empty and %.3f cannot be hit: want a fit to be %v", tally.EmptyShare(), tally.UnhittableShare(), want)
		}
	}
}
