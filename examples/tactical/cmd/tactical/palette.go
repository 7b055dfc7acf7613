package main

import (
	"github.com/hindsight/hindsight/examples/tactical"
	"github.com/hindsight/hindsight/render"
)

var (
	white = render.RGB(0xffffff)

	stoneColor  = render.RGB(0xdcc7a0)
	trimColor   = render.RGB(0xa98f6b)
	sandColor   = render.RGB(0xa8977a)
	pavingColor = render.RGB(0xb5a588)
	woodColor   = render.RGB(0xa9733c)
	doorColor   = render.RGB(0x6e3f1c)
	roofColor   = render.RGB(0xb2573a)
	windowColor = render.RGB(0x35424f)
	houseColors = [...]render.Color{render.RGB(0xf0e4cc), render.RGB(0xe0b184), render.RGB(0xd9cdb8)}

	gunColor      = render.RGB(0x394048)
	steelColor    = render.RGB(0x8c96a3)
	gloveColor    = render.RGB(0x4a4238)
	grenadeColor  = render.RGB(0x2f4a22)
	smokeColor    = render.RGB(0xaab0b5)
	tracerColor   = render.RGB(0xffd890)
	fireballColor = render.RGB(0xff9030)
	killShotColor = render.RGB(0xff3030)

	crosshairColor  = render.RGB(0x60ff90)
	dangerColor     = render.RGB(0xff4a40)
	headshotColor   = render.RGB(0xffc040)
	moneyColor      = render.RGB(0x8fe89a)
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
