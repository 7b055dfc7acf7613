package main

import (
	"math"

	"github.com/hindsight/hindsight/render"
)

// screen draws the HUD as if the window were at least 960 by 720 pixels, so that one layout fits any window.
type screen struct {
	frame                *render.Frame
	width, height, scale float64
}

func screenOf(f *render.Frame) screen {
	width, height := f.Size()
	// The scale goes in eighths, because glyphs are cached for each size of text.
	scale := max(math.Floor(8*min(width/960, height/720)), 2) / 8
	return screen{frame: f, width: width / scale, height: height / scale, scale: scale}
}

func (s screen) middle() render.Point { return render.Point{X: s.width / 2, Y: s.height / 2} }

func (s screen) scaled(p render.Point) render.Point {
	return render.Point{X: p.X * s.scale, Y: p.Y * s.scale}
}

func (s screen) area(x, y, width, height float64) render.Rect {
	return render.Rect{X: x * s.scale, Y: y * s.scale, Width: width * s.scale, Height: height * s.scale}
}

func (s screen) plate(x, y, width, height float64, color render.Color) {
	s.frame.RoundRect(s.area(x, y, width, height), 6*s.scale, color)
}

func (s screen) line(from, to render.Point, width float64, color render.Color) {
	s.frame.Stroke(s.scaled(from), s.scaled(to), max(width*s.scale, 1), color)
}

// cross draws four lines out from a point, the first at so many degrees from the top.
func (s screen) cross(at render.Point, degrees, inner, outer float64, color render.Color) {
	for quarter := range 4 {
		sin, cos := math.Sincos((degrees + 90*float64(quarter)) * math.Pi / 180)
		from := render.Point{X: at.X + inner*sin, Y: at.Y - inner*cos}
		to := render.Point{X: at.X + outer*sin, Y: at.Y - outer*cos}
		s.line(from, to, 4.5, plateColor) // an outline, for a pale background
		s.line(from, to, 2.5, color)
	}
}

func (s screen) style(size float64, align render.Align, color render.Color) render.TextStyle {
	return render.TextStyle{Font: render.FontBold, Size: size * s.scale, Align: align, Color: color, Shadow: true}
}

func (s screen) write(text string, x, y, size float64, align render.Align, color render.Color) {
	s.frame.Text(text, s.scaled(render.Point{X: x, Y: y}), s.style(size, align, color))
}

func (s screen) measure(text string, size float64) float64 {
	width, _ := s.frame.Measure(text, s.style(size, render.AlignLeft, white))
	return width / s.scale
}

// banner is a headline with some lines under it. The zero banner shows nothing.
type banner struct {
	title string
	color render.Color
	lines []string
}

func (s screen) announce(b banner) {
	const top, titleSize, lineSize, lineHeight, padding = 104, 34, 17, 24, 12
	if b.title == "" {
		return
	}
	width := s.measure(b.title, titleSize)
	for _, line := range b.lines {
		width = max(width, s.measure(line, lineSize))
	}
	width += 4 * padding
	const linesTop = top + titleSize + 2*padding
	bottom := linesTop + lineHeight*float64(len(b.lines)) + padding

	middle := s.width / 2
	s.plate(middle-width/2, top, width, bottom-top, plateColor)
	s.write(b.title, middle, top+padding, titleSize, render.AlignCenter, b.color.Mix(white, 0.2))
	for i, line := range b.lines {
		s.write(line, middle, linesTop+lineHeight*float64(i), lineSize, render.AlignCenter, white)
	}
}
