package physics

import (
	"cmp"
	"fmt"
	"iter"
	"math"
)

// MaxTerrainCells limits each side of a [Terrain].
const MaxTerrainCells = 4096

// TerrainConfig describes ground as heights on a square grid.
type TerrainConfig struct {
	// Origin is the corner with the least X and Y, at a height of zero.
	Origin Vec3
	// It is Columns cells along X and Rows along Y, each CellUnits wide.
	Columns, Rows int
	CellUnits     float64
	// Height gives each corner's height above Origin. It is called for columns 0 to Columns, and rows 0 to Rows.
	Height func(column, row int) float64
	// Hole, if set, says which cells have no ground, as at the mouth of a cave.
	Hole func(column, row int) bool
	// Layers is LayerSolid if zero.
	Layers Layers
}

// Terrain is a heightfield. Each cell is two triangles, which share the diagonal from its least corner to its greatest.
// It takes four bytes a cell.
type Terrain struct {
	origin        Vec3
	columns, rows int
	cellUnits     float64
	cellsPerUnit  float64
	heights       []float32 // row by row, and in the world's Z
	holes         []uint64  // a bit for each cell; nil if there are none
	layers        Layers
	bounds        Box
	blocks        [terrainLevels]terrainBlocks
}

// NewTerrain samples the ground that a config describes.
func NewTerrain(config TerrainConfig) (*Terrain, error) {
	switch {
	case min(config.Columns, config.Rows) < 1 || max(config.Columns, config.Rows) > MaxTerrainCells:
		return nil, fmt.Errorf("the terrain is %d by %d cells: use 1 to %d a side", config.Columns, config.Rows, MaxTerrainCells)
	case !(config.CellUnits >= 1):
		return nil, fmt.Errorf("the terrain's cells are %v units wide: use at least 1", config.CellUnits)
	case config.Height == nil:
		return nil, fmt.Errorf("the terrain has no Height function")
	}
	t := &Terrain{
		origin: config.Origin, columns: config.Columns, rows: config.Rows, layers: cmp.Or(config.Layers, LayerSolid),
		cellUnits: config.CellUnits, cellsPerUnit: 1 / config.CellUnits,
		heights: make([]float32, 0, (config.Columns+1)*(config.Rows+1)),
	}
	low, high := infinity, -infinity
	for row := range t.rows + 1 {
		for column := range t.columns + 1 {
			height := float32(config.Origin.Z + config.Height(column, row))
			if !finite(float64(height)) {
				return nil, fmt.Errorf("the terrain's height at column %d, row %d is %v", column, row, height)
			}
			t.heights = append(t.heights, height)
			low, high = min(low, float64(height)), max(high, float64(height))
			if config.Hole != nil && column < t.columns && row < t.rows && config.Hole(column, row) {
				t.cutHole(column, row)
			}
		}
	}
	far := t.Corner(t.columns, t.rows)
	t.bounds = Box{Vec3{t.origin.X, t.origin.Y, low}, Vec3{far.X, far.Y, high}}
	if !withinLimits(t.bounds) {
		return nil, fmt.Errorf("the terrain reaches beyond %d units from the origin", MaxCoordinate)
	}
	t.measureBlocks()
	return t, nil
}

func (t *Terrain) cutHole(column, row int) {
	if t.holes == nil {
		t.holes = make([]uint64, t.columns*t.rows/64+1)
	}
	cell := row*t.columns + column
	t.holes[cell/64] |= 1 << (cell % 64)
}

// Size returns the number of cells along X and along Y, and the width of each.
func (t *Terrain) Size() (columns, rows int, cellUnits float64) {
	return t.columns, t.rows, t.cellUnits
}

// Bounds returns the smallest box that holds the terrain.
func (t *Terrain) Bounds() Box { return t.bounds }

// Corner returns a corner of the grid, counting from zero up to the size.
func (t *Terrain) Corner(column, row int) Vec3 {
	return Vec3{
		t.origin.X + float64(float64(column)*t.cellUnits),
		t.origin.Y + float64(float64(row)*t.cellUnits),
		float64(t.heights[row*(t.columns+1)+column]),
	}
}

// Hole reports whether a cell has no ground.
func (t *Terrain) Hole(column, row int) bool {
	cell := uint(row*t.columns + column)
	return t.holes != nil && t.holes[cell/64]>>(cell%64)&1 != 0
}

