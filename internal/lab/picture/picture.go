// Package picture draws a lab's results, as PNG, SVG or PDF. All text is drawn as plain text.
package picture

import (
	"bytes"
	"fmt"
	"image/color"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// The Okabe-Ito colours, which people with any common colour blindness can tell apart.
var (
	blue    = color.NRGBA{0, 114, 178, 255}
	orange  = color.NRGBA{230, 159, 0, 255}
	green   = color.NRGBA{0, 158, 115, 255}
	red     = color.NRGBA{213, 94, 0, 255}
	grey    = color.NRGBA{130, 130, 130, 255}
	palette = []color.NRGBA{blue, orange, grey, green, red, {86, 180, 233, 255}, {204, 121, 167, 255}}
)

func formatOf(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}

// Check says, before a long run, why a picture could not be saved at a path. An empty path is no picture.
func Check(path string) error {
	if path != "" && !slices.Contains([]string{"png", "svg", "pdf"}, formatOf(path)) {
		return fmt.Errorf("cannot draw %q: end the name with .png, .svg or .pdf", path)
	}
	return CheckFolder(path)
}

// CheckFolder is Check for a file of any kind.
func CheckFolder(path string) error {
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return fmt.Errorf("cannot write %q: there is no folder %s", path, filepath.Dir(path))
	}
	return nil
}

// WriteFile replaces a file whole or not at all. It writes into a device or a pipe, and through a link.
func WriteFile(path string, data io.Reader) error {
	info, missing := os.Lstat(path)
	if missing == nil && !info.Mode().IsRegular() {
		all, err := io.ReadAll(data)
		if err != nil {
			return err
		}
		return os.WriteFile(path, all, 0o644)
	}
	if err := atomic.WriteFile(path, data); err != nil || missing == nil {
		return err
	}
	return os.Chmod(path, 0o644)
}

func save(path string, width, height vg.Length, paint func(draw.Canvas)) error {
	canvas, err := draw.NewFormattedCanvas(width, height, formatOf(path))
	if err != nil {
		return err
	}
	const margin = 10
	whole := draw.New(canvas)
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	paint(draw.Crop(whole, margin, -margin, margin, -margin))
	var data bytes.Buffer
	if _, err := canvas.WriteTo(&data); err != nil {
		return err
	}
	return WriteFile(path, &data)
}

func style(points vg.Length) text.Style {
	return text.Style{Color: color.Black, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: points}, Handler: plot.DefaultTextHandler}
}

func newPlot(title string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.Title.TextStyle.Font, p.Title.Padding = title, style(13).Font, 8
	for _, label := range []*text.Style{&p.X.Label.TextStyle, &p.Y.Label.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label, &p.Legend.TextStyle} {
		label.Font = style(10).Font
	}
	p.Legend.Padding = 3
	return p
}

// painter is a plot.Plotter.
type painter func(draw.Canvas, *plot.Plot)

func (paint painter) Plot(c draw.Canvas, p *plot.Plot) { paint(c, p) }

// swatch is a colour in a legend.
type swatch color.NRGBA

func (s swatch) Thumbnail(c *draw.Canvas) {
	fill(c, color.NRGBA(s), c.Min.X, c.Min.Y, c.Max.X, c.Max.Y)
}

func fill(c *draw.Canvas, with color.Color, left, bottom, right, top vg.Length) {
	c.FillPolygon(with, []vg.Point{{X: left, Y: bottom}, {X: right, Y: bottom}, {X: right, Y: top}, {X: left, Y: top}})
}

// place returns the index of a name in a list, which it adds to if need be.
func place(names *[]string, name string) int {
	if !slices.Contains(*names, name) {
		*names = append(*names, name)
	}
	return slices.Index(*names, name)
}
