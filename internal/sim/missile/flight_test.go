package missile_test

import (
	"math"
	"testing"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/lab/bare"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/missile"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

func TestAMissilePassesItsShooterAndHitsWhatIsBeyond(t *testing.T) {
	s := bare.Server(server.Config{})
	muzzle := physics.Vec3{Z: 50}
	shooter := bare.Ball(s, muzzle, 40)
	target := bare.Ball(s, physics.Vec3{X: 300, Z: 50}, 10)
	e := s.Spawn(muzzle, false)
	path := physics.Path{Kind: physics.PathLinear, Base: muzzle, Rate: physics.Vec3{X: 600}}
	missile.Launch(s.World, e, path, components.Missile{Shooter: s.World.ID(shooter)}, missile.Firing{Tick: bare.FirstTick})

	// 290 units take 29 ticks, less a lead of 3.
	for wantImpacts, ticks := range []int{25, 27} {
		s.Missiles.Begin()
		s.Missiles.Fly(s.Space.Ask(world.Entity{}, bare.FirstTick+int64(ticks)), e)
		if got := len(s.Missiles.Impacts()); got != wantImpacts {
			t.Fatalf("%d impacts after %d ticks", got, ticks)
		}
	}
	if impact := s.Missiles.Impacts()[0]; impact.Entity != target || math.Abs(impact.Point.X-290) > 0.01 {
		t.Errorf("the impact is %+v", impact)
	}
}
