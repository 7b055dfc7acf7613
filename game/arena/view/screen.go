package view

import (
	"math"

	"github.com/hindsight/hindsight/render"
)

// screen draws the HUD as if the window were about 720 units tall.
type screen struct {
	frame               *render.Frame
	width, height, unit float64
}

func screenOf(f *render.Frame) screen {
	width, height := f.Size()
	// A unit is a whole number of eighths of a pixel, and at least a quarter of one.
	fit := min(height/720, width/960)
	unit := max(math.Floor(8*fit), 2) / 8
	return screen{f, width / unit, height / unit, unit}
}

func (s screen) at(x, y float64) render.Point { return render.Point{X: x * s.unit, Y: y * s.unit} }

func (s screen) area(x, y, width, height float64) render.Rect {
	return render.Rect{X: x * s.unit, Y: y * s.unit, Width: width * s.unit, Height: height * s.unit}
}

func (s screen) box(x, y, width, height float64, c render.Color) {
	s.frame.Rect(s.area(x, y, width, height), c)
}

func (s screen) plate(x, y, width, height float64, c render.Color) {
	s.frame.RoundRect(s.area(x, y, width, height), 5*s.unit, c)
}

func (s screen) style(size float64, c render.Color, align render.Align) render.TextStyle {
	return render.TextStyle{Font: render.FontBold, Size: size * s.unit, Color: c, Align: align, Shadow: true}
}

// write draws a line and returns its width.
func (s screen) write(text string, x, y, size float64, c render.Color, align render.Align) float64 {
	if c.A <= 0 { // the zero colour would mean white
		return 0
	}
	return s.frame.Text(text, s.at(x, y), s.style(size, c, align)) / s.unit
}

func (s screen) measure(text string, size float64) float64 {
	width, _ := s.frame.Measure(text, s.style(size, white, render.AlignLeft))
	return width / s.unit
}

// spoke draws part of a line out from the middle of the screen, at degrees clockwise from the top.
func (s screen) spoke(degrees, from, to, width float64, c render.Color) {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	x, y := s.width/2, s.height/2
	s.frame.Stroke(s.at(x+from*sin, y-from*cos), s.at(x+to*sin, y-to*cos), max(width*s.unit, 1), c)
}
