// Package pattern draws the renderer's own textures from formulas.
package pattern

import "math"

// hash gives each point of a grid a value from 0 to 1.
func hash(x, y, seed int) float64 {
	h := uint32(x)*0x9e3779b1 ^ uint32(y)*0x85ebca77 ^ uint32(seed+1)*0xc2b2ae3d
	h = (h ^ h>>15) * 0x2c1b3c6d
	h = (h ^ h>>12) * 0x297a2d39
	return float64(h^h>>15) / (1 << 32)
}

// noise is smooth, from 0 to 1, and has so many cells in each repeat of u and v.
// The counts are powers of two.
func noise(u, v float64, across, down, seed int) float64 {
	x, y := u*float64(across), v*float64(down)
	i, j := int(math.Floor(x)), int(math.Floor(y))
	s, t := step(0, 1, x-float64(i)), step(0, 1, y-float64(j))
	i0 := i & (across - 1)
	i1 := (i + 1) & (across - 1)
	j0 := j & (down - 1)
	j1 := (j + 1) & (down - 1)
	return mix(mix(hash(i0, j0, seed), hash(i1, j0, seed), s), mix(hash(i0, j1, seed), hash(i1, j1, seed), s), t)
}

// cloud sums four octaves of noise.
func cloud(u, v float64, cells, seed int) float64 {
	sum := 0.0
	for octave := range 4 {
		sum += noise(u, v, cells<<octave, cells<<octave, seed+octave) * float64(int(8)>>octave)
	}
	return sum / 15
}

// step goes smoothly from 0 at from to 1 at to.
func step(from, to, x float64) float64 {
	t := clamp((x - from) / (to - from))
	return t * t * (3 - 2*t)
}

func mix(a, b, t float64) float64 { return a + (b-a)*t }
func clamp(x float64) float64     { return max(0, min(x, 1)) }
func toByte(x float64) byte       { return byte(clamp(x)*255 + 0.5) }

// paint returns the RGBA bytes of a function of u and v from 0 to 1.
func paint(side int, at func(u, v float64) (r, g, b, a float64)) []byte {
	pixels := make([]byte, 0, 4*side*side)
	for y := range side {
		for x := range side {
			r, g, b, a := at((float64(x)+0.5)/float64(side), (float64(y)+0.5)/float64(side))
			pixels = append(pixels, toByte(r), toByte(g), toByte(b), toByte(a))
		}
	}
	return pixels
}

// Clouds returns a repeating square of noise.
func Clouds(side int) []byte {
	return paint(side, func(u, v float64) (r, g, b, a float64) {
		c := 0.88*cloud(u, v, 4, 1) + 0.12*cloud(u, v, 32, 9)
		return c, c, c, 1
	})
}
