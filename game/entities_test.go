package game_test

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

func TestARiderFollowsItsParentInAClientsWorld(t *testing.T) {
	m := gametest.New(t, spawning(), game.ServerConfig{})
	c := m.Join(far)
	car := m.Server.Spawn(vec{X: 100})
	rider := m.Server.SpawnWalker(vec{})
	game.Set(m.Server, rider, components.Attached{Parent: m.Server.ID(car)})
	m.Run(time.Second)
	game.Get[components.Transform](m.Server, car).Origin.X = 700
	m.Run(time.Second)
	if hit := c.Trace(physics.Sweep{From: vec{X: 50}, To: vec{X: 900}, Layers: physics.LayerBody}); hit.End.X < 680 || hit.Fraction == 1 {
		t.Errorf("movement meets the rider at %v", hit.End)
	}
}

func TestSelfStaysTheEntityThatWasGivenFirst(t *testing.T) {
	m := gametest.New(t, spawning(), game.ServerConfig{})
	older := m.Server.Spawn(vec{})
	c := m.Join(far)
	body := c.Self()
	m.Server.Control(c.Player(), older)
	m.Run(time.Second)
	if first, _ := m.Server.Self(c.Player()); c.Self() != body || first != c.OnServer(body) {
		t.Error("taking a second entity changed the first")
	}
}

func TestAnEntitysLastEventReachesThoseWhoSawIt(t *testing.T) {
	type burst struct{}
	g := spawning()
	g.Visible = func(*game.Server, game.Player, game.Entity) bool { return true }
	game.DefineEvent[burst](g, game.OnArrival)
	g.Command.Add("Burst", func(c *command) {
		if c.Input.Fire.Pressed() {
			game.Emit(c, burst{})
			c.Despawn(c.Self)
		}
	})
	m := gametest.New(t, g, game.ServerConfig{})
	bomb := m.Join(far)
	watcher := m.Join(far)
	seen := 0
	watcher.Script(func() input {
		for range game.Events[burst](watcher) {
			seen++
		}
		return input{}
	})
	bomb.Hold(input{Fire: netsync.Hold(true)})
	m.Run(2 * time.Second)
	if seen != 1 {
		t.Errorf("seen %d times", seen)
	}
}

func TestAVolleyOfMissilesArrivesAndKeepsToItsLayers(t *testing.T) {
	g := spawning()
	g.Command.Add("Volley", func(c *command) {
		for i := 0; i < 100 && c.Input.Fire.Pressed(); i++ {
			c.SpawnMissile(physics.Path{Kind: physics.PathLinear, Rate: vec{X: 100}.RotateZ(float64(i))}, components.Missile{Layers: physics.LayerUser})
		}
	})
	g.OnLevel = func(s *game.Server) { s.MakeShiftable(s.Spawn(vec{X: 60}), physics.Sphere(20)) }
	m := gametest.New(t, g, game.ServerConfig{})
	c := m.Join(far)
	c.Hold(input{Fire: netsync.Hold(true)})
	m.Run(2 * time.Second)
	if total[components.Missile](c) != 100 || total[components.Missile](m.Server) != 100 {
		t.Errorf("%d missiles on the client and %d on the server", total[components.Missile](c), total[components.Missile](m.Server))
	}
}

func TestSinglesStayPut(t *testing.T) {
	type (
		clock struct{ Seconds int32 }
		phase struct{ Number int32 }
	)
	g := spawning()
	game.ReplicateSingle[clock](g)
	game.ReplicateSingle[phase](g)
	g.OnLevel = func(s *game.Server) {
		first, second := game.Single[clock](s), game.Single[phase](s)
		first.Seconds = 7
		second.Number = 8
	}
	m := gametest.New(t, g, game.ServerConfig{})
	if c := m.Join(gametest.JoinConfig{}); game.Single[clock](c).Seconds != 7 || game.Single[phase](c).Number != 8 {
		t.Errorf("got %v and %v", game.Single[clock](c), game.Single[phase](c))
	}
}
