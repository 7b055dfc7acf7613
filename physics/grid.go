package physics

// grid rounds boxes outwards to whole cells, of which a world spans a million a side. A corner then fits one word,
// and two boxes are compared on all axes at once. It only culls, so its rounding changes no result.
type grid struct {
	origin       Vec3
	cellsPerUnit float64
}

const (
	cellBits = 20
	lastCell = 1<<cellBits - 1
	// Each coordinate has a spare bit above it, which a subtraction borrows from.
	laneBits  = cellBits + 1
	guardBits = (1 | 1<<laneBits | 1<<(2*laneBits)) << cellBits
)

type packedBox struct{ low, high uint64 }

func gridOver(bounds Box) grid {
	size := bounds.Max.Sub(bounds.Min)
	return grid{bounds.Min, (lastCell - 1) / max(size.X, size.Y, size.Z, 1)}
}

func (g *grid) cell(coordinate, origin float64) uint64 {
	switch cell := float64((coordinate - origin) * g.cellsPerUnit); {
	case cell >= lastCell:
		return lastCell
	case cell > 0:
		return uint64(int64(cell))
	}
	return 0 // also for NaN
}

func (g *grid) pack(b *Box) packedBox {
	return packedBox{
		g.cell(b.Min.X, g.origin.X) | g.cell(b.Min.Y, g.origin.Y)<<laneBits | g.cell(b.Min.Z, g.origin.Z)<<(2*laneBits),
		g.cell(b.Max.X, g.origin.X) | g.cell(b.Max.Y, g.origin.Y)<<laneBits | g.cell(b.Max.Z, g.origin.Z)<<(2*laneBits),
	}
}

func (b packedBox) overlaps(other packedBox) bool {
	return ((b.high|guardBits)-other.low)&((other.high|guardBits)-b.low)&guardBits == guardBits
}

// gridLine is a sweep in cells.
type gridLine [3]struct {
	// Where the sweep starts, in cells, widened by the swept box: for testing against a box's low and high sides.
	fromLow, fromHigh float64
	perCell           float64 // of the sweep's length; zero if it hardly moves along this axis
}

// line takes the half size of the swept box, with any margin.
func (g *grid) line(from, travel, half Vec3) (line gridLine) {
	const (
		roundingCells = 2
		minMoveCells  = 1e-6
	)
	start := from.Sub(g.origin).array()
	along := travel.array()
	reach := half.array()

	for axis := range line {
		center := float64(start[axis] * g.cellsPerUnit)
		margin := float64(reach[axis]*g.cellsPerUnit) + roundingCells
		line[axis].fromLow = center + margin
		line[axis].fromHigh = center - margin
		if cells := float64(along[axis] * g.cellsPerUnit); cells > minMoveCells || cells < -minMoveCells {
			line[axis].perCell = 1 / cells
		}
	}
	return line
}

// reaches reports whether the sweep comes near a box that overlaps its bounds, within a fraction of its length.
func (l *gridLine) reaches(b packedBox, fraction float64) bool {
	enter, leave := 0.0, fraction
	for axis := range l {
		a := &l[axis]
		near := float64((float64(int64(b.low&lastCell)) - a.fromLow) * a.perCell)
		far := float64((float64(int64(b.high&lastCell)) - a.fromHigh) * a.perCell)
		b.low, b.high = b.low>>laneBits, b.high>>laneBits
		if a.perCell == 0 {
			continue
		}
		if a.perCell < 0 {
			near, far = far, near
		}
		if near > enter {
			enter = near
		}
		if far < leave {
			leave = far
		}
	}
	return enter <= leave
}
