// Package view is the arena's look, sound and controls, for package window. It uses the engine's public API only,
// and changes nothing in the simulation. Every model but the figure is made of primitives, and every sound of a few tones.
package view

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/game/window"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
	"github.com/hindsight/hindsight/render"
)

type (
	scene = window.Scene[arena.Input]
	vec   = physics.Vec3
)

// New returns the view, for window.Main.
func New() window.View[arena.Input] {
	free := &freeCamera{} // outlasts a stage, so that the camera stays put through a seek
	return window.View[arena.Input]{
		Title:        "Hindsight Arena",
		Bots:         5,
		Actions:      actions(),
		Commands:     commands(),
		Preferences:  preferences,
		MainSettings: []string{"mode", "bot-skill"},
		Input:        func(s *scene) arena.Input { return stageOf(s, free).input() },
		Update:       func(s *scene) { stageOf(s, free).update() },
		Camera:       func(s *scene) render.Camera { return stageOf(s, free).aimCamera() },
		Draw:         func(s *scene, f *render.Frame) { stageOf(s, free).draw(f) },
	}
}

// stage is all that the view remembers between frames.
type stage struct {
	*scene
	level  *maps.Map
	camera render.Camera
	// subject is the body whose eyes the camera is, or zero.
	subject    game.Entity
	freeCamera *freeCamera
	// wanted is the weapon that the player has asked for, until the arsenal shows it.
	wanted arena.Weapon

	actors    map[components.ID]*actor
	missiles  map[game.Entity]*missile
	effects   []effect
	marks     []mark
	debris    []fragment
	particles render.Particles
	voices    [16]keyedVoice // a ring of the latest sounds that could be withdrawn
	played    int
	random    physics.Rand

	hand     hand
	feedback feedback
	feed     []killLine
	chat     []chatLine
	over     bool
}

// stageOf returns a client's stage. A new map starts it afresh, but for the chat.
func stageOf(s *scene, free *freeCamera) *stage {
	v := game.Local[stage](s)
	if v.scene == nil || v.level != s.Map() {
		*v = stage{
			scene:      s,
			freeCamera: free,
			level:      s.Map(),
			actors:     map[components.ID]*actor{},
			missiles:   map[game.Entity]*missile{},
			chat:       v.chat,
		}
	}
	return v
}

func (v *stage) update() {
	if yaw, turn := arena.Turn(v.Client); turn {
		v.Look = physics.Angles{Yaw: yaw}
	}

	v.moveFreeCamera()
	v.aimCamera()
	v.ageEffects()
	v.updateActors()
	v.updateMissiles()
	v.updateHand()
	v.takeEvents()
}

func (v *stage) draw(f *render.Frame) {
	v.drawItems(f)
	v.drawCrates(f)
	v.drawActors(f)
	v.drawMissiles(f)
	v.drawEffects(f)
	v.drawHand(f)
	v.drawHUD(screenOf(f))
}

// moment is a time on the scene's clock. The zero moment is long ago.
type moment struct {
	at  time.Duration
	set bool
}

func (v *stage) now() moment { return moment{v.Time, true} }

// left returns the share of a span that is left: it falls from 1 at a moment to 0 a span later.
func (v *stage) left(since moment, span time.Duration) float64 {
	if !since.set {
		return 0
	}
	return max(1-float64(v.Time-since.at)/float64(span), 0)
}

// ease moves a value towards a goal, most of the way in 1/rate seconds, whatever the frame rate.
func (v *stage) ease(value *float64, goal, rate float64) {
	step := rate * v.Elapsed.Seconds()
	*value += (goal - *value) * step / (1 + step)
}
