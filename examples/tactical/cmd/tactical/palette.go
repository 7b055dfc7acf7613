package main

import (
	"github.com/hindsight/hindsight/examples/tactical"
	"github.com/hindsight/hindsight/render"
)

var (
	white = render.RGB(0xffffff)

	stoneColor = render.RGB(0xc9bda5)
	sandColor  = render.RGB(0x8d8270)
	woodColor  = render.RGB(0x94602f)
	doorColor  = render.RGB(0x6e3f1c)

	gunColor      = render.RGB(0x394048)
	grenadeColor  = render.RGB(0x2f4a22)
	smokeColor    = render.RGB(0xaab0b5)
	tracerColor   = render.RGB(0xffd890)
	fireballColor = render.RGB(0xff9030)
	killShotColor = render.RGB(0xff3030)

	crosshairColor  = render.RGB(0x60ff90)
	killCamColor    = render.RGB(0x500808).Fade(0.85)
	radarFloorColor = render.RGB(0x101418).Fade(0.7)
	radarWallColor  = white.Fade(0.6)
)

// teamLook returns a team's name and colour.
func teamLook(team uint16) (name string, color render.Color) {
	switch team {
	case tactical.Blue:
		return "Blue", render.RGB(0x3d9bff)
	case tactical.Orange:
		return "Orange", render.RGB(0xff8a2b)
	default:
		return "No one", white
	}
}
