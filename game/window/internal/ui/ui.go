// Package ui draws the client's own panels and menus, and edits a line of text.
package ui

import (
	"math"
	"strings"
	"unicode"

	"github.com/hindsight/hindsight/internal/plumbing/letters"
	"github.com/hindsight/hindsight/render"
)

// The palette.
var (
	Ink    = render.RGB(0xeef2f7)
	Dim    = render.RGB(0x97a3b4)
	Accent = render.RGB(0xffa630)
	Good   = render.RGB(0x5be08a)
	Bad    = render.RGB(0xff5d55)
	Cool   = render.RGB(0x4fc3ff)
	Night  = render.RGB(0x0b0f17)
)

// Canvas draws on a frame as if it were about 720 units tall.
type Canvas struct {
	Frame               *render.Frame
	Width, Height, Unit float64
}

// On returns the canvas of a frame.
func On(f *render.Frame) Canvas {
	width, height := f.Size()
	// The unit goes in eighths of a pixel, because glyphs are cached for each size of text.
	fit := min(height/720, width/960)
	unit := max(math.Floor(fit*8)/8, 0.25)
	return Canvas{f, width / unit, height / unit, unit}
}

func (c Canvas) scaled(r render.Rect) render.Rect {
	return render.Rect{X: r.X * c.Unit, Y: r.Y * c.Unit, Width: r.Width * c.Unit, Height: r.Height * c.Unit}
}

// Fill draws a rectangle.
func (c Canvas) Fill(x, y, width, height float64, color render.Color) {
	c.Frame.Rect(c.scaled(render.Rect{X: x, Y: y, Width: width, Height: height}), color)
}

// Round draws a rectangle with rounded corners.
func (c Canvas) Round(x, y, width, height float64, color render.Color) {
	c.Frame.RoundRect(c.scaled(render.Rect{X: x, Y: y, Width: width, Height: height}), min(6, height/2, width/2)*c.Unit, color)
}

// Panel draws the backing of an overlay.
func (c Canvas) Panel(x, y, width, height float64) { c.Round(x, y, width, height, Night.Fade(0.88)) }

// Text draws a line and returns its width.
func (c Canvas) Text(text string, x, y float64, style render.TextStyle) float64 {
	style.Size *= c.Unit
	return c.Frame.Text(text, render.Point{X: x * c.Unit, Y: y * c.Unit}, style) / c.Unit
}

// Measure returns the width of a line.
func (c Canvas) Measure(text string, style render.TextStyle) float64 {
	style.Size *= c.Unit
	width, _ := c.Frame.Measure(text, style)
	return width / c.Unit
}

// Mono is the style of figures.
func Mono(color render.Color) render.TextStyle {
	return render.TextStyle{Font: render.FontMono, Size: 13, Color: color}
}

// Printable replaces whatever could steer a terminal, break a line or turn the direction of writing.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !letters.IsPrintable(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Wrap breaks monospaced text into lines of at most so many columns, at spaces where it can.
func Wrap(text string, columns int) []string { return wrap(text, float64(columns), columnsOf) }

// columnsOf gives two columns to the characters of East Asia and to emoji, which are about square.
func columnsOf(r rune) float64 {
	const firstSquare = 0x2e80
	if r >= firstSquare {
		return 2
	}
	return 1
}

// Wrap breaks text into lines that fit a width, at spaces where it can.
func (c Canvas) Wrap(text string, width float64, style render.TextStyle) []string {
	return wrap(text, width, func(r rune) float64 { return c.Measure(string(r), style) })
}

// Fit returns text as it is if it fits a width, and otherwise its start and "…".
func (c Canvas) Fit(text string, width float64, style render.TextStyle) string {
	if c.Measure(text, style) <= width {
		return text
	}
	return c.Wrap(text, width-c.Measure("…", style), style)[0] + "…"
}

func wrap(text string, width float64, widthOf func(rune) float64) (lines []string) {
	rest := []rune(text)
	for {
		_, fitting := around(rest, 0, width, widthOf)
		fitting = max(fitting, 1)
		if fitting >= len(rest) {
			return append(lines, string(rest))
		}

		end, next := fitting, fitting
		for at := fitting; at > fitting/2; at-- {
			if rest[at] == ' ' {
				end, next = at, at+1
				break
			}
		}
		lines = append(lines, string(rest[:end]))
		rest = rest[next:]
	}
}
