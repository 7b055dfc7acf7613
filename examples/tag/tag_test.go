package tag

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
)

type (
	match  = gametest.Match[Input]
	client = gametest.Client[Input]
)

var farLink = transport.Symmetric(transport.Conditions{Delay: 100 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.05}, 1)

// joinAt adds a player who stands at a point. The first is it.
func joinAt(m *match, name string, at physics.Vec3) *client {
	c := m.Join(gametest.JoinConfig{ClientConfig: game.ClientConfig{Name: name}, Link: farLink})
	game.Get[components.Transform](m.Server, c.OnServer(c.Self())).Teleport(at)
	m.Run(time.Second)
	return c
}

func isIt(m *match, c *client) bool { return game.Get[Runner](m.Server, c.OnServer(c.Self())).It }

// Both run the same way, so the chaser touches the runner on its own screen long before it does on the server.
func TestATouchOnScreenCounts(t *testing.T) {
	for mode, want := range map[netsync.Mode]bool{netsync.ModeExact: true, netsync.ModeOff: false} {
		m := gametest.New(t, New(), game.ServerConfig{Mode: mode})
		chaser, runner := joinAt(m, "Red", physics.Vec3{X: -700}), joinAt(m, "Blue", physics.Vec3{X: -540})
		chaser.Hold(Input{Move: physics.Vec2{X: 1}})
		runner.Hold(Input{Move: physics.Vec2{X: 1}})
		target, _ := chaser.Entity(runner.ID(runner.Self()))
		gap := func() float64 { return chaser.Eye(target).Dist(chaser.Eye(chaser.Self())) }
		m.RunUntil(3*time.Second, func() bool { return gap() < 2*Radius-2 })
		chaser.Hold(Input{})
		m.Run(400 * time.Millisecond)
		if isIt(m, runner) != want {
			t.Errorf("in mode %v, tagged is %v", mode, !want)
		}
		for _, c := range []*client{chaser, runner} {
			if text := Announcement(c.Client); (text == "Red tagged Blue") != want {
				t.Errorf("in mode %v, the announcement is %q", mode, text)
			}
		}
	}
}

func TestNoTagBackForHalfASecond(t *testing.T) {
	m := gametest.New(t, New(), game.ServerConfig{})
	first := joinAt(m, "Red", physics.Vec3{})
	joinAt(m, "Blue", physics.Vec3{X: Radius})
	var ticks []int64
	first.Script(func() Input {
		for event := range game.Events[Tagged](first) {
			ticks = append(ticks, event.Tick)
		}
		return Input{}
	})
	m.Run(5 * time.Second)
	if len(ticks) < 9 {
		t.Fatalf("two who stand together passed the tag at ticks %v", ticks)
	}
	for i := 1; i < len(ticks); i++ {
		if gap := ticks[i] - ticks[i-1]; gap < 30 || gap > 34 {
			t.Errorf("the tag came back after %d ticks, in %v", gap, ticks)
		}
	}
}

func TestRunningAlongWallsIsPredicted(t *testing.T) {
	m := gametest.New(t, New(), game.ServerConfig{})
	c := joinAt(m, "Red", physics.Vec3{X: 200, Y: 100})
	before := c.Stats().Mispredictions
	c.Hold(Input{Move: physics.Vec2{X: 1, Y: 1}})
	m.Run(8 * time.Second)
	corner := physics.Vec3{X: Edge - 16 - Radius, Y: Edge - 16 - Radius}
	if at := c.Eye(c.Self()); at.Dist(corner) > 1 || c.Stats().Mispredictions != before {
		t.Errorf("it ended at %v, after missing %v", at, c.Stats().MispredictionsByField)
	}
}

func TestTheTagPassesOnWhenTheChaserLeaves(t *testing.T) {
	m := gametest.New(t, New(), game.ServerConfig{})
	chaser, other := joinAt(m, "Red", physics.Vec3{}), joinAt(m, "Blue", physics.Vec3{X: 500})
	if isIt(m, other) {
		t.Fatal("the second to join is it")
	}
	chaser.Close()
	m.Run(time.Second)
	if Announcement(other.Client) != "You are it" {
		t.Error("no one is it")
	}
}

func TestBotsChaseAndAreGreen(t *testing.T) {
	m := gametest.New(t, New(), game.ServerConfig{Bots: 4})
	c := joinAt(m, "Red", physics.Vec3{})
	taggers := map[components.ID]int{}
	think := newBot()
	c.Script(func() Input {
		for event := range game.Events[Tagged](c) {
			taggers[event.Value.By]++
		}
		return think(c.Senses())
	})
	m.Run(time.Minute)
	if len(taggers) < 4 {
		t.Errorf("tags in a minute, by player: %v", taggers)
	}
	t.Log("tags by player:", taggers)
	figures := Figures(c.Client)
	for _, figure := range figures {
		if (figure.Color == PersonColor) != (figure.Name == "Red") {
			t.Errorf("%s has the colour %06x", figure.Name, figure.Color)
		}
	}
	chasers := slices.DeleteFunc(slices.Clone(figures), func(f Figure) bool { return f.Ring != ItColor })
	if len(figures) != 5 || len(chasers) != 1 {
		t.Errorf("want five runners and one chaser: %+v", figures)
	}
}

func TestArrowsPointOffScreen(t *testing.T) {
	screen := physics.Vec2{X: 800, Y: 600}
	if _, offScreen := Arrow(physics.Vec2{X: 790, Y: 10}, screen); offScreen {
		t.Error("a runner in view has an arrow")
	}
	for to, want := range map[physics.Vec2]physics.Vec2{{X: 2000, Y: 300}: {X: 786, Y: 300}, {X: 0, Y: -100}: {X: 114, Y: 14}} {
		corners, offScreen := Arrow(to, screen)
		if tip := corners[0]; !offScreen || math.Hypot(tip.X-want.X, tip.Y-want.Y) > 0.01 {
			t.Errorf("the arrow to %v is %v, want its tip at %v", to, corners, want)
		}
	}
}

func TestRewindsAreExact(t *testing.T) {
	gametest.Accuracy(t, New(), gametest.AccuracyConfig{Shots: 500, Link: farLink})
}
