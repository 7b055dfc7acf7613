package main

import "github.com/hindsight/hindsight/render"

var (
	white      = render.RGB(0xffffff)
	shade      = render.RGB(0x101820).Fade(0.6)
	gold       = render.RGB(0xffd25a)
	red        = render.RGB(0xff4a3c)
	green      = render.RGB(0x6fe08a)
	mateColor  = render.RGB(0x3fa9ff)
	enemyColor = render.RGB(0xf0622d)
	guardColor = render.RGB(0x77787c)
	stormColor = render.RGB(0x9a5cff)
	woodColor  = render.RGB(0xb98d55)
	dustColor  = render.RGB(0xcbbd9f)
)
