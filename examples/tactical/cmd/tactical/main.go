// Command tactical is the game in a window or a page. In each frame the window calls input, update, camera and draw.
package main

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/examples/tactical"
	"github.com/hindsight/hindsight/game"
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
	faceEnemyOnSpawn(s)
	updateShop(s)
}

func draw(s *scene, f *render.Frame) {
	if replay, playing := killCam(s); playing {
		drawKillCam(s, f, replay)
	} else {
		drawWorld(f, s.World, watched(s), camera(s).Position)
		drawEffects(s, f)
		drawRadar(s, f)
		drawHUD(s, f)
	}
	drawCrosshair(f)
}

// drawKillCam shows the killer's last seconds. A replay is a world like any other, so the same code draws it.
func drawKillCam(s *scene, f *render.Frame, replay game.Replay[tactical.Input]) {
	drawWorld(f, replay.World, replay.Self, replay.Eye)
	if replay.Ray.Length > 0 {
		f.Beam(replay.Eye.Add(muzzleOffset), replay.Ray.End(), 1.5, killShotColor)
	}

	killer, _ := game.Seen[components.Controlled](replay, replay.Self)
	drawKillCamBanner(f, s.PlayerName(killer.Player))
}
