// Command tactical is the game in a window or a page. In each frame the window calls input, update, camera and draw.
package main

import (
	"github.com/hindsight/hindsight/examples/internal/layout"
	"github.com/hindsight/hindsight/examples/tactical"
	"github.com/hindsight/hindsight/game/window"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

type (
	scene = window.Scene[tactical.Input]
	vec   = physics.Vec3
)

func main() {
	window.Main(tactical.New(), window.View[tactical.Input]{
		Title:   "Tactical",
		Bots:    9,
		Actions: actions,
		Input:   input,
		Update:  update,
		Camera:  camera,
		Draw:    draw,
	})
}

func update(s *scene) {
	updateEffects(s)
	updateFeedback(s)
	faceEnemyOnSpawn(s)
	updateShop(s)
}

func draw(s *scene, f *render.Frame) {
	if replay, playing := killCam(s); playing {
		drawKillCam(s, f, replay)
		return
	}
	drawWorld(f, s.World, watched(s), camera(s).Position)
	drawEffects(s, f)
	drawHeldGun(s, f)

	hud := layout.On(f)
	drawFeedback(s, hud)
	drawRadar(s, hud)
	drawHUD(s, hud)
}
