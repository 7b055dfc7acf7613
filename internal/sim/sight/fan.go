package sight

import (
	"github.com/hindsight/hindsight/physics"
)

// line is a straight line in a plane, as its height at x = 0 and its slope.
type line struct{ height, slope float64 }

func (l line) at(x float64) float64 { return l.height + float64(l.slope*x) }

// fan is a convex set of lines: those between its corners.
type fan struct {
	corners [maxFanCorners]line
	count   int
}

const maxFanCorners = 12

// limit is the demand that a line pass a point on one side: above it if side is 1, and below if it is -1.
type limit struct{ x, height, side float64 }

func (l limit) opposite() limit { return limit{l.x, l.height, -l.side} }

func (l limit) margin(corner line) float64 { return float64((corner.at(l.x) - l.height) * l.side) }

// thinUnits is the margin below which a fan holds no line that its neighbour does not.
const thinUnits = 1e-7

// keep writes the lines of f that obey a limit into another fan, and reports whether there are any. Without room for
// another corner it keeps them all.
func (f *fan) keep(l limit, into *fan) bool {
	var margins [maxFanCorners]float64
	some := false
	all := true
	for i, corner := range f.corners[:f.count] {
		margins[i] = l.margin(corner)
		some = some || margins[i] > thinUnits
		all = all && margins[i] >= 0
	}
	if !some {
		return false
	}

	var kept fan
	for i := 0; i < f.count && !all; i++ {
		if kept.count+2 > maxFanCorners {
			all = true
			break
		}
		next := (i + 1) % f.count
		if margins[i] >= 0 {
			kept.corners[kept.count] = f.corners[i]
			kept.count++
		}
		if (margins[i] >= 0) != (margins[next] >= 0) {
			a := f.corners[i]
			b := f.corners[next]
			share := margins[i] / (margins[i] - margins[next])
			kept.corners[kept.count] = line{physics.Lerp(a.height, b.height, share), physics.Lerp(a.slope, b.slope, share)}
			kept.count++
		}
	}
	if all {
		*into = *f
	} else {
		*into = kept
	}
	return true
}

// middle returns a line well inside the fan.
func (f *fan) middle() (mean line) {
	for _, corner := range f.corners[:f.count] {
		mean.height += corner.height
		mean.slope += corner.slope
	}
	return line{mean.height / float64(f.count), mean.slope / float64(f.count)}
}

// rising returns the lines that do not fall, and that meet two spans in the plane of x and another axis.
func rising(from, to *span, axis int) (f fan, some bool) {
	through := func(x0, h0, x1, h1 float64) line {
		slope := (h1 - h0) / (x1 - x0)
		return line{h0 - float64(slope*x0), slope}
	}
	steepest := through(from.high[0], from.low[axis], to.low[0], to.high[axis])
	if !(steepest.slope > 0) {
		return f, false
	}

	// These are the lines that meet the first span, up to that slope.
	f.corners[0], f.corners[1] = line{from.low[axis], 0}, line{from.high[axis], 0}
	f.corners[2] = line{from.high[axis] - float64(steepest.slope*from.low[0]), steepest.slope}
	f.corners[3] = steepest
	f.count = 4
	some = f.keep(limit{to.high[0], to.low[axis], 1}, &f) && f.keep(limit{to.low[0], to.high[axis], -1}, &f)
	return f, some
}
