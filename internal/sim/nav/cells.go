package nav

import (
	"math"

	"github.com/hindsight/hindsight/physics"
)

// cellUnits is the width of the smallest cell.
const cellUnits = 32

// cellSize counts how often a cell is doubled.
type cellSize uint8

const largestSize cellSize = 4

func (s cellSize) units() float64 { return float64(int(cellUnits) << s) }

// cell is the column and the row of one of the smallest cells.
type cell struct{ column, row int32 }

func gridLine(units float64) int32 { return int32(math.Floor(units / cellUnits)) }

func cellOf(point vec) cell { return cell{gridLine(point.X), gridLine(point.Y)} }

// block returns the column and the row, among the largest cells, of the one that holds this.
func (c cell) block() cell { return cell{c.column >> largestSize, c.row >> largestSize} }

// quarter takes the cell of some size that holds this one, and says which quarter that is of the next larger.
func (c cell) quarter(size cellSize) int32 { return (c.column>>size)&1 + 2*((c.row>>size)&1) }

// squareOf returns the cell of some size that holds a point, at the point's height.
func squareOf(size cellSize, point vec) physics.Box {
	units := size.units()
	least := vec{X: float64(gridLine(point.X)>>size) * units, Y: float64(gridLine(point.Y)>>size) * units, Z: point.Z}
	return physics.Box{Min: least, Max: least.Add(vec{X: units, Y: units})}
}

// cellIndex finds nodes by their place on the plan. Each of the largest cells is a quadtree, so that one lookup serves
// every size.
type cellIndex struct {
	roots map[cell]quadID // by block
	quads []quad
}

// quadID is one more than an index in quads, or zero.
type quadID int32

type quad struct {
	first    nodeID // the others of the cell follow by node.below
	quarters [4]quadID
}

// firstAt returns the first node of a smallest cell, and of each larger cell that holds it. An empty cell has none.
func (x *cellIndex) firstAt(c cell) (first [largestSize + 1]nodeID) {
	for size := range first {
		first[size] = none
	}
	id := x.roots[c.block()]
	for size := largestSize; id != 0; size-- {
		q := &x.quads[id-1]
		first[size] = q.first
		if size == 0 {
			break
		}
		id = q.quarters[c.quarter(size-1)]
	}
	return first
}

// push makes a node the first in its cell, and returns the one that was, or none.
func (x *cellIndex) push(n nodeID, size cellSize, c cell) (below nodeID) {
	id := x.roots[c.block()]
	if id == 0 {
		id = x.newQuad()
		x.roots[c.block()] = id
	}
	for larger := largestSize; larger > size; larger-- {
		quarter := c.quarter(larger - 1)
		part := x.quads[id-1].quarters[quarter]
		if part == 0 {
			part = x.newQuad()
			x.quads[id-1].quarters[quarter] = part
		}
		id = part
	}
	below = x.quads[id-1].first
	x.quads[id-1].first = n
	return below
}

func (x *cellIndex) newQuad() quadID {
	x.quads = append(x.quads, quad{first: none})
	return quadID(len(x.quads))
}
