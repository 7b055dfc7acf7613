package view

import (
	"sync"
	"time"

	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/render/sound"
)

// earshotUnits is how far a sound of full volume carries.
const earshotUnits = 2200

type soundBank struct {
	weapons [arena.PlasmaGun + 1]*sound.Clip
	motions [arena.HookCaught + 1]*sound.Clip

	step, saw, change, explosion, fizz, death, warp *sound.Clip
	health, armour, gear                            *sound.Clip
	hit, headshot, frag, hurt, chat, finish         *sound.Clip
}

const ms = time.Millisecond

// glide is a pitch that moves as it dies away.
func glide(wave sound.Wave, from, to float64, decay time.Duration, volume float64) sound.Tone {
	return sound.Tone{
		Wave:    wave,
		Pitch:   sound.Sweep{From: from, To: to},
		LowPass: sound.Sweep{From: 6000},
		Attack:  2 * ms,
		Decay:   decay,
		Volume:  volume,
	}
}

// rush is noise under a filter that moves as it dies away.
func rush(from, to float64, decay time.Duration, volume float64) sound.Tone {
	return sound.Tone{
		Wave:      sound.Noise,
		LowPass:   sound.Sweep{From: from, To: to},
		Resonance: 0.2,
		Drive:     1.5,
		Attack:    ms,
		Decay:     decay,
		Volume:    volume,
	}
}

// chime plays pitches one after another.
func chime(apart, decay time.Duration, pitches ...float64) *sound.Clip {
	var tones []sound.Tone
	for i, pitch := range pitches {
		tone := glide(sound.Triangle, pitch, 0, decay, 0.45)
		tone.Delay = time.Duration(i) * apart
		tones = append(tones, tone)
	}
	return sound.Synthesize(tones...)
}

// hum is a piece of a steady sound, which overlaps the next.
func hum(pitch, brightness float64) *sound.Clip {
	tone := sound.Tone{
		Wave:    sound.Saw,
		Pitch:   sound.Sweep{From: pitch},
		LowPass: sound.Sweep{From: brightness},
		Drive:   3,
		Attack:  15 * ms,
		Hold:    60 * ms,
		Decay:   50 * ms,
		Volume:  0.3,
	}

	crackle := tone
	crackle.Wave = sound.Noise
	crackle.Volume = 0.2
	crackle.HighPass = sound.Sweep{From: 2000}
	return sound.Synthesize(tone, crackle)
}

