package main

import (
	"math"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/examples/carball"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render/sound"
)

type match = gametest.Match[carball.Input]

// join adds a player whose view is kept up to date, and who holds the scene's Input. look is left from an earlier match.
func join(m *match, look physics.Angles) *scene {
	c := m.Join(gametest.JoinConfig{})
	s := &scene{Client: c.Client, Sound: sound.NewMixer(), Look: look, Time: m.Now()}
	c.Script(func() carball.Input {
		s.Elapsed = m.Now() - s.Time
		s.Time = m.Now()
		update(s)
		return s.Input
	})
	return s
}

func TestTheViewStartsStraightAhead(t *testing.T) {
	m := gametest.New(t, carball.New(), game.ServerConfig{})
	for team, wantYaw := range []float64{0, 180} {
		s := join(m, physics.Angles{Pitch: 30, Yaw: 70})
		m.Run(2 * time.Second)
		if off := math.Remainder(s.Look.Yaw-wantYaw, 360); math.Abs(off) > 1 || s.Look.Pitch != 0 {
			t.Errorf("team %d looks along %+v", team, s.Look)
		}
	}
}

func TestAMatchIsExplainedFromStartToEnd(t *testing.T) {
	m := gametest.New(t, carball.New(), game.ServerConfig{})
	blue := join(m, physics.Angles{})
	orange := join(m, physics.Angles{})
	expect := func(blueTitle, orangeTitle string) {
		t.Helper()
		got := [2]string{currentBanner(blue).Title, currentBanner(orange).Title}
		if want := [2]string{blueTitle, orangeTitle}; got != want {
			t.Errorf("at %v the banners are %q, want %q", m.Now(), got, want)
		}
	}
	scoreForBlue := func() {
		for ball := range game.Each[carball.Ball](m.Server) {
			game.Get[components.Transform](m.Server, ball).Teleport(vec{X: carball.Length + 100, Z: 100})
		}
		m.Run(500 * time.Millisecond)
	}

	m.Run(time.Second)
	expect("YOU DRIVE FOR BLUE", "YOU DRIVE FOR ORANGE")
	scoreForBlue()
	expect("GOAL!", "GOAL AGAINST YOU")
	m.Run(briefingTime)
	expect("", "")

	for range carball.GoalsToWin { // one more than it takes
		scoreForBlue()
	}
	expect("VICTORY", "DEFEAT")
	if goals := game.Single[carball.Score](blue).Goals; goals != [2]uint16{carball.GoalsToWin, 0} {
		t.Errorf("the match ended at %v", goals)
	}

	m.Run(8 * time.Second)
	expect("YOU DRIVE FOR BLUE", "YOU DRIVE FOR ORANGE")
	if score := *game.Single[carball.Score](blue); score != (carball.Score{}) {
		t.Errorf("the next match starts at %+v", score)
	}
}

func TestAShotIsShownToBothCars(t *testing.T) {
	m := gametest.New(t, carball.New(), game.ServerConfig{})
	shooter := join(m, physics.Angles{})
	target := join(m, physics.Angles{})
	m.Run(3 * time.Second)
	for ball := range game.Each[carball.Ball](m.Server) { // out of the line of fire
		game.Get[components.Transform](m.Server, ball).Teleport(vec{Y: 400, Z: 50})
	}
	m.Run(time.Second)

	pose, _ := target.Pose(target.Self())
	shooter.Input.Aim = physics.AnglesOf(pose.Origin.Sub(shooter.Eye(ownTurret(shooter))))
	shooter.Input.Fire = netsync.Hold(true)
	m.Run(200 * time.Millisecond)
	if game.Local[effects](shooter).hitUntil <= m.Now() {
		t.Error("the shooter has no hit marker")
	}
	if game.Local[effects](target).joltUntil <= m.Now() {
		t.Error("the target has no sign of being shot")
	}
}
