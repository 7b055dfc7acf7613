package main

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/physics"
)

func TestAnotherPlayerSeesTheBallRoll(t *testing.T) {
	m := gametest.New(t, newGame(), game.ServerConfig{})
	mover, watcher := m.Join(gametest.JoinConfig{}), m.Join(gametest.JoinConfig{})
	mover.Hold(input{Move: physics.Vec2{X: 1}})
	m.Run(time.Second)
	ball, _ := watcher.Entity(mover.ID(mover.Self()))
	if pose, _ := watcher.Pose(ball); pose.Origin.X < 250 || pose.Origin.X > 310 {
		t.Errorf("after a second at 300 units a second, it is drawn at %v", pose.Origin)
	}
}
