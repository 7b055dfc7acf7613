package level

import (
	"image"
	"iter"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// field is light on a grid. Points inside a wall are not known.
type field struct {
	area   image.Rectangle
	values []mgl32.Vec3
	known  []bool
}

func newField(area image.Rectangle) *field {
	n := area.Dx() * area.Dy()
	return &field{area, make([]mgl32.Vec3, n), make([]bool, n)}
}

func (f *field) index(x, y int) int {
	x, y = max(f.area.Min.X, min(x, f.area.Max.X-1)), max(f.area.Min.Y, min(y, f.area.Max.Y-1))
	return (y-f.area.Min.Y)*f.area.Dx() + x - f.area.Min.X
}

func (f *field) set(i int, value mgl32.Vec3) {
	f.values[i] = value
	f.known[i] = true
}

// points yields the index and place of each point of the field in r.
func (f *field) points(r image.Rectangle) iter.Seq2[int, image.Point] {
	r = r.Intersect(f.area)
	return func(yield func(int, image.Point) bool) {
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for x := r.Min.X; x < r.Max.X; x++ {
				if !yield(f.index(x, y), image.Pt(x, y)) {
					return
				}
			}
		}
	}
}

func around(p image.Point) image.Rectangle { return image.Rect(p.X-1, p.Y-1, p.X+2, p.Y+2) }

// onEdge reports whether the light jumps next to a point.
func (f *field) onEdge(p image.Point) bool {
	own := f.values[f.index(p.X, p.Y)]
	for i := range f.points(around(p)) {
		if f.known[i] && f.values[i].Sub(own).Len() > 0.25+0.25*min(own.Len(), f.values[i].Len()) {
			return true
		}
	}
	return false
}

// spread gives unknown points the mean of their known neighbours, so that the
// dark inside a wall does not bleed out, and the rest a fallback.
func (f *field) spread(fallback mgl32.Vec3) {
	for range 2 {
		known := slices.Clone(f.known)
		for i, p := range f.points(f.area) {
			if known[i] {
				continue
			}
			sum := mgl32.Vec3{}
			n := float32(0)
			for j := range f.points(around(p)) {
				if known[j] {
					sum = sum.Add(f.values[j])
					n++
				}
			}
			f.values[i] = fallback
			if n > 0 {
				f.set(i, sum.Mul(1/n))
			}
		}
	}
}

// between blends the four points around a place.
func (f *field) between(x, y float32) mgl32.Vec3 {
	i, j := floor(x), floor(y)
	s, t := x-float32(i), y-float32(j)
	row := func(j int) mgl32.Vec3 {
		return f.values[f.index(i, j)].Mul(1 - s).Add(f.values[f.index(i+1, j)].Mul(s))
	}
	return row(j).Mul(1 - t).Add(row(j + 1).Mul(t))
}
