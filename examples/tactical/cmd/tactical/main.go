// Command tactical is the game in a window or a page.
package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/examples/tactical"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/window"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
	"github.com/hindsight/hindsight/render/sound"
)

type (
	scene = window.Scene[tactical.Input]
	vec   = physics.Vec3
)

func main() {
	action := func(name, label string, keys ...render.Key) window.Action {
		return window.Action{Name: name, Label: label, Keys: keys}
	}
	window.Main(tactical.New(), window.View[tactical.Input]{
		Title: "Tactical", Bots: 9, Input: input, Update: update, Camera: camera, Draw: draw,
		Actions: window.MoveActions(
			action("fire", "Fire", render.MouseLeft), action("buy", "Buy", render.KeyB, render.KeyTab), action("use", "Open a door", render.KeyF, render.MouseRight),
			action("lean-left", "Lean left", render.KeyQ), action("lean-right", "Lean right", render.KeyE),
			action("jump", "Jump", render.KeySpace), action("crouch", "Crouch", render.KeyC, render.KeyCtrl),
			action("frag", "Grenade", render.KeyG, render.WheelUp), action("smoke", "Smoke", render.KeyT, render.WheelDown),
		),
	})
}

func input(s *scene) tactical.Input {
	hold := func(action string) netsync.Button { return netsync.Hold(s.Down(action)) }
	return tactical.Input{
		Forward: s.Move().Y, Right: s.Move().X, Up: s.Axis("jump", "crouch"), Lean: s.Axis("lean-right", "lean-left"), Aim: s.Look,
		Fire: hold("fire"), Use: hold("use"), Frag: hold("frag"), Smoke: hold("smoke"),
	}
}

// effects is what lasts between frames.
type effects struct {
	body    game.Entity
	buying  bool
	tracers []timed[tactical.Fired]
	blasts  []timed[tactical.Blast]
	notes   []timed[string]
}

type timed[T any] struct {
	value T
	until time.Duration
}

func expire[T any](list []timed[T], now time.Duration) []timed[T] {
	return slices.DeleteFunc(list, func(t timed[T]) bool { return now > t.until })
}

const tracerTime, blastTime, noteTime = 90 * time.Millisecond, 400 * time.Millisecond, 5 * time.Second

var (
	bang = sound.Synthesize(sound.Tone{Wave: sound.Noise, LowPass: sound.Sweep{From: 6000, To: 400}, Drive: 2, Decay: 120 * time.Millisecond})
	boom = sound.Synthesize(sound.Tone{Wave: sound.Noise, LowPass: sound.Sweep{From: 2500, To: 90}, Drive: 3, Decay: time.Second})
)

func update(s *scene) {
	fx := game.Local[effects](s)
	note := func(text string) { fx.notes = append(fx.notes, timed[string]{text, s.Time + noteTime}) }
	fx.tracers, fx.blasts, fx.notes = expire(fx.tracers, s.Time), expire(fx.blasts, s.Time), expire(fx.notes, s.Time)
	for e := range game.Events[tactical.Fired](s) {
		if !e.Withdrawn {
			fx.tracers = append(fx.tracers, timed[tactical.Fired]{e.Value, s.Time + tracerTime})
			s.Sound.Play(bang, sound.Options{Position: e.Value.From, Range: 3000})
		}
	}
	for e := range game.Events[tactical.Blast](s) {
		fx.blasts = append(fx.blasts, timed[tactical.Blast]{e.Value, s.Time + blastTime})
		s.Sound.Play(boom, sound.Options{Position: e.Value.At, Range: 4000})
	}
	for e := range game.Events[tactical.Killed](s) {
		verb := map[bool]string{false: " killed ", true: " headshot "}[e.Value.Headshot]
		note(s.PlayerName(e.Value.Killer) + verb + s.PlayerName(e.Value.Victim))
	}
	for e := range game.Events[tactical.Bought](s) {
		if !e.Withdrawn {
			note(s.PlayerName(e.Value.Player) + " bought: " + tactical.Shop[e.Value.Item].Name)
		}
	}
	for e := range game.Events[tactical.Refused](s) {
		if !e.Withdrawn {
			note(e.Value.Why.String())
		}
	}

	if s.Self() != fx.body && !s.Self().IsZero() { // a new round
		fx.body, s.Look = s.Self(), physics.Angles{Yaw: 180 * float64(tactical.Team(s, s.Self())-1)}
	}
	fx.buying = s.Tick() < game.Single[tactical.Round](s).LiveTick
	if !fx.buying {
		s.CloseMenu()
	} else if s.Pressed("buy") {
		openShop(s)
	}
}

func openShop(s *scene) {
	var rows []window.Row
	for item, offer := range tactical.Shop {
		rows = append(rows, window.Row{
			Label: fmt.Sprintf("%s   $%d", offer.Name, offer.Price),
			Do:    func() error { return game.Ask(s, tactical.Buy{Item: tactical.Item(item)}) },
		})
	}
	s.OpenMenu("Buy", append(rows, window.Row{Label: "Done", Do: func() error { s.CloseMenu(); return nil }})...)
}

// watched returns the player's own body, or the one that it looks from.
func watched(s *scene) game.Entity {
	if kit := game.Get[tactical.Kit](s, s.Player().Entity); kit != nil && s.Self().IsZero() {
		mate, _ := s.Entity(kit.Watched)
		return mate
	}
	return s.Watched()
}

func camera(s *scene) render.Camera {
	view := s.FirstPerson(s.Input.Aim)
	if replay, playing := s.Replay(); playing && s.Self().IsZero() {
		view.Position = replay.Eye
		view.Angles = replay.Input.Aim
	} else if pose, shown := s.Pose(watched(s)); !shown {
		view.Position = vec{Y: -1000, Z: 1000}
		view.Angles = physics.Angles{Pitch: 50, Yaw: 90}
	} else if s.Self().IsZero() {
		view.Position = s.Eye(watched(s))
		view.Angles = pose.Angles
	}
	return view
}
