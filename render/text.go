package render

import (
	"cmp"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/hindsight/hindsight/render/internal/glyphs"
)

// Font is a typeface. The built-in ones cover Latin, Greek and Cyrillic. Other characters come from a font of
// [Window.NewFont], or else from those of the system or the browser.
type Font uint8

// The fonts.
const (
	FontRegular Font = iota
	FontBold
	FontMono
)

// Align says which part of a line of text lies at its position.
type Align uint8

// The alignments.
const (
	AlignLeft Align = iota
	AlignCenter
	AlignRight
)

// TextStyle is how text looks. The zero value is white, regular and 16 units.
type TextStyle struct {
	Font Font
	// Size is the font's size in screen units. A line is 1.25 times as tall. Text
	// is sharp up to 160 pixels, and enlarged beyond. Each new size is drawn into
	// a cache first, so animate position and colour rather than size.
	Size   float64
	Color  Color
	Align  Align
	Shadow bool
}

const (
	defaultTextSize = 16 // in screen units

	// These are shares of a font's size.
	lineHeight   = 1.25
	baselineDrop = 0.98

	// A shadow is offset by a pixel for each of this many pixels of size.
	sizePerShadowPixel = 24
	shadowOpacity      = 0.75
)

// typesetter is a style worked out in pixels.
type typesetter struct {
	atlas        *glyphs.Atlas
	font, pixels int
	enlarge      float64
}

func (f *Frame) typesetter(s TextStyle) typesetter {
	size := math.Round(cmp.Or(s.Size, defaultTextSize) * f.scale)
	if !(size >= 1) {
		size = 1
	}
	pixels := min(size, glyphs.MaxPixels)
	return typesetter{f.glyphs, min(int(s.Font), f.glyphs.Fonts()-1), int(pixels), size / pixels}
}

func (t typesetter) width(text string) float64 {
	if line := t.atlas.Line(t.font, t.pixels, text); line != nil {
		return float64(line.Advance) * t.enlarge
	}
	sum := 0
	for _, r := range text {
		sum += t.atlas.Glyph(t.font, t.pixels, r).Advance
	}
	return float64(sum) * t.enlarge
}

// Measure returns the size that Text would cover, in screen units.
func (f *Frame) Measure(text string, s TextStyle) (width, height float64) {
	return f.typesetter(s).width(text) / f.scale, lineHeight * cmp.Or(s.Size, defaultTextSize)
}

// Text draws one line with its top at the position, and returns its width. The
// text is never markup: a control character, a line break, invalid UTF-8 or a
// rune that every font lacks shows as a box.
//
// Any script is shaped and ordered as its readers expect, and a line whose first
// letter is of a right-to-left script runs from the right. Emoji are drawn in
// shades of the text's colour.
func (f *Frame) Text(text string, at Point, s TextStyle) (width float64) {
	f.useTexture(nil)
	t := f.typesetter(s)
	c := s.Color.orWhite()
	size := float64(t.pixels) * t.enlarge
	pixelsWide := t.width(text)
	pen := mgl32.Vec2{
		float32(math.Round(at.X*f.scale - pixelsWide*float64(s.Align)/2)),
		float32(math.Round(at.Y*f.scale + baselineDrop*size)),
	}

	if s.Shadow {
		drop := float32(math.Ceil(size / sizePerShadowPixel))
		f.glyphRun(t, text, pen.Add(mgl32.Vec2{drop, drop}), Color{A: shadowOpacity * c.A})
	}
	f.glyphRun(t, text, pen, c)
	return pixelsWide / f.scale
}

func (f *Frame) glyphRun(t typesetter, text string, pen mgl32.Vec2, c Color) {
	enlarge := float32(t.enlarge)
	if line := t.atlas.Line(t.font, t.pixels, text); line != nil {
		for _, strip := range t.atlas.Strips(line) {
			f.glyph(strip, pen, enlarge, c)
		}
		return
	}
	for _, r := range text {
		g := t.atlas.Glyph(t.font, t.pixels, r)
		f.glyph(g, pen, enlarge, c)
		pen[0] += float32(g.Advance) * enlarge
	}
}

func (f *Frame) glyph(g glyphs.Glyph, pen mgl32.Vec2, enlarge float32, c Color) {
	times := func(p image.Point, k float32) mgl32.Vec2 { return mgl32.Vec2{float32(p.X) * k, float32(p.Y) * k} }
	low := pen.Add(times(g.Offset, enlarge))
	high := low.Add(times(g.Cell.Size(), enlarge))
	if !g.Cell.Empty() && high[0] > 0 && low[0] < float32(f.pixels.X) {
		f.rectangle(low, high, times(g.Cell.Min, 1.0/glyphs.Side), times(g.Cell.Max, 1.0/glyphs.Side), c, c)
	}
}
