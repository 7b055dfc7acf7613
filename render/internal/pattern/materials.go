package pattern

import "math"

// MaterialSide is the size in pixels that materials are designed at.
const MaterialSide = 256

type rgb struct{ r, g, b float64 }

func hex(c uint32) rgb {
	return rgb{float64(c>>16) / 255, float64(c>>8&0xff) / 255, float64(c&0xff) / 255}
}
func (c rgb) times(k float64) rgb { return rgb{c.r * k, c.g * k, c.b * k} }
func (c rgb) to(d rgb, t float64) rgb {
	return rgb{mix(c.r, d.r, t), mix(c.g, d.g, t), mix(c.b, d.b, t)}
}

// texel is a point of a material. Height is in pixels and becomes shading.
// Alpha is how much it glows, or for water how much it covers.
type texel struct {
	color         rgb
	height, alpha float64
}

// Material returns the RGBA pixels of a material that repeats on both axes.
// It panics if there is none by that name.
func Material(name string) []byte {
	const n = MaterialSide
	recipe := recipes[name]
	texels := make([]texel, n*n)
	for i := range texels {
		texels[i] = recipe((float64(i%n)+0.5)/n, (float64(i/n)+0.5)/n)
	}
	at := func(x, y int) *texel { return &texels[(y+n)%n*n+(x+n)%n] }
	return paint(n, func(u, v float64) (r, g, b, a float64) {
		x, y := int(u*n), int(v*n)
		slope := 0.5*(at(x+1, y).height-at(x-1, y).height) + at(x, y+1).height - at(x, y-1).height
		c := at(x, y).color.times(1 + max(-0.45, min(0.16*slope, 0.35)))
		return c.r, c.g, c.b, at(x, y).alpha
	})
}

// cell is where a point lies in a grid of panels.
type cell struct {
	x, y  float64 // pixels to the nearest edge on each axis
	edge  float64 // the lesser of them
	shade float64 // from 0 to 1, the same all over a panel
}

// grid has so many panels across and down, and shifts odd rows by a share of one.
func grid(u, v float64, across, down int, stagger float64) cell {
	row, y := math.Modf(v * float64(down))
	column, x := math.Modf(u*float64(across) + stagger*float64(int(row)&1))
	c := cell{
		x: min(x, 1-x) * MaterialSide / float64(across), y: min(y, 1-y) * MaterialSide / float64(down),
		shade: hash(int(column)%across, int(row), across+down),
	}
	c.edge = min(c.x, c.y)
	return c
}

// panel shades a colour with a groove, dirt along it and some variety.
func (c cell) panel(color rgb, variety, groove float64) texel {
	inGroove := mix(0.42, 1, step(groove-1, groove+0.5, c.edge))
	dirt := mix(0.9, 1, step(0, 16, c.edge))
	color = color.times(1 + variety*(c.shade-0.5)).times(inGroove * dirt)
	return texel{color: color, height: 1.6 * step(groove-0.5, groove+2.5, c.edge)}
}

func (c cell) bolt(inset float64) float64 { return step(3.4, 1.4, math.Hypot(c.x-inset, c.y-inset)) }

// wear is a factor near 1 for stains and grain.
func wear(u, v, amount float64, seed int) float64 {
	return 1 + amount*(cloud(u, v, 4, seed)-0.5+0.3*(noise(u, v, 128, 128, seed)-0.5))
}

func lamp(color uint32) func(u, v float64) texel {
	return func(u, v float64) texel {
		return texel{color: hex(color).to(rgb{1, 1, 1}, 0.12+0.16*step(0, 8, grid(u, v, 8, 8, 0).edge)), alpha: 1}
	}
}

