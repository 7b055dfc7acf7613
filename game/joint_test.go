package game_test

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/physics"
)

func TestAClientsTransformOfAChildIsOnItsJoint(t *testing.T) {
	m := gametest.New(t, hatted(t), game.ServerConfig{})
	m.Join(gametest.JoinConfig{})
	watcher := m.Join(gametest.JoinConfig{})
	m.Run(2 * time.Second)
	hats := 0
	for hat := range game.Each[components.OnJoint](watcher) {
		hats++
		got := game.Get[components.Transform](watcher, hat).Origin
		want := game.Get[components.Transform](m.Server, watcher.OnServer(hat)).Origin
		if got.Dist(want) > 1 {
			t.Errorf("the client has a hat at %v, and the server at %v", got, want)
		}
	}
	if hats != 2 {
		t.Errorf("the client has %d hats", hats)
	}
}

func TestAChildStaysOnItsJointWhileItsParentIsCorrected(t *testing.T) {
	m := gametest.New(t, hatted(t), game.ServerConfig{})
	actor := m.Join(gametest.JoinConfig{Link: lagging(0)})
	for hat := range game.Each[components.OnJoint](m.Server) {
		game.Remove[components.Shiftable](m.Server, hat) // a target is never smoothed
	}
	m.Run(2 * time.Second)
	game.Get[components.Transform](m.Server, actor.OnServer(actor.Self())).Origin.X += 40
	for range 40 {
		m.Run(10 * time.Millisecond)
		for hat := range game.Each[components.OnJoint](actor) {
			head, angles := jointOf(actor.World, actor.Self(), "head")
			want := head.Add(angles.Quat().Rotate(physics.Vec3{Z: 10}))
			if pose, _ := actor.Pose(hat); pose.Origin.Dist(want) > 0.01 {
				t.Fatalf("the hat is drawn %.1f units off its head", pose.Origin.Dist(want))
			}
		}
	}
	if actor.Stats().Mispredictions == 0 {
		t.Error("the actor was never corrected")
	}
}
