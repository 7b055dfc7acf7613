// Package glyphs rasterises text, on demand, into one atlas: a glyph at a time from the Go fonts, or a line at a time
// where the script needs shaping or the system's fonts.
package glyphs

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

const (
	// Side is the atlas's width and height in pixels.
	Side = 2048
	// MaxPixels is the largest size that is rasterised; callers scale beyond it.
	MaxPixels = 160
	// Solid is a texture coordinate, on both axes, at which the atlas is opaque.
	Solid = 2.0 / Side

	solidSide = 4
	boxRune   = -1
)

// Glyph is a picture in the atlas and how to place it.
type Glyph struct {
	Cell    image.Rectangle // empty for a space, or while the atlas is full
	Offset  image.Point     // from the pen on the baseline to the cell's corner
	Advance int
}

type key struct {
	font, pixels uint8
	r            rune
}

// Atlas caches glyphs on shelves.
type Atlas struct {
	Mask *image.Alpha
	// Shaper is nil where the system has no fonts to offer.
	Shaper Shaper

	files                 [][]byte
	lines                 map[lineKey]*Line
	fonts                 []*sfnt.Font
	faces                 map[key]font.Face
	glyphs                map[key]Glyph
	scratch               sfnt.Buffer
	pen                   image.Point
	shelfBottom           int
	dirtyTop, dirtyBottom int
	full                  bool
}

// New returns an empty atlas. Its fonts are 0 regular, 1 bold and 2 mono.
func New() *Atlas {
	a := &Atlas{
		Mask:   image.NewAlpha(image.Rect(0, 0, Side, Side)),
		Shaper: newShaper(),
		files:  [][]byte{gomedium.TTF, gobold.TTF, gomono.TTF},
		lines:  map[lineKey]*Line{},
		faces:  map[key]font.Face{},
		glyphs: map[key]Glyph{},
	}
	for _, ttf := range a.files {
		a.fonts = append(a.fonts, must(opentype.Parse(ttf)))
	}
	a.reset()
	return a
}

const maxFonts = 32

// Add takes a TrueType or OpenType font, or the first of a collection, and returns its index.
func (a *Atlas) Add(data []byte) (int, error) {
	if len(a.fonts) == maxFonts {
		return 0, fmt.Errorf("a window holds at most %d", maxFonts)
	}
	collection, err := opentype.ParseCollection(data)
	if err != nil {
		return 0, err
	}
	added, err := collection.Font(0)
	if err != nil {
		return 0, err
	}
	a.fonts = append(a.fonts, added)
	a.files = append(a.files, data)
	clear(a.lines) // the new font may have some of their characters
	return len(a.fonts) - 1, nil
}

// Fonts returns how many there are.
func (a *Atlas) Fonts() int { return len(a.fonts) }

// fontFor returns the wanted font if that has a rune, or else the first that has, or -1.
func (a *Atlas) fontFor(wanted int, r rune) int {
	has := func(f *sfnt.Font) bool {
		index, err := f.GlyphIndex(&a.scratch, r)
		return err == nil && index != 0
	}
	if has(a.fonts[wanted]) {
		return wanted
	}
	return slices.IndexFunc(a.fonts, has)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic("glyphs: a built-in font is damaged: " + err.Error())
	}
	return v
}

func (a *Atlas) reset() {
	clear(a.Mask.Pix)
	clear(a.glyphs)
	clear(a.lines)
	draw.Draw(a.Mask, image.Rect(0, 0, solidSide, solidSide), image.Opaque, image.Point{}, draw.Src)
	a.pen = image.Pt(solidSide+1, 0)
	a.shelfBottom = solidSide + 1
	a.full = false
	a.dirtyTop = 0
	a.dirtyBottom = Side
}

// Recycle empties the atlas if it has overflowed. Call it between frames.
func (a *Atlas) Recycle() {
	if a.full {
		a.reset()
	}
}

// TakeDirty returns the rows that changed since the last call.
func (a *Atlas) TakeDirty() (top, bottom int) {
	top, bottom = a.dirtyTop, a.dirtyBottom
	a.dirtyTop = Side
	a.dirtyBottom = 0
	return top, bottom
}

// Glyph returns r at a size of 1 to MaxPixels. Control characters, and runes
// that every font lacks, all share one box, so text cannot grow the cache
// without bound.
func (a *Atlas) Glyph(fontIndex, pixels int, r rune) Glyph {
	if r > unicode.MaxASCII && unicode.In(r, unicode.Join_Control, unicode.Variation_Selector) {
		return Glyph{}
	} else if r > unicode.MaxASCII && unicode.Is(unicode.Zs, r) {
		r = ' '
	}

	k := key{uint8(fontIndex), uint8(pixels), r}
	if g, ok := a.glyphs[k]; ok {
		return g
	}

	var g Glyph
	if r == boxRune {
		g = a.box(k)
	} else if source := a.fontFor(fontIndex, r); source < 0 || !unicode.IsGraphic(r) {
		return a.Glyph(fontIndex, pixels, boxRune)
	} else if source != fontIndex {
		g = a.Glyph(source, pixels, r)
	} else {
		bounds, mask, from, advance, _ := a.face(k).Glyph(fixed.Point26_6{}, r)
		g = Glyph{Cell: a.reserve(bounds.Size()), Offset: bounds.Min, Advance: advance.Round()}
		if !g.Cell.Empty() && mask != nil {
			draw.Draw(a.Mask, g.Cell, mask, from, draw.Src)
		}
	}
	a.glyphs[k] = g
	return g
}

func (a *Atlas) face(k key) font.Face {
	k.r = 0
	if a.faces[k] == nil {
		a.faces[k] = must(opentype.NewFace(a.fonts[k.font], &opentype.FaceOptions{Size: float64(k.pixels), DPI: 72}))
	}
	return a.faces[k]
}

func (a *Atlas) box(k key) Glyph {
	const sizePerStroke, heightShare = 14, 0.72
	advance, _ := a.face(k).GlyphAdvance('0')
	stroke := max(1, int(k.pixels)/sizePerStroke)
	size := image.Pt(max(1, advance.Round()-2*stroke), int(math.Ceil(heightShare*float64(k.pixels))))
	g := Glyph{Cell: a.reserve(size), Offset: image.Pt(stroke, -size.Y), Advance: advance.Round()}
	draw.Draw(a.Mask, g.Cell, image.Opaque, image.Point{}, draw.Src)
	draw.Draw(a.Mask, g.Cell.Inset(stroke), image.NewUniform(color.Transparent), image.Point{}, draw.Src)
	return g
}

func (a *Atlas) reserve(size image.Point) image.Rectangle {
	if max(size.X, size.Y) > Side/2 { // no honest font has such a glyph
		return image.Rectangle{}
	}

	if a.pen.X+size.X >= Side {
		a.pen = image.Pt(0, a.shelfBottom)
	}
	if a.pen.Y+size.Y >= Side {
		a.full = true
		return image.Rectangle{}
	}

	cell := image.Rectangle{Min: a.pen, Max: a.pen.Add(size)}
	a.pen.X += size.X + 1
	a.shelfBottom = max(a.shelfBottom, cell.Max.Y+1)
	a.dirtyTop = min(a.dirtyTop, cell.Min.Y)
	a.dirtyBottom = max(a.dirtyBottom, cell.Max.Y)
	return cell
}
