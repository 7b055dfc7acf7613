package gametest_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

type kite struct{ Furled bool }

// kites has players with no input at all, and one turning, flickering thing to shoot at.
func kites() *game.Game[struct{}] {
	g := game.New[struct{}]("kites")
	game.Replicate[kite](g)
	g.OnJoin = func(s *game.Server, p game.Player) { s.Control(p, s.Spawn(physics.Vec3{X: -600, Y: float64(p.ID)})) }
	g.OnLevel = func(s *game.Server) {
		e := s.Spawn(physics.Vec3{})
		s.MakeShiftable(e, physics.OrientedBox(physics.Vec3{X: -20, Y: -10, Z: -4}, physics.Vec3{X: 20, Y: 10, Z: 4}))
		game.Set(s, e, kite{})
	}
	g.Server.Add("Fly", func(s *game.Server) {
		for e, k := range game.Each[kite](s) {
			at := game.Get[components.Transform](s, e)
			degrees := float64(3 * s.Tick())
			at.Origin, at.Angles, k.Furled = physics.Vec3{X: 200}.RotateZ(degrees), physics.Angles{Yaw: degrees, Roll: 2 * degrees}, s.Tick()%20 < 10
		}
	})
	return g
}

func TestAccuracyOfACustomEntity(t *testing.T) {
	report := gametest.Accuracy(t, kites(), gametest.AccuracyConfig{
		Server: game.ServerConfig{MaxRewind: time.Second}, Shots: 10_000, Link: transport.Symmetric(transport.Conditions{Delay: 100 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.1}, 1),
		FrameRate: 60, Target: func(w *game.World, e game.Entity) bool { return game.Get[kite](w, e) != nil },
	})
	if report.Shots != 10_000 || report.SeenHits != 5000 || report.Disagreements != 0 || report.Clamped != 0 {
		t.Errorf("got %+v", report)
	}
}

// complaints is a test that keeps its failures.
type complaints struct {
	testing.TB
	text string
}

func (c *complaints) Error(args ...any) { c.text += fmt.Sprint(args...) }

func TestAccuracyCatchesAPictureThatLies(t *testing.T) {
	g := kites()
	g.Client.Add("Bob", func(c *game.Client[struct{}]) {
		for e := range game.Each[kite](c) {
			game.Get[components.Drawn](c, e).Origin.Z += 0.25
		}
	})
	test := &complaints{TB: t}
	report := gametest.Accuracy(test, g, gametest.AccuracyConfig{Shots: 200, MaxWrong: 0.1})
	if !strings.Contains(test.text, "not exact") || !strings.Contains(test.text, "the limit is 10%") || report.MaxErrorUnits != 0.25 || report.Disagreements < 40 {
		t.Errorf("got %+v, and the complaint %q", report, test.text)
	}
}
