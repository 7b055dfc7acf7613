package main

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/examples/carball"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/render"
	"github.com/hindsight/hindsight/render/sound"
)

const (
	tracerTime     = 120 * time.Millisecond
	hitMarkerTime  = 300 * time.Millisecond
	goalBannerTime = 3 * time.Second
	joltTime       = 900 * time.Millisecond

	shotEarshotUnits = 2500
)

var (
	tracerColor = render.RGB(0xffe680)

	shotSound = sound.Synthesize(sound.Tone{Pitch: sound.Sweep{From: 900, To: 150}, Decay: 150 * time.Millisecond, Volume: 0.5})
	goalSound = sound.Synthesize(sound.Tone{
		Wave:    sound.Noise,
		LowPass: sound.Sweep{From: 2200, To: 900},
		Attack:  200 * time.Millisecond,
		Decay:   2 * time.Second,
		Volume:  0.6,
	})
)

// effects keeps events on screen for a while. An event itself lasts only one frame.
type effects struct {
	tracers   []tracer
	particles render.Particles
	// The player's own shot has pushed something until hitUntil, and the player's car has been shot until joltUntil.
	hitUntil, joltUntil time.Duration
	// A goal is news until goalUntil. lastScore is the score of the frame before, and nil in the first.
	goalUntil time.Duration
	lastScore *carball.Score
}

type tracer struct {
	shot  carball.Shot
	until time.Duration
}

func updateEffects(s *scene) {
	fx := game.Local[effects](s)
	fx.tracers = slices.DeleteFunc(fx.tracers, func(t tracer) bool { return s.Time > t.until })
	fx.particles.Advance(s.Elapsed)

	for event := range game.Events[carball.Shot](s) {
		// A predicted event comes a second time, as Withdrawn, if the server disagrees.
		if !event.Withdrawn {
			fx.addShot(s, event.Value)
		}
	}

	score := *game.Single[carball.Score](s)
	if fx.lastScore != nil && score.GoalTick > fx.lastScore.GoalTick {
		fx.goalUntil = s.Time + goalBannerTime
		fx.cheer(s, score.Scorer)
	}
	fx.lastScore = &score
}

func (fx *effects) addShot(s *scene, shot carball.Shot) {
	fx.tracers = append(fx.tracers, tracer{shot: shot, until: s.Time + tracerTime})
	s.Sound.Play(shotSound, sound.Options{Position: shot.From, Range: shotEarshotUnits})
	if shot.Pushed == 0 {
		return
	}

	fx.particles.Emit(render.Burst{
		Sprite:   render.SpriteGlow,
		Count:    20,
		Position: shot.To,
		Speed:    400,
		Gravity:  600,
		Life:     400 * time.Millisecond,
		Radius:   4,
		Color:    tracerColor,
	})
	switch s.ID(ownCar(s)) {
	case shot.Car:
		fx.hitUntil = s.Time + hitMarkerTime
	case shot.Pushed:
		fx.joltUntil = s.Time + joltTime
	}
}

// cheer throws confetti out of the goal that a team has scored in.
func (fx *effects) cheer(s *scene, team uint8) {
	goal := goalAttackedBy(team)
	for _, color := range []render.Color{teamColors[team%2], white} {
		fx.particles.Emit(render.Burst{
			Sprite:   render.SpriteDisc,
			Count:    200,
			Position: goal,
			Velocity: vec{X: -goal.X / 2, Z: 500},
			Scatter:  120,
			Speed:    900,
			Gravity:  300,
			Drag:     1.2,
			Life:     3 * time.Second,
			Radius:   8,
			Color:    color,
		})
	}
	s.Sound.Play(goalSound, sound.Options{})
}

// goalAttackedBy returns the middle of a goal's mouth.
func goalAttackedBy(team uint8) vec {
	return vec{X: carball.Length, Z: carball.GoalHeight / 2}.RotateZ(180 * float64(team))
}

func drawEffects(s *scene, f *render.Frame) {
	fx := game.Local[effects](s)
	f.Particles(&fx.particles)
	for _, t := range fx.tracers {
		f.Beam(tracerStart(s, t.shot), t.shot.To, 4, tracerColor)
	}
}

// tracerStart is where the turret is now. A fast car soon leaves the place that it fired from.
func tracerStart(s *scene, shot carball.Shot) vec {
	for turret := range game.Each[carball.Turret](s) {
		pose, shown := s.Pose(turret)
		if shown && s.ID(carball.CarOf(s.World, turret)) == shot.Car {
			return pose.Origin.AddScaled(shot.To.Sub(pose.Origin).Normalize(), barrelLengthUnits)
		}
	}
	return shot.From
}
