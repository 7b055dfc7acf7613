package view

import (
	"cmp"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/render"
)

var (
	white  = render.RGB(0xf4f7fb)
	grey   = render.RGB(0xa4afbf)
	night  = render.RGB(0x0b0f17)
	amber  = render.RGB(0xffb030)
	flame  = render.RGB(0xff7a26)
	blood  = render.RGB(0xff3b30)
	mint   = render.RGB(0x4be38a)
	azure  = render.RGB(0x4fc3ff)
	violet = render.RGB(0xb98cff)

	gunmetal = render.Style{Color: render.RGB(0x3a414d), Gloss: 0.6, Bevel: 0.5}
	steel    = render.Style{Color: render.RGB(0x9aa5b3), Gloss: 0.8, Bevel: 0.3}
	rubber   = render.Style{Color: render.RGB(0x1b1e25), Gloss: 0.2, Bevel: 0.4}

	teamColors = [...]render.Color{arena.NoTeam: grey, arena.Red: render.RGB(0xff4a3d), arena.Blue: render.RGB(0x3d8bff)}
	// Their number is prime, so that ids at any regular spacing use them all.
	soloColors = [...]render.Color{
		render.RGB(0xff5a36), render.RGB(0x2fd07a), render.RGB(0xffc928), render.RGB(0x35b6ff),
		render.RGB(0xff5fb0), render.RGB(0xa7e22e), render.RGB(0xa877ff), render.RGB(0x2fe0d0),
		render.RGB(0xff9420), render.RGB(0x5c78ff), render.RGB(0xf0304e),
	}
)

func paint(c render.Color) render.Style {
	return render.Style{Color: c, Gloss: 0.5, Glow: 0.15, Bevel: 0.5}
}

func neon(c render.Color) render.Style { return render.Style{Color: c, Glow: 1} }

// look is how a weapon shows itself.
type look struct {
	// action is the name of the key action that selects it, and tag its label on the HUD.
	action, tag string
	color       render.Color
	// muzzle is how far ahead of the grip shots leave, and kick how far one pushes the weapon back.
	muzzle, kick float64
	// settle is how long the recoil lasts.
	settle time.Duration
}

var looks = [...]look{
	arena.NoWeapon:        {color: grey, settle: time.Second},
	arena.Gauntlet:        {"gauntlet", "GA", render.RGB(0x8fe3ff), 14, -5, 250 * time.Millisecond},
	arena.MachineGun:      {"machine-gun", "MG", render.RGB(0xffd84a), 21, 1, 100 * time.Millisecond},
	arena.Shotgun:         {"shotgun", "SG", render.RGB(0xff9a3c), 21, 5, 450 * time.Millisecond},
	arena.GrenadeLauncher: {"grenade-launcher", "GL", render.RGB(0x6fd84a), 17, 3.5, 400 * time.Millisecond},
	arena.RocketLauncher:  {"rocket-launcher", "RL", render.RGB(0xff4a3d), 20, 4.5, 450 * time.Millisecond},
	arena.LightningGun:    {"lightning-gun", "LG", render.RGB(0xa8c8ff), 20, 0, time.Second},
	arena.Railgun:         {"railgun", "RG", render.RGB(0x35f0c0), 25, 5, 600 * time.Millisecond},
	arena.PlasmaGun:       {"plasma-gun", "PG", render.RGB(0xc070ff), 18, 0.9, 100 * time.Millisecond},
}

// colorOf returns a player's colour: the team's, or else one of the player's own.
func (v *stage) colorOf(player components.ID) render.Color {
	e, _ := v.Entity(player)
	if team := arena.TeamOf(v, e); team != arena.NoTeam {
		return v.teamColor(team)
	}
	if v.colorBlind() {
		me, _ := v.Controller(v.Watched())
		return sideColor(player == me.ID)
	}
	return soloColors[player%components.ID(len(soloColors))]
}

func (v *stage) colorBlind() bool { return v.Preference("colours") == "colour-blind" }

func (v *stage) teamColor(team arena.Team) render.Color {
	if v.colorBlind() {
		return sideColor(team == cmp.Or(arena.TeamOf(v, v.Watched()), arena.Blue))
	}
	return teamColors[team]
}

// sideColor tells friend from enemy by lightness as well as by hue.
func sideColor(friend bool) render.Color {
	if friend {
		return render.RGB(0x1f6fe0)
	}
	return render.RGB(0xffe838)
}
