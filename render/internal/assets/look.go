package assets

import (
	"cmp"
	"image"
	"image/draw"
	"slices"
)

// Blend is how a look meets what is behind it, and so what its alpha means.
type Blend uint8

// The blends, in the order that they are drawn.
const (
	Opaque      Blend = iota // alpha is how much it glows
	Cutout                   // alpha below a half is a hole
	Sky                      // no picture is drawn
	Translucent              // premultiplied
	Hidden
)

// Look is how to draw a texture name.
type Look struct {
	Blend           Blend
	Picture         *image.NRGBA // at most MaxLookSide a side
	Size            image.Point  // of the main image as it was stored
	TwoSided, Unlit bool
	Scroll          [2]float32 // repeats a second
	Turbulent       bool
	// Zenith and Horizon are the mean colours of a sky, if Picture is set.
	Zenith, Horizon [3]float32
	// Box is set if a sky's Picture is six faces, three to a row: +x, -x, +y, -y, up and down.
	Box bool
}

// MaxLookSide is the size that larger pictures are shrunk to.
const MaxLookSide = 512

// Look returns the look of a map's texture name, if the files hold one.
func (l *Library) Look(texture string) (Look, bool) {
	names := []string{"textures/" + texture, texture}
	for _, name := range names {
		if s, ok := l.shaders[name]; ok {
			if look, ok := l.flatten(s); ok {
				return look, true
			}
		}
	}

	for _, name := range names {
		if picture := l.image(name); picture != nil {
			look := Look{Size: picture.Rect.Size(), Picture: shrink(picture)}
			for i := 3; i < len(look.Picture.Pix); i += 4 {
				look.Picture.Pix[i] = 0
			}
			return look, true
		}
	}
	return Look{}, false
}

func shrink(picture *image.NRGBA) *image.NRGBA {
	return Resize(picture, min(picture.Rect.Dx(), MaxLookSide), min(picture.Rect.Dy(), MaxLookSide))
}

func (l *Library) flatten(s shader) (Look, bool) {
	look := Look{TwoSided: s.twoSided, Unlit: true}
	var stack []layer
	var main *layer
	for _, g := range s.stages {
		y := newLayer(g)
		if g.image != "$lightmap" && g.image != "$whiteimage" && g.image != "*white" {
			picture := l.image(g.image)
			if picture == nil {
				continue
			}
			y.picture = shrink(picture)
			if main == nil || main.reflection {
				main = &y
				look.Size = picture.Rect.Size()
			}
			if g.reflection {
				y.picture = Resize(y.picture, 1, 1)
			}
		}
		look.Unlit = look.Unlit && !y.lit
		stack = append(stack, y)
	}

	needsPicture := func(g stage) bool { return g.image != "$lightmap" && g.image != "$whiteimage" }
	switch {
	case s.sky:
		return l.sky(s, stack), true
	case len(s.stages) == 0:
		return Look{Blend: Hidden}, true // fog, hints and the like
	case main == nil && slices.ContainsFunc(s.stages, needsPicture):
		return Look{}, false
	}

	if first := stack[0]; first.source != "one" || first.target != "zero" {
		look.Blend = Translucent
	} else if first.alphaTest != "" {
		look.Blend = Cutout
	}

	size := image.Pt(1, 1)
	still := false
	for _, y := range stack {
		if y.picture != nil {
			size = image.Pt(max(size.X, y.picture.Rect.Dx()), max(size.Y, y.picture.Rect.Dy()))
			still = still || y.scroll == [2]float32{} && !y.turbulent
		}
	}
	look.Size = cmp.Or(look.Size, size)
	if main != nil && !still {
		look.Scroll = main.scroll
		look.Turbulent = main.turbulent || s.water
	}

	look.Picture = composite(stack, size, look.Blend)
	const leastWaterOpacity = 0.1
	if s.water && look.Blend == Translucent && mean(look.Picture)[3] < leastWaterOpacity {
		return Look{}, false // it only brightens what is behind, which one picture cannot do
	}
	return look, true
}

func (l *Library) sky(s shader, stack []layer) Look {
	look := Look{Blend: Sky}
	if up, side := l.image(s.skyBox+"_up"), l.image(s.skyBox+"_ft"); up != nil && side != nil {
		top, around := mean(up), mean(side)
		look.Zenith, look.Horizon = [3]float32(top[:3]), [3]float32(around[:3])
		look.Picture = image.NewNRGBA(image.Rect(0, 0, 3*MaxLookSide, 2*MaxLookSide))
		look.Box = true
		for i, suffix := range []string{"_rt", "_lf", "_bk", "_ft", "_up", "_dn"} {
			face := Resize(cmp.Or(l.image(s.skyBox+suffix), side), MaxLookSide, MaxLookSide)
			draw.Draw(look.Picture, face.Rect.Add(image.Pt(i%3, i/3).Mul(MaxLookSide)), face, image.Point{}, draw.Src)
		}
	} else if len(stack) > 0 {
		const cloudSide = 256
		look.Picture = composite(stack, image.Pt(cloudSide, cloudSide), Opaque)
		all := mean(look.Picture)
		look.Zenith, look.Horizon = [3]float32(all[:3]), [3]float32(all[:3])
	}
	return look
}

func mean(picture *image.NRGBA) (c rgba) {
	for i, b := range Resize(picture, 1, 1).Pix {
		c[i] = float32(b) / 255
	}
	return c
}