var recipes = map[string]func(u, v float64) texel{
	"floor": func(u, v float64) texel {
		c := grid(u, v, 1, 1, 0)
		t := c.panel(hex(0x767b82).times(wear(u, v, 0.26, 1)), 0, 1.5)
		inner := grid(u, v, 2, 2, 0)
		t.color = t.color.times((0.95 + 0.1*inner.shade) * mix(0.78, 1, step(0.3, 1.4, inner.edge)) * (1 - 0.35*c.bolt(12)))
		t.height += 0.6*step(0, 2, inner.edge) - c.bolt(12) + 0.5*cloud(u, v, 32, 3)
		return t
	},
	"tile": func(u, v float64) texel {
		return grid(u, v, 4, 4, 0).panel(hex(0x979ea3).times(wear(u, v, 0.16, 2)), 0.16, 1)
	},
	"wall": func(u, v float64) texel {
		c := grid(u, v, 1, 2, 0.5)
		t := c.panel(hex(0xaaa69e).times(wear(u, v, 0.22, 3)*(0.96+0.08*noise(u, v, 32, 2, 4))), 0.08, 1.2)
		t.color = t.color.times(1 - 0.4*c.bolt(18))
		t.height += 0.7*cloud(u, v, 32, 5) - 1.5*c.bolt(18)
		return t
	},
	"brick": func(u, v float64) texel {
		c := grid(u, v, 4, 8, 0.5)
		face := step(0.8, 2.8, c.edge+1.4*(noise(u, v, 64, 64, 6)-0.5))
		clay := hex(0x7c4a3e).to(hex(0x9c6850), c.shade)
		return texel{color: hex(0x5c534c).to(clay, face).times(wear(u, v, 0.45, 7)), height: 1.3*face + 1.4*cloud(u, v, 32, 8)}
	},
	"metal": func(u, v float64) texel {
		c := grid(u, v, 2, 2, 0)
		t := c.panel(hex(0x66768a).times(wear(u, v, 0.22, 9)*(0.96+0.08*noise(u, v, 4, 128, 10))), 0.12, 1.2)
		t.color = t.color.times(1 + 0.2*c.bolt(10))
		t.height += 2*c.bolt(10) - 0.7*step(20, 23, c.edge)
		return t
	},
	"trim": func(u, v float64) texel {
		c := grid(u, v, 2, 8, 0)
		t := c.panel(hex(0x555c68).times(wear(u, v, 0.25, 11)), 0.05, 0.6)
		stud := step(3.2, 1.4, math.Hypot(c.x-12, c.y-16))
		t.color = t.color.times(1 + 0.4*stud)
		t.height += 1.5 * stud
		return t
	},
	"grate": func(u, v float64) texel {
		frame, slot := grid(u, v, 2, 2, 0), grid(u, v, 8, 16, 0.5)
		t := frame.panel(hex(0x757b82).times(wear(u, v, 0.3, 12)), 0.06, 1)
		hole := step(3, 4.6, slot.edge) * step(7, 9, frame.edge)
		t.color = t.color.to(hex(0x24272c), hole)
		t.height -= hole
		return t
	},
	"stone": func(u, v float64) texel {
		c := grid(u, v, 2, 4, 0.5)
		c.edge += 2.4 * (noise(u, v, 32, 32, 13) - 0.5)
		t := c.panel(hex(0x9a9080).times(wear(u, v, 0.42, 14)), 0.2, 1.2)
		t.height += 4 * cloud(u, v, 16, 15)
		return t
	},
	"hazard": func(u, v float64) texel {
		_, along := math.Modf((u + v) * 4)
		stripe := hex(0x24252a).to(hex(0xe8b020), step(0.235, 0.265, math.Abs(along-0.5)))
		return texel{color: stripe.to(hex(0x6a6a6c), 0.6*step(0.64, 0.74, cloud(u, v, 16, 16))).times(wear(u, v, 0.3, 17))}
	},
	"glow_orange": lamp(0xff8418),
	"glow_cyan":   lamp(0x18d4ff),
	"glow_white":  lamp(0xfff4e0),
	"pad": func(u, v float64) texel {
		r := 2 * math.Hypot(u-0.5, v-0.5)
		t := grid(u, v, 1, 1, 0).panel(hex(0x3a414c).times(wear(u, v, 0.2, 18)), 0, 3)
		rings := step(0.1, 0.5, math.Cos(r*2*math.Pi/0.27)) * step(0.92, 0.9, r)
		t.alpha = max(rings, 0.18*step(0.95, 0.8, r))
		t.color = t.color.to(hex(0x30f0b0).to(hex(0xe0fff4), step(0.6, 0, r)), t.alpha)
		return t
	},
	"portal": func(u, v float64) texel {
		veins := step(0.16, 0, math.Abs(cloud(u, v, 4, 19)-0.5))
		return texel{color: hex(0x2a0c78).to(hex(0x8a48ff), veins).to(hex(0xe8dcff), math.Pow(veins, 14)), alpha: 1}
	},
	"water": func(u, v float64) texel {
		const cover = 0.62
		glint := step(0.07, 0, math.Abs(cloud(u, v, 4, 20)-0.5))
		return texel{color: hex(0x1c6c8c).to(hex(0x78c8dc), 0.4*glint*glint).times(cover), alpha: cover}
	},
	"lava": func(u, v float64) texel {
		heat := step(0.17, 0, math.Abs(cloud(u, v, 4, 21)-0.5))
		crust := hex(0x541006).times(wear(u, v, 0.9, 22))
		return texel{color: crust.to(hex(0xf85408), step(0.1, 0.8, heat)).to(hex(0xffd040), math.Pow(heat, 10)), alpha: 1}
	},
}
