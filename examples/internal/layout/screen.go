// Package layout draws the HUDs of the examples.
package layout

import (
	"math"

	"github.com/hindsight/hindsight/render"
)

// PlateColor lies behind text.
var PlateColor = render.RGB(0x101418).Fade(0.7)

var white = render.RGB(0xffffff)

// Screen draws the HUD as if the window were at least 960 by 720 pixels, so that one layout fits any window.
type Screen struct {
	Frame                *render.Frame
	Width, Height, Scale float64
}

// On returns the screen of a frame.
func On(f *render.Frame) Screen {
	width, height := f.Size()
	// The scale goes in eighths, because glyphs are cached for each size of text.
	scale := max(math.Floor(8*min(width/960, height/720)), 2) / 8
	return Screen{Frame: f, Width: width / scale, Height: height / scale, Scale: scale}
}

// Middle returns the centre of the screen.
func (s Screen) Middle() render.Point { return render.Point{X: s.Width / 2, Y: s.Height / 2} }

// Scaled returns a point in the frame's own units.
func (s Screen) Scaled(p render.Point) render.Point {
	return render.Point{X: p.X * s.Scale, Y: p.Y * s.Scale}
}

// Area returns a rectangle in the frame's own units.
func (s Screen) Area(x, y, width, height float64) render.Rect {
	return render.Rect{X: x * s.Scale, Y: y * s.Scale, Width: width * s.Scale, Height: height * s.Scale}
}

// Box fills a rectangle.
func (s Screen) Box(x, y, width, height float64, color render.Color) {
	s.Frame.Rect(s.Area(x, y, width, height), color)
}

// Plate fills a rectangle with rounded corners.
func (s Screen) Plate(x, y, width, height float64, color render.Color) {
	s.Frame.RoundRect(s.Area(x, y, width, height), 6*s.Scale, color)
}

// Dot fills a circle.
func (s Screen) Dot(at render.Point, radius float64, color render.Color) {
	s.Frame.Circle(s.Scaled(at), radius*s.Scale, color)
}

// Line draws a line.
func (s Screen) Line(from, to render.Point, width float64, color render.Color) {
	s.Frame.Stroke(s.Scaled(from), s.Scaled(to), max(width*s.Scale, 1), color)
}

// Cross draws four lines out from a point, the first at so many degrees from the top.
func (s Screen) Cross(at render.Point, degrees, inner, outer float64, color render.Color) {
	for quarter := range 4 {
		sin, cos := math.Sincos((degrees + 90*float64(quarter)) * math.Pi / 180)
		from := render.Point{X: at.X + inner*sin, Y: at.Y - inner*cos}
		to := render.Point{X: at.X + outer*sin, Y: at.Y - outer*cos}
		s.Line(from, to, 4.5, PlateColor) // an outline, for a pale background
		s.Line(from, to, 2.5, color)
	}
}

func (s Screen) style(size float64, align render.Align, color render.Color) render.TextStyle {
	return render.TextStyle{Font: render.FontBold, Size: size * s.Scale, Align: align, Color: color, Shadow: true}
}

// Write draws a line of bold text.
func (s Screen) Write(text string, x, y, size float64, align render.Align, color render.Color) {
	s.Frame.Text(text, s.Scaled(render.Point{X: x, Y: y}), s.style(size, align, color))
}

// Measure returns the width that Write would cover.
func (s Screen) Measure(text string, size float64) float64 {
	width, _ := s.Frame.Measure(text, s.style(size, render.AlignLeft, white))
	return width / s.Scale
}

// Banner is a headline with some lines under it. The zero Banner shows nothing.
type Banner struct {
	Title string
	Color render.Color
	Lines []string
}

// Announce draws a banner on a plate.
func (s Screen) Announce(b Banner) {
	const top, titleSize, lineSize, lineHeight, padding = 104, 34, 17, 24, 12
	if b.Title == "" {
		return
	}
	width := s.Measure(b.Title, titleSize)
	for _, line := range b.Lines {
		width = max(width, s.Measure(line, lineSize))
	}
	width += 4 * padding
	const linesTop = top + titleSize + 2*padding
	bottom := linesTop + lineHeight*float64(len(b.Lines)) + padding

	middle := s.Width / 2
	s.Plate(middle-width/2, top, width, bottom-top, PlateColor)
	s.Write(b.Title, middle, top+padding, titleSize, render.AlignCenter, b.Color.Mix(white, 0.2))
	for i, line := range b.Lines {
		s.Write(line, middle, linesTop+lineHeight*float64(i), lineSize, render.AlignCenter, white)
	}
}
