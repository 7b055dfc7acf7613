//go:build !js

package glyphs

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"slices"

	"github.com/go-text/typesetting/bidi"
	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/draw"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
	"golang.org/x/text/unicode/norm"
)

// systemShaper shapes with a port of HarfBuzz, and the fonts that are installed.
type systemShaper struct {
	faces      faces
	segmenter  shaping.Segmenter
	paragraph  bidi.Paragraph
	harfbuzz   shaping.HarfbuzzShaper
	rasterizer vector.Rasterizer
}

func newShaper() Shaper { return &systemShaper{} }

func (s *systemShaper) Ready() bool { return s.faces.ready() }

func (s *systemShaper) Advance(line Request) int {
	var sum fixed.Int26_6
	for _, run := range s.shape(line) {
		sum += run.Advance
	}
	return sum.Round()
}

// run is a part of a line in one font, script and direction. An odd level is right to left.
type run struct {
	shaping.Output
	level bidi.Level
}

// shape returns a line's runs from left to right.
func (s *systemShaper) shape(line Request) (runs []run) {
	text := []rune(norm.NFC.String(line.Text)) // a letter and its accents then come from one font
	whole := shaping.Input{Text: text, RunEnd: len(text), Direction: di.DirectionLTR, Size: fixed.I(line.Pixels)}
	base := bidi.LeftToRight
	if line.RightToLeft {
		whole.Direction = di.DirectionRTL
		base = bidi.RightToLeft
	}

	s.faces.prefer(line.Fonts, line.Font)
	levels := s.paragraph.Segment(text, base)
	at := 0
	for _, part := range s.segmenter.Split(whole, &s.faces) {
		for at+1 < levels.NumRuns() && levels.Run(at).End <= part.RunStart {
			at++
		}
		if part.Face == nil { // it holds only spaces and joiners
			part.Face = s.faces.preferred
		}
		runs = append(runs, run{s.harfbuzz.Shape(part), levels.Run(at).Level})
	}
	reorder(runs)
	return runs
}

// reorder is rule L2 of Unicode's bidirectional algorithm (UAX #9).
func reorder(runs []run) {
	var highest bidi.Level
	for _, r := range runs {
		highest = max(highest, r.level)
	}
	for level := highest; level > 0; level-- {
		for start := 0; start < len(runs); start++ {
			end := start
			for end < len(runs) && runs[end].level >= level {
				end++
			}
			slices.Reverse(runs[start:end])
			start = end
		}
	}
}

func (s *systemShaper) Draw(line Request, mask *image.Alpha) {
	s.rasterizer.Reset(mask.Rect.Dx(), mask.Rect.Dy())
	var pen fixed.Int26_6
	for _, run := range s.shape(line) {
		for _, g := range run.Glyphs {
			origin := fixed.Point26_6{X: pen + g.XOffset, Y: -g.YOffset}
			pen += g.Advance
			if origin.X.Floor() >= mask.Rect.Max.X {
				continue
			}

			if bitmap, ok := run.Face.GlyphDataBitmap(g.GlyphID); ok && bitmap.Format == font.PNG {
				left := (origin.X + g.XBearing).Round()
				top := (origin.Y - g.YBearing).Round()
				drawEmoji(mask, image.Rect(left, top, left+g.Width.Round(), top-g.Height.Round()), bitmap.Data)
			} else if outline, ok := run.Face.GlyphDataOutline(g.GlyphID); ok {
				corner := fixed.P(mask.Rect.Min.X, mask.Rect.Min.Y)
				s.trace(outline, origin.Sub(corner), float32(line.Pixels)/float32(run.Face.Upem()))
			}
		}
	}
	s.rasterizer.Draw(mask, mask.Rect, image.Opaque, image.Point{})
}

func (s *systemShaper) trace(outline font.GlyphOutline, origin fixed.Point26_6, pixelsPerUnit float32) {
	const stepsPerPixel = 64 // of a fixed.Int26_6
	r := &s.rasterizer
	for _, segment := range outline.Segments {
		var x, y [len(segment.Args)]float32
		for i, point := range segment.Args {
			x[i] = float32(origin.X)/stepsPerPixel + point.X*pixelsPerUnit
			y[i] = float32(origin.Y)/stepsPerPixel - point.Y*pixelsPerUnit
		}
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			r.ClosePath()
			r.MoveTo(x[0], y[0])
		case opentype.SegmentOpLineTo:
			r.LineTo(x[0], y[0])
		case opentype.SegmentOpQuadTo:
			r.QuadTo(x[0], y[0], x[1], y[1])
		case opentype.SegmentOpCubeTo:
			r.CubeTo(x[0], y[0], x[1], y[1], x[2], y[2])
		}
	}
	r.ClosePath()
}

// drawEmoji turns a picture's colours into shades, as the atlas has one channel. Black keeps a quarter of its cover,
// so that a dark emoji shows. text.js does the same.
func drawEmoji(mask *image.Alpha, area image.Rectangle, file []byte) {
	picture, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		return
	}
	scaled := image.NewRGBA(area.Intersect(mask.Rect))
	draw.BiLinear.Scale(scaled, area, picture, picture.Bounds(), draw.Src, nil)
	for y := scaled.Rect.Min.Y; y < scaled.Rect.Max.Y; y++ {
		for x := scaled.Rect.Min.X; x < scaled.Rect.Max.X; x++ {
			c := scaled.RGBAAt(x, y)
			shade := (int(c.R) + int(c.G) + int(c.B) + int(c.A)) / 4
			mask.SetAlpha(x, y, color.Alpha{A: max(uint8(shade), mask.AlphaAt(x, y).A)})
		}
	}
}
