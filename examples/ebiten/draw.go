package main

import (
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/hindsight/hindsight/examples/tag"
	"github.com/hindsight/hindsight/physics"
)

const (
	white = 0xffffff

	ringPixels             = 6
	nameGapPixels          = 8
	nameSizePixels         = 16
	announcementTopPixels  = 56
	announcementSizePixels = 32
)

func (h *host) drawMatch(screen *ebiten.Image) {
	c := canvas{
		screen: screen,
		size:   physics.Vec2{X: float64(screen.Bounds().Dx()), Y: float64(screen.Bounds().Dy())},
		center: h.client.Eye(h.client.Self()),
		font:   h.font,
	}

	c.box(physics.Box{}.Grow(tag.Edge), rgb(tag.FloorColor))
	for _, wall := range tag.Walls {
		c.box(wall, rgb(tag.WallColor))
	}
	for _, figure := range tag.Figures(h.client) {
		c.runner(figure)
	}

	top := physics.Vec2{X: c.size.X / 2, Y: announcementTopPixels}
	c.label(tag.Announcement(h.client), top, announcementSizePixels, rgb(white))
}

// canvas draws one frame, looking down on a point of the field.
type canvas struct {
	screen *ebiten.Image
	size   physics.Vec2
	center physics.Vec3
	font   *text.GoTextFaceSource
}

// project returns the pixel of a point in the field. The screen's Y runs down, and the field's runs up.
func (c canvas) project(point physics.Vec3) physics.Vec2 {
	return physics.Vec2{
		X: c.size.X/2 + point.X - c.center.X,
		Y: c.size.Y/2 - point.Y + c.center.Y,
	}
}

func (c canvas) runner(figure tag.Figure) {
	at := c.project(figure.Origin)
	nameColor := rgb(white)
	if figure.Ring != 0 {
		c.circle(at, tag.Radius+ringPixels, rgb(figure.Ring))
		nameColor = rgb(figure.Ring)
	}
	c.circle(at, tag.Radius, rgb(figure.Color))

	below := physics.Vec2{X: at.X, Y: at.Y + tag.Radius + nameGapPixels}
	c.label(figure.Name, below, nameSizePixels, nameColor)

	if corners, offScreen := tag.Arrow(at, c.size); offScreen {
		c.triangle(corners, rgb(figure.Color))
	}
}

func (c canvas) box(box physics.Box, fill color.RGBA) {
	topLeft := c.project(physics.Vec3{X: box.Min.X, Y: box.Max.Y})
	size := box.Max.Sub(box.Min)
	vector.DrawFilledRect(c.screen, float32(topLeft.X), float32(topLeft.Y), float32(size.X), float32(size.Y), fill, false)
}

func (c canvas) circle(at physics.Vec2, radius float32, fill color.RGBA) {
	vector.DrawFilledCircle(c.screen, float32(at.X), float32(at.Y), radius, fill, false)
}

func (c canvas) label(line string, at physics.Vec2, size float64, ink color.RGBA) {
	var options text.DrawOptions
	options.PrimaryAlign = text.AlignCenter
	options.GeoM.Translate(at.X, at.Y)
	options.ColorScale.ScaleWithColor(ink)
	text.Draw(c.screen, line, &text.GoTextFace{Source: c.font, Size: size}, &options)
}

// whitePixel is the texture of a plain triangle, as Ebitengine draws none without one.
var whitePixel = newWhitePixel()

func newWhitePixel() *ebiten.Image {
	image := ebiten.NewImage(1, 1)
	image.Fill(rgb(white))
	return image
}

func (c canvas) triangle(corners [3]physics.Vec3, fill color.RGBA) {
	var vertices [3]ebiten.Vertex
	for i, corner := range corners {
		vertices[i] = ebiten.Vertex{
			DstX:   float32(corner.X),
			DstY:   float32(corner.Y),
			SrcX:   0.5,
			SrcY:   0.5,
			ColorR: float32(fill.R) / 0xff,
			ColorG: float32(fill.G) / 0xff,
			ColorB: float32(fill.B) / 0xff,
			ColorA: 1,
		}
	}
	c.screen.DrawTriangles(vertices[:], []uint16{0, 1, 2}, whitePixel, nil)
}

func rgb(hex uint32) color.RGBA {
	return color.RGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}