// Ground returns the point of the terrain that is straight above or below another, and its normal. It is false off the
// edge, and in a hole.
func (t *Terrain) Ground(point Vec3) (ground, normal Vec3, ok bool) {
	point.Z = t.bounds.Min.Z
	if !t.bounds.Contains(point) {
		return ground, normal, false
	}
	cells := t.cellsUnder(&Box{point, point})
	column, row := cells.firstColumn, cells.firstRow
	var halves [2]Triangle
	t.cell(column, row, &halves)
	half := &halves[0]
	if point.Y-half.A.Y > point.X-half.A.X {
		half = &halves[1]
	}
	normal = half.Normal()
	point.Z -= point.Sub(half.A).Dot(normal) / normal.Z
	return point, normal, !t.Hole(column, row)
}

// cell writes a cell's triangles.
func (t *Terrain) cell(column, row int, halves *[2]Triangle) {
	least, greatest := t.Corner(column, row), t.Corner(column+1, row+1)
	at := row*(t.columns+1) + column
	halves[0].set(least, Vec3{greatest.X, least.Y, float64(t.heights[at+1])}, greatest, t.layers)
	halves[1].set(least, greatest, Vec3{least.X, greatest.Y, float64(t.heights[at+t.columns+1])}, t.layers)
}

// cellRange is a rectangle of cells, or of blocks, with its last column and row. It is empty if a last is before a first.
type cellRange struct{ firstColumn, lastColumn, firstRow, lastRow int }

func (t *Terrain) cellsUnder(box *Box) cellRange {
	if !overlap(box, &t.bounds) {
		return cellRange{0, -1, 0, -1}
	}
	return cellRange{
		t.cellAt(box.Min.X-t.origin.X, t.columns), t.cellAt(box.Max.X-t.origin.X, t.columns),
		t.cellAt(box.Min.Y-t.origin.Y, t.rows), t.cellAt(box.Max.Y-t.origin.Y, t.rows),
	}
}

// cellAt returns the nearest of some cells to a distance from the origin.
func (t *Terrain) cellAt(units float64, cells int) int {
	switch at := float64(units * t.cellsPerUnit); {
	case at >= float64(cells):
		return cells - 1
	case at > 0:
		return int(at)
	}
	return 0
}

// Span returns the heights of the lowest and the highest corner of the cells over and under an area, whatever its own
// height. It is false unless there is ground everywhere there.
func (t *Terrain) Span(area Box) (low, high float64, whole bool) {
	area.Min.Z, area.Max.Z = t.bounds.Min.Z, t.bounds.Max.Z
	if !holds(&t.bounds, &area) {
		return 0, 0, false
	}
	cells := t.cellsUnder(&area)
	for row := cells.firstRow; row <= cells.lastRow && t.holes != nil; row++ {
		for column := cells.firstColumn; column <= cells.lastColumn; column++ {
			if t.Hole(column, row) {
				return 0, 0, false
			}
		}
	}
	span := t.spanOf(cells)
	return float64(span.low), float64(span.high), true
}

type heightSpan struct{ low, high float32 }

func (t *Terrain) spanOf(cells cellRange) heightSpan {
	span := heightSpan{math.MaxFloat32, -math.MaxFloat32}
	for row := cells.firstRow; row <= cells.lastRow+1; row++ {
		for _, height := range t.heights[row*(t.columns+1):][cells.firstColumn : cells.lastColumn+2] {
			if height < span.low {
				span.low = height
			}
			if height > span.high {
				span.high = height
			}
		}
	}
	return span
}

// TrianglesIn visits the triangles whose bounds overlap an area. A nil Terrain has none.
func (t *Terrain) TrianglesIn(area Box) iter.Seq[Triangle] {
	return func(yield func(Triangle) bool) {
		if t == nil {
			return
		}
		var halves [2]Triangle
		cells := t.cellsUnder(&area)
		for row := cells.firstRow; row <= cells.lastRow; row++ {
			for column := cells.firstColumn; column <= cells.lastColumn; column++ {
				t.cell(column, row, &halves)
				for i := 0; i < len(halves) && !t.Hole(column, row); i++ {
					if !halves[i].beside(&area) && !yield(halves[i]) {
						return
					}
				}
			}
		}
	}
}
