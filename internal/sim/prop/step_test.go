package prop_test

import (
	"math"
	"testing"

	"github.com/hindsight/hindsight/internal/lab/bare"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

func TestAStepMovesOnlyThePropsThatItIsGiven(t *testing.T) {
	s := bare.Server(server.Config{})
	drop := func(x float64) world.Entity {
		body := physics.Body{Shape: physics.Sphere(16), Origin: physics.Vec3{X: x, Z: 100}, Mass: 1}
		e := s.Spawn(body.Origin, false)
		s.Props.Equip(e, &body)
		return e
	}
	stepped := drop(0)
	left := drop(500)
	for tick := range int64(240) {
		s.Props.Step([]world.Entity{stepped}, bare.FirstTick+tick)
	}
	if z := s.World.Transform.Get(stepped).Origin.Z; math.Abs(z-16) > 0.5 {
		t.Errorf("the ball rests at a height of %v", z)
	}
	if z := s.World.Transform.Get(left).Origin.Z; z != 100 {
		t.Errorf("the other ball has fallen to %v", z)
	}
}
