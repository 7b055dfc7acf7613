package assets

import (
	"image"
	"math"
	"strings"
)

type rgba [4]float32

func (c rgba) brightness() float32 { return c[0] + c[1] + c[2] }

// factor is a blend factor: base plus sign times a channel of one side.
type factor struct {
	base, sign    float32
	target, alpha bool
}

func parseFactor(name string) factor {
	switch name {
	case "zero":
		return factor{}
	case "one", "":
		return factor{base: 1}
	}
	f := factor{sign: 1, target: strings.Contains(name, "dst"), alpha: strings.Contains(name, "alpha")}
	if strings.HasPrefix(name, "one_minus") {
		f.base = 1
		f.sign = -1
	}
	return f
}

func (f *factor) of(source, target *rgba, channel int) float32 {
	if f.target {
		source = target
	}
	if f.alpha {
		channel = 3
	}
	return f.base + f.sign*source[channel]
}

// layer is a stage with its picture, which is nil for plain white.
type layer struct {
	stage
	picture *image.NRGBA
	factors [2]factor
	lit     bool
}

func newLayer(g stage) layer {
	return layer{
		stage:   g,
		factors: [2]factor{parseFactor(g.source), parseFactor(g.target)},
		lit:     g.vertexLit || g.image == "$lightmap",
	}
}

func (y *layer) sample(u, v float32) rgba {
	c := rgba(y.tint)
	if y.picture != nil {
		// Whole repeats only, or the result would not tile.
		wrap := func(t, scale float32, size int) int {
			return int(t*max(1, float32(math.Round(math.Abs(float64(scale)))))*float32(size)) % size
		}
		at := y.picture.PixOffset(wrap(u, y.scale[0], y.picture.Rect.Dx()), wrap(v, y.scale[1], y.picture.Rect.Dy()))
		for i := range c {
			c[i] *= float32(y.picture.Pix[at+i]) / 255
		}
	}
	return c
}

func (y *layer) passes(alpha float32) bool {
	switch y.alphaTest {
	case "":
		return true
	case "gt0":
		return alpha > 0
	case "lt128":
		return alpha < 0.5
	}
	return alpha >= 0.5
}

// run blends the samples of a stack over a grey, under some light.
func run(stack []layer, samples []rgba, grey, light, ceiling float32) rgba {
	target := rgba{grey, grey, grey, 1}
	for i := range stack {
		y := &stack[i]
		source := samples[i]
		if !y.passes(source[3]) && (i > 0 || y.target != "zero") {
			continue // a hole in the first stage keeps its colour, so edges filter cleanly
		}
		if y.lit {
			source = rgba{source[0] * light, source[1] * light, source[2] * light, source[3]}
		}
		var out rgba
		for c := range out {
			blended := source[c]*y.factors[0].of(&source, &target, c) + target[c]*y.factors[1].of(&source, &target, c)
			out[c] = max(0, min(blended, ceiling))
		}
		target = out
	}
	return target
}

// composite flattens a stack by experiment. What is left with the light off is
// its glow, and what a grey background adds is its transparency.
func composite(stack []layer, size image.Point, blend Blend) *image.NRGBA {
	out := image.NewNRGBA(image.Rectangle{Max: size})
	samples := make([]rgba, len(stack))
	for i := range size.X * size.Y {
		u, v := (float32(i%size.X)+0.5)/float32(size.X), (float32(i/size.X)+0.5)/float32(size.Y)
		for j := range stack {
			samples[j] = stack[j].sample(u, v)
		}
		c := run(stack, samples, 0, 1, 1)
		switch blend {
		case Cutout:
			c[3] = 0
			if stack[0].passes(samples[0][3]) {
				c[3] = 1
			}
		case Translucent:
			const grey, headroom = 0.25, 4 // clipping would pass for opacity
			overGrey := run(stack, samples, grey, 1, headroom).brightness()
			overBlack := run(stack, samples, 0, 1, headroom).brightness()
			c[3] = 1 - (overGrey-overBlack)/(3*grey)
		default:
			const leastBrightness = 1e-3
			c[3] = run(stack, samples, 0, 0, 1).brightness() / max(c.brightness(), leastBrightness)
		}
		for j, value := range c {
			out.Pix[4*i+j] = byte(max(0, min(value, 1))*255 + 0.5)
		}
	}
	return out
}
