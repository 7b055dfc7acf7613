package main

import (
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/render"
	"github.com/hindsight/hindsight/render/sound"
)

const (
	earshotUnits = 150 * metre
	// A tracer is drawn this long, unless it has flown further in one frame.
	tracerUnits = 8 * metre
)

var shotSound = sound.Synthesize(sound.Tone{
	Wave:    sound.Noise,
	LowPass: sound.Sweep{From: 6000, To: 400},
	Drive:   2,
	Decay:   140 * time.Millisecond,
})

// effects is what bullets leave behind.
type effects struct{ dust render.Particles }

func updateEffects(s *scene) {
	fx := game.Local[effects](s)
	fx.dust.Advance(s.Elapsed)
	for bullet := range s.Bullets() {
		if bullet.Fired {
			s.Sound.Play(shotSound, sound.Options{Position: bullet.Muzzle, Range: earshotUnits})
		}
		if bullet.HitWall {
			fx.dust.Emit(render.Burst{
				Sprite: render.SpriteSmoke, Count: 2, Position: bullet.To, Velocity: bullet.Normal.Scale(1.2 * metre), Speed: 0.5 * metre,
				Drag: 3, Life: 600 * time.Millisecond, Radius: 0.12 * metre, Growth: 0.4 * metre, Color: dustColor,
			})
		}
	}
}

func drawEffects(s *scene, f *render.Frame) {
	f.Particles(&game.Local[effects](s).dust)
	for bullet := range s.Bullets() {
		// A bullet starts at its shooter's eye. It shows from about the end of the barrel.
		flight := bullet.To.Sub(bullet.Muzzle)
		forward := flight.Normalize()
		barrel := bullet.Muzzle.AddScaled(forward, 0.9*metre).Add(vec{Z: -0.2 * metre})
		if bullet.Fired {
			f.Billboard(render.SpriteStar, barrel, 0.35*metre, bullet.To.X, gold)
		}

		tail := barrel
		if length := max(tracerUnits, bullet.To.Dist(bullet.From)); length < flight.Len() {
			tail = bullet.To.AddScaled(forward, -length)
		}
		f.Beam(tail, bullet.To, 0.05*metre, gold)
	}
}
