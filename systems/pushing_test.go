package systems_test

import (
	"math"
	"testing"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

// squareMover makes a square mover at rest, whose top is at a point.
func (r *rig) squareMover(top vec) game.Entity {
	e := r.Server.Spawn(top)
	shape := physics.AlignedBox(vec{X: -128, Y: -128, Z: -16}, vec{X: 128, Y: 128})
	game.Set(r.Server, e, components.Hitbox{Shape: shape, Layers: physics.LayerSolid})
	game.Set(r.Server, e, components.Trajectory{Kind: physics.PathStationary, Base: top})
	game.Set(r.Server, e, components.Mover{})
	return e
}

// deepestOverlap returns how far any two standing walkers are inside each other.
func (r *rig) deepestOverlap(players []*player) (units float64) {
	size := r.Game.Movement.Standing.Max.Sub(r.Game.Movement.Standing.Min)
	for i, a := range players {
		for _, b := range players[:i] {
			apart := r.transform(a.pawn).Origin.Sub(r.transform(b.pawn).Origin)
			units = max(units, min(size.X-math.Abs(apart.X), size.Y-math.Abs(apart.Y), size.Z-math.Abs(apart.Z)))
		}
	}
	return units
}

func TestAMoverPushesARowOfWalkersAndNeverPressesThemTogether(t *testing.T) {
	const twoTicksUnits = 4
	for name, test := range map[string]struct {
		walls  []physics.Box
		starts []float64
		// farthestX is where the walker at the head of the row ends.
		farthestX float64
	}{
		"two":                   {nil, []float64{160, 220}, 413},
		"three, the last first": {nil, []float64{280, 220, 160}, 443},
		"two, against a wall":   {[]physics.Box{box(300, -500, 0, 320, 500, 200)}, []float64{160, 220}, 285},
		"three, against a wall": {[]physics.Box{box(340, -500, 0, 360, 500, 200)}, []float64{220, 280, 160}, 325},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, newGame(test.walls...), game.ServerConfig{})
			top := vec{Z: 40}
			mover := r.squareMover(top)
			var row []*player
			for _, x := range test.starts {
				row = append(row, r.join(usual, x, 0))
			}
			game.Set(r.Server, mover, components.Trajectory{
				Kind: physics.PathLinearStop, Base: top, Rate: vec{X: 120}, Seconds: 2, StartTick: r.Server.Tick() + 30,
			})

			var deepestUnits, farthestX float64
			for range 180 {
				r.Run(second / 60)
				deepestUnits = max(deepestUnits, r.deepestOverlap(row))
			}
			for _, p := range row {
				farthestX = max(farthestX, r.transform(p.pawn).Origin.X)
			}
			if deepestUnits > twoTicksUnits || math.Abs(farthestX-test.farthestX) > 2*twoTicksUnits {
				t.Errorf("walkers overlapped by %.1f units, and the row ends at %.1f", deepestUnits, farthestX)
			}
		})
	}
}
