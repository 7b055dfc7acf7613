package main

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/examples/tactical"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/gametest"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render/sound"
)

type (
	match  = gametest.Match[tactical.Input]
	client = gametest.Client[tactical.Input]
)

// join adds a player whose view is kept up to date, and who holds the scene's Input.
func join(m *match) (*client, *scene) {
	c := m.Join(gametest.JoinConfig{})
	s := &scene{Client: c.Client, Sound: sound.NewMixer()}
	c.Script(func() tactical.Input {
		s.Time = m.Now()
		updateFeedback(s)
		return s.Input
	})
	return c, s
}

func expectBanner(t *testing.T, s *scene, phrases ...string) {
	t.Helper()
	shown := currentBanner(s)
	text := shown.Title + " " + strings.Join(shown.Lines, " ")
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("the banner lacks %q: %s", phrase, text)
		}
	}
}

func TestARoundIsExplainedFromStartToEnd(t *testing.T) {
	m := gametest.New(t, tactical.New(), game.ServerConfig{})
	blue, blueView := join(m)
	orange, orangeView := join(m)
	m.Run(time.Second)
	expectBanner(t, blueView, "BLUE", "Wipe out the other team", "waits at the base")
	expectBanner(t, orangeView, "ORANGE")

	game.Single[tactical.Round](m.Server).LiveTick = 0
	game.Get[components.Transform](m.Server, blue.OnServer(blue.Self())).Teleport(vec{X: -100, Y: 580, Z: 25})
	game.Get[components.Transform](m.Server, orange.OnServer(orange.Self())).Teleport(vec{X: 100, Y: 580, Z: 25})
	m.Run(time.Second)
	blueView.Input = tactical.Input{Aim: physics.Angles{Pitch: 5}, Fire: netsync.Hold(true)}
	m.Run(200 * time.Millisecond)
	if game.Local[feedback](blueView).hit.until <= m.Now() {
		t.Error("the shooter has no hit marker")
	}
	if len(game.Local[feedback](orangeView).wounds) == 0 {
		t.Error("the victim has no sign of being shot")
	}

	m.Run(2 * time.Second)
	expectBanner(t, blueView, "VICTORY")
	expectBanner(t, orangeView, "DEFEAT", "Killed by", "pistol")
	if title := spectatorBanner(orangeView).Title; title != "YOU DIED" {
		t.Errorf("a dead player is told %q", title)
	}

	m.Run(5 * time.Second)
	if cause := causeOfDeath(orangeView); cause != "" {
		t.Errorf("the next round still says %q", cause)
	}
}

func TestTheShopAndTheGunShowAPurchase(t *testing.T) {
	m := gametest.New(t, tactical.New(), game.ServerConfig{})
	_, s := join(m)
	m.Run(time.Second)
	rows := shopRows(s)
	before := gunModels[heldWeapon(s)]
	if err := rows[tactical.Rifle].Do(); err != nil {
		t.Fatal(err)
	}
	m.Run(time.Second)

	var tags []string
	for item := range tactical.Shop {
		tags = append(tags, rows[item].Get())
	}
	if want := []string{"Owned", "$600, too dear", "$300", "$300"}; !slices.Equal(tags, want) {
		t.Errorf("the shop says %q", tags)
	}
	if slices.Equal(gunModels[heldWeapon(s)].parts, before.parts) {
		t.Error("the rifle looks like the pistol")
	}
}
