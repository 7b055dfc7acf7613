package physics

// A long sweep crosses terrain block by block, and looks inside only the blocks that it passes at the ground's height.
// A block is blockSide of those of the level below on a side. The lowest level is the cells.
const (
	terrainLevels = 3
	blockBits     = 2
	blockSide     = 1 << blockBits
)

// terrainBlocks has the span of heights of each block of one level, row by row.
type terrainBlocks struct {
	columns, rows int
	spans         []heightSpan
}

func (t *Terrain) measureBlocks() {
	for i := range t.blocks {
		side := blockSide << (blockBits * i)
		level := &t.blocks[i]
		level.columns, level.rows = (t.columns+side-1)/side, (t.rows+side-1)/side
		level.spans = make([]heightSpan, 0, level.columns*level.rows)
		for row := 0; row < t.rows; row += side {
			for column := 0; column < t.columns; column += side {
				cells := cellRange{column, min(column+side, t.columns) - 1, row, min(row+side, t.rows) - 1}
				level.spans = append(level.spans, t.spanOf(cells))
			}
		}
	}
}

func (t *Terrain) meet(c *triangleCaster, long bool) {
	cells := t.cellsUnder(&c.bounds)
	if long {
		t.cross(c, cells)
		return
	}
	for row := cells.firstRow; row <= cells.lastRow; row++ {
		for column := cells.firstColumn; column <= cells.lastColumn; column++ {
			t.meetCell(c, column, row, c.bounds.Min.Z, c.bounds.Max.Z)
		}
	}
}

// meetCell takes the heights between which the sweep passes the cell.
func (t *Terrain) meetCell(c *triangleCaster, column, row int, low, high float64) {
	at := row*(t.columns+1) + column
	near, far := t.heights[at:at+2], t.heights[at+t.columns+1:][:2]
	h := [...]float64{float64(near[0]), float64(near[1]), float64(far[0]), float64(far[1])}
	passesOver := h[0] < low && h[1] < low && h[2] < low && h[3] < low
	if passesOver || h[0] > high && h[1] > high && h[2] > high && h[3] > high || t.Hole(column, row) {
		return
	}
	var halves [2]Triangle
	t.cell(column, row, &halves)
	c.meet(&halves[0])
	c.meet(&halves[1])
}

// crossing is a long sweep in cells. It goes furthest along its major axis, which is X unless it is swapped.
type crossing struct {
	*triangleCaster
	terrain      *Terrain
	swapped      bool
	major, minor crossingAxis
	halfHeight   float64
}

type crossingAxis struct {
	from, travel, half float64
	first, last        int // of the cells under the sweep's bounds
}

func (t *Terrain) cross(c *triangleCaster, cells cellRange) {
	if cells.lastColumn < cells.firstColumn {
		return
	}
	from := c.from.Sub(t.origin).Scale(t.cellsPerUnit)
	travel := c.travel.Scale(t.cellsPerUnit)
	half := c.halfWithMargin()
	x := crossing{
		triangleCaster: c, terrain: t, halfHeight: half.Z,
		major: crossingAxis{from.X, travel.X, float64(half.X * t.cellsPerUnit), cells.firstColumn, cells.lastColumn},
		minor: crossingAxis{from.Y, travel.Y, float64(half.Y * t.cellsPerUnit), cells.firstRow, cells.lastRow},
	}
	if size := travel.abs(); size.Y > size.X {
		x.swapped = true
		x.major, x.minor = x.minor, x.major
	}
	x.through(terrainLevels, cellRange{0, MaxTerrainCells, 0, MaxTerrainCells})
}

// through visits some blocks of a level, strip by strip, or for level zero some cells. The range's columns are along the
// major axis.
func (x *crossing) through(level int, within cellRange) {
	shift := blockBits * level
	side := float64(int(1) << shift)
	strip, last := max(within.firstColumn, x.major.first>>shift), min(within.lastColumn, x.major.last>>shift)
	firstRow, lastRow := max(within.firstRow, x.minor.first>>shift), min(within.lastRow, x.minor.last>>shift)
	step := 1
	count := last - strip + 1
	if x.major.travel < 0 {
		strip = last
		step = -1
	}

	for ; count > 0; count, strip = count-1, strip+step {
		enter, leave := x.major.during(float64(float64(strip)*side), side)
		if enter > x.limit() {
			return
		}
		left, right := between(x.minor.from, x.minor.travel, enter, leave, x.minor.half)
		low, high := between(x.from.Z, x.travel.Z, enter, leave, x.halfHeight)
		if right < 0 || left > MaxTerrainCells {
			continue
		}
		end := min(lastRow, int(right)>>shift)
		for row := max(firstRow, int(left)>>shift); row <= end; row++ {
			x.visit(level, strip, row, low, high)
		}
	}
}

func (x *crossing) visit(level, strip, across int, low, high float64) {
	column, row := strip, across
	if x.swapped {
		column, row = row, column
	}
	if level == 0 {
		x.terrain.meetCell(x.triangleCaster, column, row, low, high)
		return
	}
	blocks := &x.terrain.blocks[level-1]
	if span := blocks.spans[row*blocks.columns+column]; float64(span.high) >= low && float64(span.low) <= high {
		x.through(level-1, cellRange{strip * blockSide, (strip+1)*blockSide - 1, across * blockSide, (across+1)*blockSide - 1})
	}
}

// during returns the fractions of the sweep between which it is over a strip.
func (a *crossingAxis) during(start, width float64) (enter, leave float64) {
	if a.travel == 0 {
		return 0, 1
	}
	enter, leave = (start-a.half-a.from)/a.travel, (start+width+a.half-a.from)/a.travel
	if a.travel < 0 {
		enter, leave = leave, enter
	}
	return within(enter, 0, 1), within(leave, 0, 1)
}

// between returns what a moving interval covers between two fractions of its travel.
func between(from, travel, enter, leave, half float64) (low, high float64) {
	low, high = from+float64(travel*enter), from+float64(travel*leave)
	if travel < 0 {
		low, high = high, low
	}
	return low - half, high + half
}
