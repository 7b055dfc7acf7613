package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/hindsight/hindsight/render/internal/glyphs"
)

// Point is a place on the screen, in screen units from the top left.
type Point struct{ X, Y float64 }

// Rect is an area of the screen, in screen units.
type Rect struct{ X, Y, Width, Height float64 }

// Contains reports whether p is inside r.
func (r Rect) Contains(p Point) bool {
	return p.X >= r.X && p.X < r.X+r.Width && p.Y >= r.Y && p.Y < r.Y+r.Height
}

// flatVertex is laid out as the flat shader reads it. Positions are pixels.
type flatVertex struct {
	position, uv mgl32.Vec2
	color        Color
}

// flatRun is the vertices, from first on, that share a texture. Text and shapes
// all use the glyph atlas, whose texture is nil here.
type flatRun struct {
	texture *Texture
	first   int
}

var solidUV = mgl32.Vec2{glyphs.Solid, glyphs.Solid}

func (f *Frame) useTexture(t *Texture) {
	if len(f.runs) == 0 || f.runs[len(f.runs)-1].texture != t {
		f.runs = append(f.runs, flatRun{t, len(f.flat)})
	}
}

func (f *Frame) pixel(p Point) mgl32.Vec2 {
	return mgl32.Vec2{float32(p.X * f.scale), float32(p.Y * f.scale)}
}

// snap rounds a rectangle to whole pixels, keeping one at least, so edges are crisp.
func (f *Frame) snap(r Rect) (low, high mgl32.Vec2) {
	edges := func(from, length float64) (float32, float32) {
		a, b := math.Round(from*f.scale), math.Round((from+length)*f.scale)
		if length > 0 {
			b = max(b, a+1)
		}
		return float32(a), float32(max(a, b))
	}
	low[0], high[0] = edges(r.X, r.Width)
	low[1], high[1] = edges(r.Y, r.Height)
	return low, high
}

func (f *Frame) quad(a, b, c, d flatVertex) { f.flat = append(f.flat, a, b, c, a, c, d) }

func (f *Frame) rectangle(low, high, lowUV, highUV mgl32.Vec2, top, bottom Color) {
	top, bottom = top.premultiplied(), bottom.premultiplied()
	f.quad(flatVertex{low, lowUV, top},
		flatVertex{mgl32.Vec2{high[0], low[1]}, mgl32.Vec2{highUV[0], lowUV[1]}, top},
		flatVertex{high, highUV, bottom},
		flatVertex{mgl32.Vec2{low[0], high[1]}, mgl32.Vec2{lowUV[0], highUV[1]}, bottom})
}

// Rect fills a rectangle. Like all 2D drawing it covers the world and the 2D
// calls before it.
func (f *Frame) Rect(r Rect, c Color) { f.Gradient(r, c, c) }

// Gradient fills a rectangle with a colour that changes from top to bottom.
func (f *Frame) Gradient(r Rect, top, bottom Color) {
	f.useTexture(nil)
	low, high := f.snap(r)
	f.rectangle(low, high, solidUV, solidUV, top, bottom)
}

// Image stretches a texture over a rectangle. A zero tint leaves it as it is.
func (f *Frame) Image(t *Texture, r Rect, tint Color) {
	f.useTexture(t)
	low, high := f.snap(r)
	f.rectangle(low, high, mgl32.Vec2{}, mgl32.Vec2{1, 1}, tint.orWhite(), tint.orWhite())
}

// RoundRect fills a rectangle with rounded corners.
func (f *Frame) RoundRect(r Rect, radius float64, c Color) {
	low, high := f.snap(r)
	round := min(float32(radius*f.scale), (high[0]-low[0])/2, (high[1]-low[1])/2)
	if !(round >= 1) {
		f.Rect(r, c)
		return
	}
	f.rounded(low.Add(mgl32.Vec2{round, round}), high.Sub(mgl32.Vec2{round, round}), round, c)
}

// Circle fills a circle.
func (f *Frame) Circle(centre Point, radius float64, c Color) {
	if radius > 0 {
		f.rounded(f.pixel(centre), f.pixel(centre), float32(radius*f.scale), c)
	}
}

