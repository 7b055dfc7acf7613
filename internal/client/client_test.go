package client_test

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/client/shots"
	"github.com/hindsight/hindsight/internal/client/smoothing"
	"github.com/hindsight/hindsight/internal/lab/bare"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

func TestCorrectionsAddUpFadeAndSnapBeyondTheirLimit(t *testing.T) {
	c := bare.Client()
	c.Smoother.Limits = smoothing.Limits{FadeTime: 100 * time.Millisecond, SnapUnits: 64}
	e := c.World.Arche.NewEntity(c.World.Drawn.ID, c.Smoother.Component())
	expect := func(when string, wantX float64) {
		t.Helper()
		if got := c.Smoother.Displace(e, physics.Vec3{}).X; got != wantX {
			t.Errorf("%s it is drawn %v units off, want %v", when, got, wantX)
		}
	}
	c.Smoother.Add(e, smoothing.Jump{Offset: physics.Vec3{X: 40}})
	c.Smoother.Fade(50*time.Millisecond, func(world.Entity) bool { return false })
	expect("half way through the fade", 20)
	c.Smoother.Add(e, smoothing.Jump{Offset: physics.Vec3{X: 10}})
	expect("after a second jump", 30)
	c.Smoother.Add(e, smoothing.Jump{Offset: physics.Vec3{X: 100}, NeverSnaps: true})
	expect("after a jump that never snaps", 130)
	c.Smoother.Add(e, smoothing.Jump{Offset: physics.Vec3{X: 1}})
	expect("beyond the limit", 0)
}

func TestEachVerdictIsCountedAgainstWhatWasSeen(t *testing.T) {
	log := bare.Client().Shots
	for i, seen := range []components.ID{5, 5, 5, 0} {
		log.Add(&predict.Shot{Command: int64(i + 1), Hit: seen})
	}
	log.Judge(1, world.ShotVerdict{Hit: 5})
	log.Judge(2, world.ShotVerdict{Hit: 5, Late: true})
	log.Judge(4, world.ShotVerdict{Hit: 6})
	if got := log.Counts(); got != (shots.Counts{Fired: 4, Seen: 3, Confirmed: 1, Late: 1, Unseen: 1}) {
		t.Errorf("got %+v", got)
	}
}
