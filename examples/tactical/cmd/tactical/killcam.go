package main

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/examples/internal/layout"
	"github.com/hindsight/hindsight/examples/tactical"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/render"
)

// drawKillCam shows the killer's last seconds. A replay is a world like any other, so the same code draws it.
func drawKillCam(s *scene, f *render.Frame, replay game.Replay[tactical.Input]) {
	drawWorld(f, replay.World, replay.Self, replay.Eye)
	if replay.Ray.Length > 0 {
		f.Beam(muzzleOf(replay.Eye, replay.Ray.End()), replay.Ray.End(), 1.5, killShotColor)
	}
	// A replay does not hold the killer's kit, so the gun is known only from the kill.
	if weapon := game.Local[feedback](s).death.Weapon; weapon == tactical.ByPistol || weapon == tactical.ByRifle {
		drawGun(f, weapon, tactical.Team(replay, replay.Self), replay.Ray.Length > 0)
	}

	const barHeight = 72
	hud := layout.On(f)
	middle := hud.Width / 2
	hud.Box(0, 0, hud.Width, barHeight, killCamColor)
	hud.Write("YOU DIED", middle, 6, 30, render.AlignCenter, white)
	hud.Write(causeOfDeath(s), middle, 44, 17, render.AlignCenter, white)

	killer, _ := game.Seen[components.Controlled](replay, replay.Self)
	footer := hud.Height - barHeight
	hud.Box(0, footer, hud.Width, barHeight, killCamColor)
	hud.Write("KILL-CAM: what "+s.PlayerName(killer.Player)+" saw", middle, footer+22, 22, render.AlignCenter, white)
	drawCrosshair(hud)

	if round := game.Single[tactical.Round](s); round.Decided() {
		hud.Announce(resultBanner(s, round))
	}
}
