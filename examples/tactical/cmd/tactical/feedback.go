package main

import (
	"time"

	"github.com/hindsight/hindsight/examples/internal/layout"
	"github.com/hindsight/hindsight/examples/tactical"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/render"
	"github.com/hindsight/hindsight/render/sound"
)

const (
	hitMarkerTime = 400 * time.Millisecond
	woundTime     = 1200 * time.Millisecond
	killNoteTime  = 2500 * time.Millisecond
)

var (
	hitSound   = sound.Synthesize(sound.Tone{Pitch: sound.Sweep{From: 1500, To: 1300}, Decay: 70 * time.Millisecond, Volume: 0.4})
	woundSound = sound.Synthesize(sound.Tone{Pitch: sound.Sweep{From: 160, To: 60}, Decay: 200 * time.Millisecond, Drive: 2})
)

// feedback is what has lately happened to the player, and what the player has done to others.
type feedback struct {
	hit    timed[tactical.Struck]
	kill   timed[tactical.Killed]
	wounds []timed[tactical.Wounded]
	// death is zero unless the player has died in this round.
	death tactical.Killed
	round int32
}

// updateFeedback shows only what the server has decided, so a hit marker never lies.
func updateFeedback(s *scene) {
	fb := game.Local[feedback](s)
	if number := game.Single[tactical.Round](s).Number; number != fb.round {
		*fb = feedback{round: number}
	}
	fb.wounds = dropExpired(fb.wounds, s.Time)

	for event := range game.Events[tactical.Struck](s) {
		fb.hit = timed[tactical.Struck]{value: event.Value, until: s.Time + hitMarkerTime}
		s.Sound.Play(hitSound, sound.Options{})
	}
	for event := range game.Events[tactical.Wounded](s) {
		fb.wounds = append(fb.wounds, timed[tactical.Wounded]{value: event.Value, until: s.Time + woundTime})
		s.Sound.Play(woundSound, sound.Options{})
	}
	for event := range game.Events[tactical.Killed](s) {
		switch s.Player().ID {
		case event.Value.Victim:
			fb.death = event.Value
		case event.Value.Killer:
			fb.kill = timed[tactical.Killed]{value: event.Value, until: s.Time + killNoteTime}
		}
	}
}

func drawFeedback(s *scene, hud layout.Screen) {
	fb := game.Local[feedback](s)
	for _, wound := range fb.wounds {
		if isDead(s) {
			break // the camera is now someone else's
		}
		clockwiseDegrees := s.Input.Aim.Yaw - wound.value.FromYaw
		drawWound(hud, clockwiseDegrees, float64(wound.until-s.Time)/float64(woundTime))
	}
	if s.Time < fb.hit.until {
		hud.Cross(hud.Middle(), 45, 9, 20, hitColor(fb.hit.value))
	}
	if s.Time < fb.kill.until {
		text := "You killed " + s.PlayerName(fb.kill.value.Victim)
		hud.Write(text, hud.Width/2, hud.Height*0.7, 22, render.AlignCenter, headshotColor)
	}
}

func hitColor(hit tactical.Struck) render.Color {
	switch {
	case hit.Fatal:
		return dangerColor
	case hit.Headshot:
		return headshotColor
	default:
		return white
	}
}

// drawWound reddens the top and bottom of the screen, and puts an arc on the side that the damage came from.
func drawWound(hud layout.Screen, clockwiseDegrees, strength float64) {
	const radius, thickness, sweepDegrees = 110, 9, 50
	f := hud.Frame
	edge := hud.Height / 5
	red := dangerColor.Fade(0.35 * strength)
	f.Gradient(hud.Area(0, 0, hud.Width, edge), red, red.Fade(0))
	f.Gradient(hud.Area(0, hud.Height-edge, hud.Width, edge), red.Fade(0), red)

	start := clockwiseDegrees - sweepDegrees/2
	f.Arc(hud.Scaled(hud.Middle()), radius*hud.Scale, thickness*hud.Scale, start, sweepDegrees, dangerColor.Fade(strength))
}
