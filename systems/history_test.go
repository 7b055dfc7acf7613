package systems_test

import (
	"testing"
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/systems"
)

func TestAGameThatAltersHistoryMovesTheHit(t *testing.T) {
	g := newGame()
	aside := vec{Y: 200}
	var target game.Entity
	g.Server.Wrap(systems.StoreHistory, func(s *game.Server, store func(*game.Server)) {
		store(s)
		if past := game.Get[components.History](s, target); past != nil {
			pose, shape, _ := past.At(s.Tick())
			pose.Origin = pose.Origin.Add(aside)
			past.Set(s.Tick(), pose, shape)
		}
	})
	r := start(t, g, game.ServerConfig{})
	drawnAt := vec{X: 400, Z: 50}
	target = r.Server.Spawn(drawnAt)
	r.Server.MakeShiftable(target, physics.Sphere(16))
	p := r.join(usual, 0, 0)
	shots := r.shots()
	for _, point := range []vec{drawnAt, drawnAt.Add(aside)} {
		r.tap(p, input{Fire: netsync.Hold(true), Aim: p.aimAt(point)})
		r.Run(second)
	}
	r.expectDrawn(p, target)
	if (*shots)[0].Hit != 0 || (*shots)[1].Hit != r.Server.ID(target) {
		t.Errorf("a shot at what is drawn hits %d, and one at the altered history %d", (*shots)[0].Hit, (*shots)[1].Hit)
	}
}

func TestHistoryHoldsWhatIsPublishedInUnder8kB(t *testing.T) {
	if size := unsafe.Sizeof(components.History{}); size > 8000 {
		t.Errorf("it takes %d bytes", size)
	}
	r := start(t, newGame(), game.ServerConfig{TickRate: 128})
	e := r.Server.Spawn(vec{})
	random := physics.NewRand(1, 0)
	within := func(units float64) vec {
		return vec{X: random.Range(-units, units), Y: random.Range(-units, units), Z: random.Range(-units, units)}
	}
	type sample struct {
		components.Published
		physics.Shape
	}
	published := map[int64]sample{}
	for range 300 {
		tick := r.Server.Tick()
		turn := within(720)
		*r.transform(e) = components.Transform{Origin: within(1e6), Velocity: within(50000), Angles: physics.Angles{Pitch: turn.X, Yaw: turn.Y, Roll: turn.Z}}
		r.Server.MakeShiftable(e, physics.Capsule(within(5000), within(5000), random.Range(0, 500)))
		r.until(second, func() bool { return r.Server.Tick() > tick })
		published[tick+1] = sample{*game.Get[components.Published](r.Server, e), game.Get[components.Hitbox](r.Server, e).Shape}
	}
	for tick := r.Server.Tick() - 128; tick <= r.Server.Tick(); tick++ {
		if pose, shape, held := game.Get[components.History](r.Server, e).At(tick); !held || (sample{pose, shape}) != published[tick] {
			t.Fatalf("tick %d is held (%v) as %+v %+v, and was published as %+v", tick, held, pose, shape, published[tick])
		}
	}
}

func TestTransformIsNeverThePast(t *testing.T) {
	g := newGame()
	rewinds := 0
	g.Command.Replace("Shoot", func(c *command) {
		for e := range game.Each[components.Shiftable](c) {
			present := *game.Get[components.Transform](c, e)
			c.Rewind(func() {
				if seen, _ := c.Pose(e); seen.Origin.Dist(present.Origin) > 10 {
					rewinds++
				}
				if got := *game.Get[components.Transform](c, e); got != present {
					t.Fatalf("inside a rewind Get gives %v for %v", got.Origin, present.Origin)
				}
			})
		}
	})
	r := start(t, g, game.ServerConfig{})
	r.join(usual, 0, 0)
	r.strafe(r.join(usual, 300, 0), second)
	r.Run(2 * second)
	if rewinds < 100 {
		t.Errorf("only %d rewinds moved anything", rewinds)
	}
}
