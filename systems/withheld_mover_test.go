package systems_test

import (
	"testing"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

func TestARiderOfAWithheldMoverIsDrawnAndHitWhereItIs(t *testing.T) {
	g := newGame()
	var secret game.Entity
	var outsider components.ID
	g.Visible = func(_ *game.Server, viewer game.Player, e game.Entity) bool {
		return viewer.ID != outsider || e != secret
	}
	r := start(t, g, game.ServerConfig{})
	top := vec{Z: 100}
	mover := r.squareMover(top)
	rider := r.join(usual, 300, 0)
	r.transform(rider.pawn).Teleport(vec{X: 80, Z: 130})
	onlooker := r.join(usual, -600, 0)
	outsider = onlooker.Player().ID
	parentOfRider := func() components.ID { return game.Get[components.Published](r.Server, rider.pawn).Parent }
	if parentOfRider() != r.Server.ID(mover) {
		t.Fatal("the rider is not published on a mover that everyone is sent")
	}

	secret = mover
	r.Run(second)
	copied, _ := onlooker.Entity(rider.id)
	pose, drawn := onlooker.Pose(copied)
	if !drawn || pose.Origin.Dist(r.transform(rider.pawn).Origin) > 0.25 {
		t.Fatalf("the rider is drawn (%v) at %v", drawn, pose.Origin)
	}
	if _, sent := onlooker.Entity(r.Server.ID(mover)); sent || parentOfRider() != 0 {
		t.Error("the rider gives its mover away")
	}

	game.Set(r.Server, mover, components.Trajectory{Kind: physics.PathSine, Base: top, Rate: vec{Y: 100}, Seconds: 2, StartTick: r.Server.Tick()})
	shots := r.shots()
	clicks := r.snipe(onlooker, rider.id, 20, 50*ms, func(pose components.Pose) vec { return pose.Origin.Add(vec{Z: 28}) })
	for i, shot := range *shots {
		if !samePose(shot.Tested, clicks[i].pose) {
			t.Fatalf("shot %d tested %v, and %v was drawn", i, shot.Tested.Origin, clicks[i].pose.Origin)
		}
	}
	if len(*shots) != 20 {
		t.Errorf("%d of 20 shots ran", len(*shots))
	}
}
