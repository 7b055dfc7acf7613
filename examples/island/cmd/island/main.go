// Command island is the game in a window or a page. In each frame the window calls input, update, camera and draw.
package main

import (
	"github.com/hindsight/hindsight/examples/island"
	"github.com/hindsight/hindsight/game/window"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

type (
	scene = window.Scene[island.Input]
	vec   = physics.Vec3
)

const metre = island.Metre

func main() {
	window.Main(island.New(), window.View[island.Input]{
		Title:   "Island",
		Bots:    99,
		Actions: actions,
		Input:   input,
		Update:  update,
		Camera:  camera,
		Draw:    draw,
	})
}

func update(s *scene) {
	faceTheVillageOnLanding(s)
	updateZoom(s)
	updateEffects(s)
	updateSigns(s)
}

// draw adds all that moves. The window has already drawn the level.
func draw(s *scene, f *render.Frame) {
	drawWorld(s, f)
	drawEffects(s, f)
	drawSigns(s, f)
	drawMap(s, f)
	drawHUD(s, f)
}
