// Command carball is the game in a window. Drive with WASD or the arrows, and aim with the mouse.
//
// In each frame the window calls input, update, camera and draw.
package main

import (
	"github.com/hindsight/hindsight/examples/carball"
	"github.com/hindsight/hindsight/examples/internal/layout"
	"github.com/hindsight/hindsight/game/window"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

type (
	scene = window.Scene[carball.Input]
	vec   = physics.Vec3
)

func main() {
	window.Main(carball.New(), window.View[carball.Input]{
		Title: "Carball",
		Bots:  5,
		Actions: window.MoveActions(
			window.Action{Name: "jump", Label: "Jump", Keys: []render.Key{render.KeySpace}},
			window.Action{Name: "fire", Label: "Fire the turret", Keys: []render.Key{render.MouseLeft}},
			window.Action{Name: "swap", Label: "Change seats", Keys: []render.Key{render.KeyE}},
		),
		Input:  input,
		Update: update,
		Camera: camera,
		Draw:   draw,
	})
}

func input(s *scene) carball.Input {
	return carball.Input{
		Move: s.Move(),
		Aim:  s.Look,
		Jump: s.Down("jump"),
		Fire: netsync.Hold(s.Down("fire")),
		Swap: netsync.Hold(s.Down("swap")),
	}
}

func update(s *scene) {
	turnViewWithCar(s)
	updateEffects(s)
	updateBriefing(s)
}

func draw(s *scene, f *render.Frame) {
	f.Sky(render.Daylight())
	drawPitch(f)
	drawStadium(f)
	drawProps(s, f)
	drawTurrets(s, f)
	drawEffects(s, f)
	drawHUD(s, layout.On(f))
}
