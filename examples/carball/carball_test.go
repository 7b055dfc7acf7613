package carball_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/examples/carball"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/internal/client/smoothing"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
)

func link(loss float64) transport.Link {
	return transport.Symmetric(transport.Conditions{Delay: 75 * time.Millisecond, Loss: loss}, 1)
}

func TestBotsScoreAndKeepToThePitch(t *testing.T) {
	m := gametest.New(t, carball.New(), game.ServerConfig{Bots: 6})
	var pitch, roll float64
	for range 1800 {
		m.Run(100 * time.Millisecond)
		for e := range game.Each[components.Prop](m.Server) {
			at := game.Get[components.Transform](m.Server, e)
			if math.Abs(at.Origin.Y) > carball.Width || at.Origin.Z < 0 {
				t.Fatalf("something left the pitch: %+v", at)
			} else if game.Get[carball.Car](m.Server, e) != nil {
				pitch, roll = max(pitch, math.Abs(math.Remainder(at.Angles.Pitch, 360))), max(roll, math.Abs(math.Remainder(at.Angles.Roll, 360)))
			}
		}
	}
	goals := game.Single[carball.Score](m.Server).Goals
	t.Log("goals", goals)
	if goals[0] == 0 || goals[1] == 0 || pitch < 15 || roll < 15 {
		t.Errorf("the cars pitched by up to %.0f degrees, and rolled by %.0f", pitch, roll)
	}
}

func TestADriverAloneIsNeverCorrected(t *testing.T) {
	m := gametest.New(t, carball.New(), game.ServerConfig{})
	driver := m.Join(gametest.JoinConfig{Link: link(0)})
	m.Run(3 * time.Second)
	driver.Autoplay()
	before := driver.Stats().Mispredictions
	m.RunUntil(time.Minute, func() bool { // the referee's word cannot be foreseen
		for e := range game.Each[carball.Ball](m.Server) {
			return math.Abs(game.Get[components.Transform](m.Server, e).Origin.X) > carball.Length
		}
		return false
	})
	if stats := driver.Stats(); stats.Mispredictions != before {
		t.Errorf("in %v: %v", m.Now(), stats.MispredictionsByField)
	}
}

func holdingFire(c *gametest.Client[carball.Input]) func() carball.Input {
	think := carball.New().NewBot()
	return func() carball.Input {
		in := think(c.Senses())
		in.Fire = netsync.Hold(false)
		return in
	}
}

// docs/physics.md quotes what this logs.
func TestCorrectionsFadeWhenTwoCarsFightForTheBall(t *testing.T) {
	m := gametest.New(t, carball.New(), game.ServerConfig{})
	joining := gametest.JoinConfig{Link: link(0.05), ClientConfig: game.ClientConfig{Tuning: game.Tuning{SnapUnits: 1}}} // which props ignore
	driver, rival := m.Join(joining), m.Join(joining)
	rival.Script(holdingFire(rival))
	m.Run(2 * time.Second)
	state := (*engine.Handle)(driver.World).State().Client
	drive := holdingFire(driver)
	kind := func(e game.Entity) string {
		if e == driver.Self() {
			return "own car"
		} else if game.Get[carball.Ball](driver, e) != nil {
			return "ball"
		}
		return "other car"
	}
	sizes := map[string][]float64{}
	last := map[game.Entity]components.Pose{}
	worst := 0.0
	state.Smoother.Corrections.Listen(func(eased smoothing.Correction) {
		if eased.NeverSnaps {
			sizes[kind(eased.Entity)] = append(sizes[kind(eased.Entity)], eased.Offset.Len())
		}
	})
	driver.Script(func() carball.Input {
		for e := range game.Each[components.Prop](driver) {
			pose, _ := driver.Pose(e)
			if was, known := last[e]; known && was.Teleports == pose.Teleports {
				worst = max(worst, pose.Origin.Dist(was.Origin)-max(pose.Velocity.Len(), was.Velocity.Len())/144)
			}
			last[e] = pose
		}
		return drive()
	})
	m.Run(2 * time.Minute)
	largest := 0.0
	for _, name := range []string{"ball", "own car", "other car"} {
		all := sizes[name]
		slices.Sort(all)
		largest = max(largest, slices.Max(all))
		t.Logf("%s: %.1f a second; median %.2f, p99 %.0f, largest %.0f units", name, float64(len(all))/120, all[len(all)/2], all[len(all)*99/100], slices.Max(all))
	}
	t.Log("goals", game.Single[carball.Score](m.Server).Goals)
	t.Logf("%d bytes a second; no frame moved anything over %.1f units further than its speed", driver.Stats().BytesDown/122, worst)
	if largest < 32 || worst > largest/4 {
		t.Error("nothing was corrected by enough to snap, or something snapped")
	}
}

func TestChangingSeatsMakesNothingJump(t *testing.T) {
	m := gametest.New(t, carball.New(), game.ServerConfig{Bots: 4})
	p := m.Join(gametest.JoinConfig{Link: link(0)})
	m.Run(time.Second)
	car := p.Self()
	think := carball.New().NewBot()
	seats := map[game.Entity]bool{}
	was, _ := p.Pose(car)
	p.Script(func() carball.Input {
		pose, _ := p.Pose(car)
		if jump := pose.Origin.Dist(was.Origin) - max(pose.Velocity.Len(), was.Velocity.Len())/144; jump > 8 {
			t.Errorf("at %v the car jumped by %.1f units", m.Now(), jump)
		}
		in := think(p.Senses())
		was, in.Swap, seats[p.Self()] = pose, netsync.Hold(m.Now()/time.Second%2 == 0), true
		return in
	})
	m.Run(30 * time.Second)
	if len(seats) != 2 {
		t.Errorf("the player had %d seats", len(seats))
	}
}

func TestWhatAGunnerSeesIsWhatItHits(t *testing.T) {
	g := carball.New()
	board := g.OnJoin
	g.OnJoin = func(s *game.Server, p game.Player) { // as a bot, which leaves the wheel to the bot that has it
		connection := game.Get[components.Connection](s, p.Entity)
		defer func(bot bool) { connection.Bot = bot }(connection.Bot)
		connection.Bot = true
		board(s, p)
	}
	report := gametest.Accuracy(t, g, gametest.AccuracyConfig{Server: game.ServerConfig{Bots: 4}, Players: 4, Shots: 5000, Link: link(0.05)})
	t.Logf("%+v", report)
	if report.Disagreements > 0 {
		t.Error("a gunner predicts nothing, so it is never wrong")
	}
}

// A driver predicts the other cars, which it cannot always do.
func TestEveryShotThatADriverLosesIsExplained(t *testing.T) {
	t.Logf("%+v", gametest.Accuracy(t, carball.New(), gametest.AccuracyConfig{Players: 4, Shots: 1000, Link: link(0.05)}))
}

// With Interpolated a driver draws the other cars and the ball as the server will rewind them. What is left are the shots
// that are fired while its own car is being corrected.
func TestDriversShootExactlyAtCarsThatAreDrawnFromTheStamp(t *testing.T) {
	g := carball.New()
	g.ShootFromCamera = true
	g.Server.Add("Interpolate", func(s *game.Server) {
		for _, prop := range game.Each[components.Prop](s) {
			prop.Interpolated = true
		}
	})
	report := gametest.Accuracy(t, g, gametest.AccuracyConfig{Players: 4, Shots: 5000, Link: link(0.05)})
	t.Logf("%+v", report)
	if wrong := report.Disagreements - report.CorrectedDisagreements; wrong > (report.Shots-report.Corrected)/200 {
		t.Errorf("%d shots were wrong with no correction on screen", wrong)
	}
}
