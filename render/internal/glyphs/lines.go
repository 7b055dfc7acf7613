package glyphs

import (
	"image"
	"image/draw"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hindsight/hindsight/internal/plumbing/letters"
)

const (
	// maxLines bounds the cache of shaped lines.
	maxLines = 1024
	// A line is drawn up to the first of these limits.
	maxLineBytes  = 4096
	maxLinePixels = 8192
	// A line goes into the atlas in strips of this width, so that it may be wider than the atlas.
	stripPixels = 256
)

// Shaper lays out a whole line as its script demands: letters join, marks find their base, and right-to-left runs are
// reversed. It takes each character from the atlas's fonts if it can, and otherwise from the system's.
type Shaper interface {
	// Ready is false while the system's fonts are still being found.
	Ready() bool
	// Advance returns a line's width in pixels.
	Advance(line Request) int
	// Draw paints a line on an empty mask, with the start of its baseline at the left, at (0, 0).
	Draw(line Request, mask *image.Alpha)
}

// Request is a line to shape.
type Request struct {
	Text string
	// Fonts are the files of the atlas's fonts, and Font is the index of the one to prefer.
	Fonts        [][]byte
	Font, Pixels int
	RightToLeft  bool
}

// Line is text that has been shaped as a whole.
type Line struct {
	Advance int

	request Request
	strips  []Glyph
	drawn   bool
}

type lineKey struct {
	font, pixels int
	text         string
}

// Line returns shaped text, or nil if the text is to be drawn one [Atlas.Glyph] at a time.
func (a *Atlas) Line(fontIndex, pixels int, text string) *Line {
	if a.Shaper == nil || !a.needsShaping(fontIndex, text) || !a.Shaper.Ready() {
		return nil
	}
	text = text[:min(len(text), maxLineBytes)]
	if line := a.lines[lineKey{fontIndex, pixels, text}]; line != nil {
		return line
	}

	if len(a.lines) == maxLines {
		clear(a.lines)
	}
	kept := strings.Clone(text) // so that the caller's text may stay on its stack
	request := Request{
		Text:        strings.Map(boxIfUnprintable, kept),
		Fonts:       a.files,
		Font:        fontIndex,
		Pixels:      pixels,
		RightToLeft: letters.StartsRightToLeft(kept),
	}
	line := &Line{Advance: a.Shaper.Advance(request), request: request}
	a.lines[lineKey{fontIndex, pixels, kept}] = line
	return line
}

// Strips returns the pictures of a line. Each one's offset is from the start of the line.
func (a *Atlas) Strips(line *Line) []Glyph {
	if line.drawn || a.full {
		return line.strips
	}
	line.drawn = true

	// Marks and swashes may reach this far beyond the line's box.
	size := line.request.Pixels
	overhang := size / 2
	mask := image.NewAlpha(image.Rect(-overhang, -size-overhang, min(line.Advance, maxLinePixels)+overhang, overhang+1))
	a.Shaper.Draw(line.request, mask)

	ink := inkBounds(mask)
	for x := ink.Min.X; x < ink.Max.X; x += stripPixels {
		part := image.Rect(x, ink.Min.Y, min(x+stripPixels, ink.Max.X), ink.Max.Y)
		cell := a.reserve(part.Size())
		draw.Draw(a.Mask, cell, mask, part.Min, draw.Src)
		line.strips = append(line.strips, Glyph{Cell: cell, Offset: part.Min})
	}
	return line.strips
}

func inkBounds(mask *image.Alpha) (ink image.Rectangle) {
	for y := mask.Rect.Min.Y; y < mask.Rect.Max.Y; y++ {
		for x := mask.Rect.Min.X; x < mask.Rect.Max.X; x++ {
			if mask.AlphaAt(x, y).A != 0 {
				ink = ink.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return ink
}

func (a *Atlas) needsShaping(fontIndex int, text string) bool {
	for _, r := range text {
		if r < utf8.RuneSelf || !unicode.IsGraphic(r) || unicode.In(r, unicode.Zs, unicode.Variation_Selector) {
			continue
		}
		if unicode.IsMark(r) || letters.IsRightToLeft(r) || a.fontFor(fontIndex, r) < 0 {
			return true
		}
	}
	return false
}

// boxIfUnprintable keeps control characters from a shaper, which would obey those that turn the direction of writing.
func boxIfUnprintable(r rune) rune {
	if letters.IsPrintable(r) {
		return r
	}
	return '□'
}