// rounded fills all within radius pixels of a rectangle.
func (f *Frame) rounded(low, high mgl32.Vec2, radius float32, c Color) {
	const (
		maxSteps      = 16 // for each corner
		pixelsPerStep = 3  // of the radius
	)
	steps := 2 + int(min(radius/pixelsPerStep, maxSteps-2))
	var storage [4 * (maxSteps + 1)]rimPoint
	rim := storage[:0]
	for quarter, centre := range [4]mgl32.Vec2{high, {low[0], high[1]}, low, {high[0], low[1]}} {
		for i := range steps + 1 {
			sin, cos := math.Sincos(math.Pi / 2 * (float64(quarter) + float64(i)/float64(steps)))
			out := mgl32.Vec2{float32(cos), float32(sin)}
			rim = append(rim, rimPoint{centre.Add(out.Mul(radius)), out})
		}
	}

	f.convex(rim, c)
}

// Triangle fills a triangle.
func (f *Frame) Triangle(a, b, c Point, fill Color) {
	f.polygon(fill, f.pixel(a), f.pixel(b), f.pixel(c))
}

// Stroke draws a line on the screen.
func (f *Frame) Stroke(from, to Point, width float64, c Color) {
	a := f.pixel(from)
	b := f.pixel(to)
	pixels := width * f.scale
	if a == b || !(pixels > 0) {
		return
	}
	side := perpendicular(b.Sub(a)).Mul(float32(max(1, pixels) / 2))
	f.polygon(c.Fade(pixels), a.Add(side), b.Add(side), b.Sub(side), a.Sub(side))
}

// Arc draws part of a ring, starting at an angle in degrees clockwise from the
// top and going on for sweep degrees. A sweep of 360 closes it.
func (f *Frame) Arc(centre Point, radius, width, start, sweep float64, c Color) {
	const degreesPerStep = 6
	f.useTexture(nil)
	sweep = max(-360, min(sweep, 360))
	steps := 1 + int(math.Abs(sweep)/degreesPerStep)
	r := float32(radius * f.scale)
	half := float32(max(1, width*f.scale) / 2)
	radii := [4]float32{r - half - 0.5, r - half + 0.5, r + half - 0.5, r + half + 0.5}
	fill := c.Fade(width * f.scale).premultiplied()
	colors := [4]Color{1: fill, 2: fill}

	var last, next [4]flatVertex
	for i := 0; i <= steps; i++ {
		sin, cos := math.Sincos((start + sweep*float64(i)/float64(steps)) * math.Pi / 180)
		for j := range next {
			next[j] = flatVertex{f.pixel(centre).Add(mgl32.Vec2{float32(sin), float32(-cos)}.Mul(radii[j])), solidUV, colors[j]}
			if i > 0 && j > 0 {
				f.quad(last[j-1], last[j], next[j], next[j-1])
			}
		}
		last = next
	}
}

func perpendicular(v mgl32.Vec2) mgl32.Vec2 { return mgl32.Vec2{v[1], -v[0]}.Normalize() }

// rimPoint is a corner, and the step that moves both its edges out by a pixel.
type rimPoint struct{ at, out mgl32.Vec2 }

// polygon fills three or four corners that turn either way.
func (f *Frame) polygon(c Color, corners ...mgl32.Vec2) {
	u, v := corners[1].Sub(corners[0]), corners[2].Sub(corners[0])
	turn := u[0]*v[1] - u[1]*v[0]
	if turn == 0 {
		return
	}

	var rim [4]rimPoint
	n := len(corners)
	for i, at := range corners {
		before, after := perpendicular(at.Sub(corners[(i+n-1)%n])), perpendicular(corners[(i+1)%n].Sub(at))
		const leastMitre = 0.25 // which keeps a sharp corner from reaching far out
		rim[i] = rimPoint{at, before.Add(after).Mul(turn / mgl32.Abs(turn) / max(leastMitre, 1+before.Dot(after)))}
	}
	f.convex(rim[:n], c)
}

// convex fills a shape whose edge fades over one pixel, so it is smooth without
// multisampling.
func (f *Frame) convex(rim []rimPoint, c Color) {
	f.useTexture(nil)
	c = c.premultiplied()
	inner := func(p rimPoint) flatVertex { return flatVertex{p.at.Sub(p.out.Mul(0.5)), solidUV, c} }
	outer := func(p rimPoint) flatVertex { return flatVertex{p.at.Add(p.out.Mul(0.5)), solidUV, Color{}} }
	for i, p := range rim {
		next := rim[(i+1)%len(rim)]
		f.quad(inner(p), outer(p), outer(next), inner(next))
		if i >= 2 {
			f.flat = append(f.flat, inner(rim[0]), inner(rim[i-1]), inner(p))
		}
	}
}
