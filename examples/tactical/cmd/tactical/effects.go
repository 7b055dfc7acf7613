package main

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/examples/tactical"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/render"
	"github.com/hindsight/hindsight/render/sound"
)

const (
	tracerTime  = 90 * time.Millisecond
	blastTime   = 400 * time.Millisecond
	messageTime = 5 * time.Second

	shotEarshotUnits  = 3000
	blastEarshotUnits = 4000

	// A fireball grows by fireballGrowthUnits as it fades, and ends with a radius of fireballUnits.
	fireballUnits       = 220
	fireballGrowthUnits = 140
)

var (
	shotSound = sound.Synthesize(sound.Tone{
		Wave:    sound.Noise,
		LowPass: sound.Sweep{From: 6000, To: 400},
		Drive:   2,
		Decay:   120 * time.Millisecond,
	})
	blastSound = sound.Synthesize(sound.Tone{
		Wave:    sound.Noise,
		LowPass: sound.Sweep{From: 2500, To: 90},
		Drive:   3,
		Decay:   time.Second,
	})
)

// effects keeps events on screen for a while. An event itself lasts only one frame.
type effects struct {
	tracers   []timed[tactical.Fired]
	blasts    []timed[tactical.Blast]
	messages  []timed[message]
	particles render.Particles
}

// message is a line of the feed.
type message struct {
	text  string
	color render.Color
}

type timed[T any] struct {
	value T
	until time.Duration
}

func dropExpired[T any](list []timed[T], now time.Duration) []timed[T] {
	return slices.DeleteFunc(list, func(t timed[T]) bool { return now > t.until })
}

func updateEffects(s *scene) {
	fx := game.Local[effects](s)
	fx.tracers = dropExpired(fx.tracers, s.Time)
	fx.blasts = dropExpired(fx.blasts, s.Time)
	fx.messages = dropExpired(fx.messages, s.Time)

	fx.particles.Advance(s.Elapsed)

	fx.addShots(s)
	fx.addBlasts(s)
	fx.addKills(s)
	fx.addPurchases(s)
}

func (fx *effects) addShots(s *scene) {
	for event := range game.Events[tactical.Fired](s) {
		// A predicted event comes a second time, as Withdrawn, if the server disagrees.
		if event.Withdrawn {
			continue
		}
		fx.tracers = append(fx.tracers, timed[tactical.Fired]{value: event.Value, until: s.Time + tracerTime})
		fx.particles.Emit(render.Burst{
			Sprite:   render.SpriteGlow,
			Count:    6,
			Position: event.Value.To,
			Speed:    160,
			Gravity:  500,
			Life:     300 * time.Millisecond,
			Radius:   1.5,
			Color:    tracerColor,
		})
		s.Sound.Play(shotSound, sound.Options{Position: event.Value.From, Range: shotEarshotUnits})
	}
}

func (fx *effects) addBlasts(s *scene) {
	for event := range game.Events[tactical.Blast](s) {
		fx.blasts = append(fx.blasts, timed[tactical.Blast]{value: event.Value, until: s.Time + blastTime})
		s.Sound.Play(blastSound, sound.Options{Position: event.Value.At, Range: blastEarshotUnits})
	}
}

func (fx *effects) addKills(s *scene) {
	for event := range game.Events[tactical.Killed](s) {
		kill := event.Value
		killer, _ := s.Entity(kill.Killer)
		_, color := teamLook(tactical.Team(s, killer))
		fx.addMessage(s, s.PlayerName(kill.Killer)+"  ["+means(kill)+"]  "+s.PlayerName(kill.Victim), color)
	}
}

func (fx *effects) addPurchases(s *scene) {
	for event := range game.Events[tactical.Bought](s) {
		// Of team-mates' purchases only rifles are listed, or they would fill the feed.
		notable := event.Value.Player == s.Player().ID || event.Value.Item == tactical.Rifle
		if notable && !event.Withdrawn {
			fx.addMessage(s, s.PlayerName(event.Value.Player)+" bought: "+tactical.Shop[event.Value.Item].Name, white)
		}
	}
	for event := range game.Events[tactical.Refused](s) {
		if !event.Withdrawn {
			fx.addMessage(s, event.Value.Why.String(), dangerColor)
		}
	}
}

func (fx *effects) addMessage(s *scene, text string, color render.Color) {
	fx.messages = append(fx.messages, timed[message]{value: message{text: text, color: color}, until: s.Time + messageTime})
}

func drawEffects(s *scene, f *render.Frame) {
	fx := game.Local[effects](s)
	f.Particles(&fx.particles)
	for _, tracer := range fx.tracers {
		shot := tracer.value
		f.Beam(muzzleOf(shot.From, shot.To), shot.To, 0.8, tracerColor)
		f.Billboard(render.SpriteStar, shot.To, 6, 0, tracerColor)
	}

	for _, blast := range fx.blasts {
		lifeLeft := float64(blast.until-s.Time) / float64(blastTime) // from 1 down to 0
		radius := fireballUnits - fireballGrowthUnits*lifeLeft
		f.Billboard(render.SpriteGlow, blast.value.At, radius, 0, fireballColor.Fade(lifeLeft))
	}
}