var sounds = sync.OnceValue(func() *soundBank {
	mix := sound.Synthesize
	return &soundBank{
		weapons: [...]*sound.Clip{
			arena.NoWeapon:        mix(rush(2000, 0, 20*ms, 0.1)),
			arena.Gauntlet:        mix(rush(5000, 600, 180*ms, 0.6), glide(sound.Square, 220, 70, 150*ms, 0.4)),
			arena.MachineGun:      mix(rush(7000, 700, 110*ms, 0.45), glide(sound.Sine, 190, 60, 90*ms, 0.5)),
			arena.Shotgun:         mix(rush(6000, 250, 450*ms, 0.8), glide(sound.Sine, 130, 40, 260*ms, 0.8)),
			arena.GrenadeLauncher: mix(glide(sound.Sine, 320, 80, 170*ms, 0.8), rush(1400, 300, 130*ms, 0.4)),
			arena.RocketLauncher:  mix(rush(700, 3200, 520*ms, 0.55), glide(sound.Sine, 120, 45, 260*ms, 0.7)),
			arena.LightningGun:    hum(100, 6000),
			arena.Railgun: mix(
				glide(sound.Saw, 2400, 110, 650*ms, 0.4),
				rush(9000, 900, 350*ms, 0.4),
				glide(sound.Sine, 110, 40, 400*ms, 0.7),
			),
			arena.PlasmaGun: mix(glide(sound.Square, 980, 240, 110*ms, 0.22), glide(sound.Sine, 480, 140, 110*ms, 0.35)),
		},
		motions: [...]*sound.Clip{
			arena.Jumped:     mix(glide(sound.Triangle, 150, 290, 110*ms, 0.35), rush(900, 2200, 90*ms, 0.15)),
			arena.Landed:     mix(glide(sound.Sine, 120, 55, 110*ms, 0.5), rush(900, 300, 80*ms, 0.3)),
			arena.LandedHard: mix(glide(sound.Sine, 100, 35, 240*ms, 0.9), rush(1500, 200, 180*ms, 0.5)),
			arena.Launched:   mix(glide(sound.Sine, 110, 620, 420*ms, 0.6), rush(400, 3000, 380*ms, 0.25)),
			arena.HookThrown: mix(rush(1200, 6000, 200*ms, 0.35), glide(sound.Saw, 300, 900, 160*ms, 0.12)),
			arena.HookCaught: mix(glide(sound.Square, 1300, 1100, 90*ms, 0.25), rush(5000, 900, 70*ms, 0.4)),
		},
		step:      mix(rush(1100, 300, 55*ms, 0.3), glide(sound.Sine, 130, 70, 50*ms, 0.3)),
		saw:       hum(200, 2500),
		change:    mix(rush(4500, 1500, 45*ms, 0.35), glide(sound.Square, 420, 300, 40*ms, 0.12)),
		explosion: mix(rush(3200, 70, 1000*ms, 0.9), glide(sound.Sine, 95, 28, 650*ms, 0.9)),
		fizz:      mix(rush(6000, 1500, 110*ms, 0.3), glide(sound.Sine, 700, 250, 90*ms, 0.25)),
		death:     mix(glide(sound.Saw, 520, 45, 550*ms, 0.35), rush(5000, 250, 420*ms, 0.6)),
		warp:      mix(glide(sound.Sine, 260, 1500, 420*ms, 0.35), glide(sound.Triangle, 390, 2250, 420*ms, 0.2)),
		health:    chime(55*ms, 200*ms, 660, 880),
		armour:    chime(45*ms, 220*ms, 330, 495, 660),
		gear:      mix(rush(3500, 900, 70*ms, 0.4), glide(sound.Square, 260, 390, 130*ms, 0.2)),
		hit:       chime(0, 80*ms, 1050),
		headshot:  chime(0, 130*ms, 1570, 2100),
		frag:      chime(70*ms, 300*ms, 784, 1047, 1568),
		hurt:      mix(glide(sound.Square, 150, 75, 140*ms, 0.3), rush(1200, 300, 110*ms, 0.4)),
		chat:      chime(60*ms, 90*ms, 1200, 1500),
		finish:    chime(160*ms, 800*ms, 392, 523, 659, 784),
	}
})

// keyedVoice is a sound with the key of the event that started it, so that it can be stopped if that is withdrawn.
type keyedVoice struct {
	key   uint64
	voice sound.Voice
}

func (v *stage) start(clip *sound.Clip, options sound.Options, key uint64) {
	voice := v.Sound.Play(clip, options)
	if key != 0 {
		v.voices[v.played%len(v.voices)] = keyedVoice{key, voice}
		v.played++
	}
}

// play sounds in the listener's head. key is that of an event that could be withdrawn, or zero.
func (v *stage) play(clip *sound.Clip, volume float64, key uint64) {
	v.start(clip, sound.Options{Volume: volume}, key)
}

func (v *stage) playAt(at vec, clip *sound.Clip, volume float64, key uint64) {
	pitch := v.random.Range(0.95, 1.05) // so that repeats do not sound mechanical
	v.start(clip, sound.Options{Position: at, Range: earshotUnits * volume, Volume: volume, Pitch: pitch}, key)
}

func (v *stage) playFrom(a *actor, clip *sound.Clip, volume float64, key uint64) {
	if a.entity == v.subject {
		v.play(clip, 0.7*volume, key)
	} else {
		v.playAt(a.pose.Origin, clip, volume, key)
	}
}
