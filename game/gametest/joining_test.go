package gametest_test

import (
	"context"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

type greeting struct{ Number int32 }

func TestEventsOfOnJoinFireOnceAfterJoin(t *testing.T) {
	g := game.New[struct{}]("greetings")
	game.DefineEvent[greeting](g, game.Reliably)
	g.OnJoin = func(s *game.Server, p game.Player) { game.Send(s, game.Only(p), greeting{7}) }
	m := gametest.New(t, g, game.ServerConfig{})
	c := m.Join(gametest.JoinConfig{})
	sum := int32(0)
	c.Script(func() struct{} {
		for e := range game.Events[greeting](c) {
			sum += e.Value.Number
		}
		return struct{}{}
	})
	m.Run(time.Second)
	if sum != 7 {
		t.Errorf("the greetings add up to %d", sum)
	}
}

func TestVerifyAdmitsRefusesAndTimesOut(t *testing.T) {
	stuck := make(chan struct{})
	defer close(stuck)
	m := gametest.New(t, kites(), game.ServerConfig{VerifyTimeout: 500 * time.Millisecond, Verify: func(_ context.Context, a game.Applicant) *transport.Closed {
		switch a.Token {
		case "good":
			return nil
		case "slow":
			<-stuck
			return nil
		}
		return &transport.Closed{Reason: transport.ReasonRefused, Text: "no such account"}
	}})
	with := func(token string) gametest.JoinConfig {
		return gametest.JoinConfig{ClientConfig: game.ClientConfig{Token: token}}
	}
	if c := m.Join(with("good")); m.Server.Applicant(c.Player()).Token != "good" {
		t.Error("the token is lost")
	}
	for token, want := range map[string]string{"bad": "no such account", "slow": "the login could not be checked in time"} {
		if refusal := m.Refused(with(token)); refusal.Text != want {
			t.Errorf("%s: %v", token, refusal)
		}
	}
}

func TestStalledServerRunsNoTick(t *testing.T) {
	m := gametest.New(t, kites(), game.ServerConfig{})
	m.Run(time.Second)
	tick := m.Server.Tick()
	m.StallServer(time.Second)
	m.Run(900 * time.Millisecond)
	if m.Server.Tick() != tick {
		t.Error("it ticked while stalled")
	}
	m.Run(time.Second)
	if m.Server.Tick() == tick {
		t.Error("it never woke")
	}
}

func TestAccuracyAimsAtAShiftableMover(t *testing.T) {
	g := game.New[struct{}]("gate")
	g.OnJoin = kites().OnJoin
	g.OnLevel = func(s *game.Server) {
		e := s.Spawn(physics.Vec3{})
		s.MakeShiftable(e, physics.OrientedBox(physics.Vec3{X: -4, Y: -30}, physics.Vec3{X: 4, Y: 30, Z: 80}))
		game.Set(s, e, components.Mover{})
		game.Set(s, e, components.Trajectory{StartTick: s.Tick()})
		game.Set(s, e, components.Route{Loops: true, Legs: [components.MaxLegs]physics.Leg{{Turn: physics.Vec3{Z: 360}, Seconds: 4}}})
	}
	if report := gametest.Accuracy(t, g, gametest.AccuracyConfig{Shots: 100, MaxWrong: -1}); report.SeenHits < 40 {
		t.Errorf("%+v", report)
	}
}

func TestCasterIsSentSecretsOnlyIfAllowed(t *testing.T) {
	type plan struct {
		Own  int32 `net:"owner"`
		Team int32 `net:"group"`
	}
	g := kites()
	game.Replicate[plan](g)
	m := gametest.New(t, g, game.ServerConfig{})
	caster, player := m.Join(gametest.JoinConfig{}), m.Join(gametest.JoinConfig{})
	game.Set(m.Server, player.OnServer(player.Self()), plan{1, 2})
	for _, secrets := range []bool{false, true, false} {
		game.Set(m.Server, caster.OnServer(caster.Player().Entity), components.Watching{Everything: true, Secrets: secrets})
		m.Run(time.Second)
		e, _ := caster.Entity(player.ID(player.Self()))
		if got, _ := game.Seen[plan](caster, e); secrets && got != (plan{1, 2}) || !secrets && got != (plan{}) {
			t.Errorf("with Secrets %v, the caster sees %+v", secrets, got)
		}
	}
}

func TestTraceFilteredPassesWhatItIsToldTo(t *testing.T) {
	m := gametest.New(t, kites(), game.ServerConfig{})
	sweep := physics.Sweep{From: physics.Vec3{X: -100}, To: physics.Vec3{X: 100}, Layers: physics.LayerTarget}
	for _, meets := range []bool{true, false} {
		if hit := m.Server.TraceFiltered(sweep, func(game.Entity) bool { return meets }); hit.Fraction < 1 != meets {
			t.Errorf("with a filter of %v: %+v", meets, hit)
		}
	}
}

type welcome struct{ Number uint8 }

func TestAnEventOfTheJoinFiresOnceForASystemAndOnceForTheTest(t *testing.T) {
	g := game.New[struct{}]("greeter")
	game.DefineEvent[welcome](g, game.Reliably)
	g.OnJoin = func(s *game.Server, _ game.Player) { game.Send(s, game.Everyone(), welcome{7}) }
	count := func(scope game.ClientScope, heard *int) {
		for range game.Events[welcome](scope) {
			*heard++
		}
	}
	var bySystem, byScript int
	g.Client.Add("Hear", func(c *game.Client[struct{}]) { count(c, &bySystem) })

	m := gametest.New(t, g, game.ServerConfig{})
	c := m.Join(gametest.JoinConfig{})
	c.Script(func() struct{} {
		count(c, &byScript)
		return struct{}{}
	})
	m.Run(time.Second)
	if bySystem != 1 || byScript != 1 {
		t.Errorf("a client system heard the welcome %d times, and the test's script %d", bySystem, byScript)
	}
}
