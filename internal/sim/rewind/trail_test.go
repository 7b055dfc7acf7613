package rewind_test

import (
	"testing"

	"github.com/hindsight/hindsight/internal/lab/bare"
	"github.com/hindsight/hindsight/internal/server"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

func TestATrailBlendsItsCommandsButNeverAcrossATeleport(t *testing.T) {
	s := bare.Server(server.Config{})
	e := bare.Ball(s, physics.Vec3{}, 10)
	trail := rewind.Trail{ID: s.World.ID(e), Entity: e, Controlled: true}
	trail.Reserve(8)
	transform := s.World.Transform.Get(e)
	trail.Mark(s.Space, 1)
	transform.Origin.X = 10
	trail.Mark(s.Space, 2)
	transform.Teleport(physics.Vec3{X: 500})
	trail.Mark(s.Space, 3)

	for command, wantX := range map[int64]float64{1: 5, 2: 10, 3: 500} {
		if got := trail.At(s.Space, netsync.AtTick(command)+netsync.OneTick/2).Origin.X; got != wantX {
			t.Errorf("half a tick after command %d it is at %v, want %v", command, got, wantX)
		}
	}
}

func TestAnEyeIsNeitherAheadOfItsCommandNorTooOld(t *testing.T) {
	w := bare.Client().World
	const number = 1000
	honest := netsync.AtTick(number) - 3*netsync.OneTick/2
	if got := rewind.EyeWithinLimit(w, honest, number); got != honest {
		t.Errorf("an honest eye was moved to %v", got)
	}
	for _, claimed := range []netsync.Time{0, netsync.AtTick(2 * number)} {
		age := netsync.AtTick(number) - rewind.EyeWithinLimit(w, claimed, number)
		if age < 0 || age > w.Span(world.MaxEyeAge)+netsync.OneTick {
			t.Errorf("an eye at %v is believed to be %v old", claimed, age)
		}
	}
}
