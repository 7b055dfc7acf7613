package main

import (
	"image"
	"image/color"
	"math"

	"github.com/hindsight/hindsight/examples/island"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

// mapSize returns the width of the map in the corner, which is less on a small screen.
func mapSize(f *render.Frame) float64 {
	_, height := f.Size()
	return min(190, height/3.5)
}

// relief is the map's picture of the island. It is made once for the window.
var relief *render.Texture

// chart is where the map is on the screen.
type chart struct{ render.Rect }

func (c chart) point(at vec) render.Point {
	return render.Point{X: c.X + c.Width/2 + c.length(at.X), Y: c.Y + c.Height/2 - c.length(at.Y)}
}

func (c chart) length(units float64) float64 { return units / (2 * island.Radius) * c.Width }

func drawMap(s *scene, f *render.Frame) {
	width, height := f.Size()
	size := mapSize(f)
	c := chart{render.Rect{X: width - margin - size, Y: margin, Width: size, Height: size}}
	if s.Down("map") {
		size = min(width, height) * 0.9
		c = chart{render.Rect{X: (width - size) / 2, Y: (height - size) / 2, Width: size, Height: size}}
	}
	if relief == nil {
		relief, _ = s.Window.NewTexture(drawRelief(s.Map().Terrain.Ground)) // every card takes one so small
	}
	f.Image(relief, c.Rect, white)
	for _, village := range island.Villages() {
		f.Circle(c.point(village), c.length(22*metre), woodColor)
	}

	// The edge of the storm is violet, and the circle that it will close to is white.
	storm := game.Single[island.Storm](s)
	safe := storm.SafeAt(s.Tick())
	f.Arc(c.point(safe.Centre), c.length(safe.Radius), 3, 0, 360, stormColor)
	f.Arc(c.point(storm.To.Centre), c.length(storm.To.Radius), 1.5, 0, 360, white)

	for body := range game.Each[island.Soldier](s) {
		if island.SquadOf(s, body) == island.SquadOf(s, s.Player().Entity) {
			f.Circle(c.point(s.Eye(body)), 3, mateColor)
		}
	}
	if body := followed(s); !body.IsZero() {
		drawArrow(f, c.point(s.Eye(body)), s.Input.Aim.Yaw)
	}
}

func drawArrow(f *render.Frame, at render.Point, yaw float64) {
	corner := func(degrees, length float64) render.Point {
		return render.Point{X: at.X + length*physics.Cos(yaw+degrees), Y: at.Y - length*physics.Sin(yaw+degrees)}
	}
	f.Triangle(corner(0, 9), corner(140, 6), corner(-140, 6), gold)
}

// drawRelief paints a round picture of the sea and the land, with hills lit from the north-west.
func drawRelief(ground *physics.Terrain) image.Image {
	const pixels = 512
	sea, lowland, highland := render.RGB(0x2f6f9a), render.RGB(0x6f9448), render.RGB(0xb9b592)
	light := vec{X: -1, Y: 1, Z: 1.2}.Normalize()
	picture := image.NewNRGBA(image.Rect(0, 0, pixels, pixels))
	for y := range pixels {
		for x := range pixels {
			at := vec{X: float64(2*x + 1 - pixels), Y: float64(pixels - 2*y - 1)}.Scale(float64(island.Radius) / pixels)
			if at.Len() > island.Radius {
				continue
			}
			paint := sea
			if at, normal, _ := ground.Ground(at); at.Z > 0 {
				paint = lowland.Mix(highland, math.Min(at.Z/(90*metre), 1)).Mix(render.RGB(0), math.Max(0.7-normal.Dot(light), 0))
			}
			picture.SetNRGBA(x, y, color.NRGBA{R: uint8(255 * paint.R), G: uint8(255 * paint.G), B: uint8(255 * paint.B), A: 255})
		}
	}
	return picture
}
