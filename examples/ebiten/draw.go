package main

import (
	"cmp"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/hindsight/hindsight/examples/tag"
	"github.com/hindsight/hindsight/physics"
)

const white = 0xffffff

// pixel is the texture of plain triangles.
var pixel = func() *ebiten.Image {
	image := ebiten.NewImage(1, 1)
	image.Fill(rgb(white))
	return image
}()

func rgb(hex uint32) color.RGBA {
	return color.RGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

func (h *host) drawMatch(screen *ebiten.Image) {
	size := physics.Vec2{X: float64(screen.Bounds().Dx()), Y: float64(screen.Bounds().Dy())}
	eye := h.client.Eye(h.client.Self())
	project := func(p physics.Vec3) physics.Vec2 {
		return physics.Vec2{X: size.X/2 + p.X - eye.X, Y: size.Y/2 - p.Y + eye.Y}
	}
	fill := func(box physics.Box, hex uint32) {
		corner := project(physics.Vec3{X: box.Min.X, Y: box.Max.Y})
		extent := box.Max.Sub(box.Min)
		vector.DrawFilledRect(screen, float32(corner.X), float32(corner.Y), float32(extent.X), float32(extent.Y), rgb(hex), false)
	}
	fill(physics.Box{}.Grow(tag.Edge), tag.FloorColor)
	for _, wall := range tag.Walls {
		fill(wall, tag.WallColor)
	}
	for _, figure := range tag.Figures(h.client) {
		at := project(figure.Origin)
		if figure.Ring != 0 {
			vector.DrawFilledCircle(screen, float32(at.X), float32(at.Y), tag.Radius+6, rgb(figure.Ring), false)
		}
		vector.DrawFilledCircle(screen, float32(at.X), float32(at.Y), tag.Radius, rgb(figure.Color), false)
		h.label(screen, figure.Name, at.X, at.Y+tag.Radius+8, 16, cmp.Or(figure.Ring, white))
		if corners, offScreen := tag.Arrow(at, size); offScreen {
			triangle(screen, corners, rgb(figure.Color))
		}
	}
	h.label(screen, tag.Announcement(h.client), size.X/2, 56, 32, white)
}

func (h *host) label(screen *ebiten.Image, line string, x, y, size float64, hex uint32) {
	var options text.DrawOptions
	options.PrimaryAlign = text.AlignCenter
	options.GeoM.Translate(x, y)
	options.ColorScale.ScaleWithColor(rgb(hex))
	text.Draw(screen, line, &text.GoTextFace{Source: h.font, Size: size}, &options)
}

func triangle(screen *ebiten.Image, corners [3]physics.Vec3, fill color.RGBA) {
	var vertices [3]ebiten.Vertex
	for i, corner := range corners {
		vertices[i] = ebiten.Vertex{
			DstX: float32(corner.X), DstY: float32(corner.Y), SrcX: 0.5, SrcY: 0.5,
			ColorR: float32(fill.R) / 0xff, ColorG: float32(fill.G) / 0xff, ColorB: float32(fill.B) / 0xff, ColorA: 1,
		}
	}
	screen.DrawTriangles(vertices[:], []uint16{0, 1, 2}, pixel, nil)
}
