package main

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

// laggy is a client with a round trip of 150 ms.
var laggy = gametest.JoinConfig{Link: transport.Symmetric(transport.Conditions{Delay: 75 * time.Millisecond}, 1)}

// press taps some buttons, and plays on for a second. It aims first, because a click uses the aim of the picture that was
// already on screen.
func press(m *gametest.Match[Input], c *gametest.Client[Input], input Input) {
	c.Hold(Input{Aim: input.Aim})
	m.Run(50 * time.Millisecond)
	c.Hold(input)
	m.Run(50 * time.Millisecond)
	c.Hold(Input{Aim: input.Aim})
	m.Run(time.Second)
}

func TestABulletHurts(t *testing.T) {
	g := newGame()
	addRifle(g, alongAim)
	m := gametest.New(t, g, game.ServerConfig{})
	target := m.Server.SpawnWalker(physics.Vec3{X: 50 * metre, Z: 25})
	game.Set(m.Server, target, Health{Points: 100})
	shooter := m.Join(laggy)
	m.Run(time.Second)

	aim := physics.AnglesOf(physics.Vec3{X: 50 * metre, Z: 40}.Sub(shooter.Eye(shooter.Self())))
	press(m, shooter, Input{Aim: aim, Fire: netsync.Hold(true)})
	if points := game.Get[Health](m.Server, target).Points; points != 75 {
		t.Errorf("the target has %d points", points)
	}
}
