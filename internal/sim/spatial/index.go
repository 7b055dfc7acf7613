// Package spatial finds the entities whose boxes touch a box or a ray.
package spatial

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/physics"
)

const (
	// Up to this many entries a scan beats the grid.
	scanLimit = 96
	// The grid is flat and wraps, so it needs no bounds. Far places merely share cells.
	gridSide          = 128
	smallestCellUnits = 256
	maxCellsEach      = 64
	slotMask          = 1<<16 - 1
	// A coordinate beyond this, or NaN, is put in cell 0.
	maxCoordinate = 1 << 30
)

// Index holds one box for each id, keyed by the id's low 16 bits. Its zero value is empty. Queries change
// nothing, so several may run at once.
type Index struct {
	// QueryUnits, set before the first entry, is the usual width of a query if that is wide. It sizes the cells.
	QueryUnits float64

	entries []entry
	places  []int32 // by slot: one more than an index into entries
	cells   [][]uint16
	large   []uint16
}

type entry struct {
	box   physics.Box
	id    uint32
	cells cellRange
}

type cellRange struct{ x0, y0, x1, y1 int32 }

var nowhere = cellRange{math.MaxInt32, math.MaxInt32, math.MinInt32, math.MinInt32}

func (r cellRange) meets(other cellRange) bool {
	return r.x0 <= other.x1 && r.x1 >= other.x0 && r.y0 <= other.y1 && r.y1 >= other.y0
}

func (x *Index) cellUnits() float64 { return max(smallestCellUnits, x.QueryUnits/4) }

func cellOf(coordinate, cellUnits float64) int32 {
	if !(math.Abs(coordinate) < maxCoordinate) {
		return 0
	}
	return int32(math.Floor(coordinate / cellUnits))
}

func (x *Index) cellsOf(box physics.Box) cellRange {
	units := x.cellUnits()
	return cellRange{cellOf(box.Min.X, units), cellOf(box.Min.Y, units), cellOf(box.Max.X, units), cellOf(box.Max.Y, units)}
}

func (r cellRange) count() int64 { return int64(r.x1-r.x0+1) * int64(r.y1-r.y0+1) }

func (x *Index) cell(column, row int32) *[]uint16 {
	return &x.cells[row&(gridSide-1)*gridSide+column&(gridSide-1)]
}

// Set adds or moves an entry.
func (x *Index) Set(id uint32, box physics.Box) {
	slot := id & slotMask
	for int(slot) >= len(x.places) {
		x.places = append(x.places, 0)
	}

	if x.places[slot] == 0 {
		x.entries = append(x.entries, entry{box: box, id: id, cells: x.cellsOf(box)})
		x.places[slot] = int32(len(x.entries))
		if x.cells == nil && len(x.entries) > scanLimit {
			x.makeCells()
			for i := range x.entries[:len(x.entries)-1] {
				x.link(&x.entries[i], true)
			}
		}
		x.link(&x.entries[len(x.entries)-1], true)
		return
	}

	e := &x.entries[x.places[slot]-1]
	e.id = id
	e.box = box
	if cells := x.cellsOf(box); cells != e.cells {
		x.link(e, false)
		e.cells = cells
		x.link(e, true)
	}
}

// Remove drops an entry, if there is one.
func (x *Index) Remove(id uint32) {
	slot := id & slotMask
	if int(slot) >= len(x.places) || x.places[slot] == 0 {
		return
	}

	at := x.places[slot] - 1
	last := len(x.entries) - 1
	x.link(&x.entries[at], false)
	x.entries[at] = x.entries[last]
	x.places[x.entries[at].id&slotMask] = at + 1
	x.entries = x.entries[:last]
	x.places[slot] = 0
}

// makeCells gives every cell some room, so that walking into a new one allocates nothing.
func (x *Index) makeCells() {
	const room = 32
	x.cells = make([][]uint16, gridSide*gridSide)
	storage := make([]uint16, len(x.cells)*room)
	for i := range x.cells {
		x.cells[i] = storage[i*room:][:0:room]
	}
}

func (x *Index) link(e *entry, add bool) {
	if x.cells == nil {
		return
	}
	if e.cells.count() > maxCellsEach {
		change(&x.large, uint16(e.id), add)
		return
	}
	for row := e.cells.y0; row <= e.cells.y1; row++ {
		for column := e.cells.x0; column <= e.cells.x1; column++ {
			change(x.cell(column, row), uint16(e.id), add)
		}
	}
}

func change(list *[]uint16, slot uint16, add bool) {
	if add {
		*list = append(*list, slot)
	} else if at := slices.Index(*list, slot); at >= 0 {
		(*list)[at] = (*list)[len(*list)-1]
		*list = (*list)[:len(*list)-1]
	}
}

// Overlapping appends the ids whose boxes touch a box, in no fixed order.
func (x *Index) Overlapping(box physics.Box, ids []uint32) []uint32 {
	cells := x.cellsOf(box)
	if x.cells == nil || cells.count() > int64(len(x.entries)) {
		for i := range x.entries {
			if e := &x.entries[i]; overlap(&e.box, &box) {
				ids = append(ids, e.id)
			}
		}
		return ids
	}
	filter := filter{bounds: box}
	return x.gather(cells, nowhere, &filter, x.gatherLarge(&filter, ids))
}

// Along appends the ids whose boxes a sphere touches as it moves along a ray, in no fixed order.
func (x *Index) Along(ray physics.Ray, radius float64, ids []uint32) []uint32 {
	filter := filter{bounds: ray.Bounds().Grow(radius), ray: &ray, radius: radius}
	cellUnits := x.cellUnits()
	steps := float64(ray.Length/cellUnits) + 1
	walkCost := steps * (128 + radius) / 32 // as a number of entries scanned
	if x.cells == nil || !(walkCost < float64(len(x.entries))) {
		for i := range x.entries {
			if e := &x.entries[i]; filter.passes(&e.box) {
				ids = append(ids, e.id)
			}
		}
		return ids
	}

	ids = x.gatherLarge(&filter, ids)
	for from, before := 0.0, nowhere; from <= ray.Length; from += cellUnits {
		part := physics.Ray{From: ray.At(from), Dir: ray.Dir, Length: min(cellUnits, ray.Length-from)}
		cells := x.cellsOf(part.Bounds().Grow(radius))
		ids = x.gather(cells, before, &filter, ids)
		before = cells
	}
	return ids
}

// gather appends the entries in a range of cells, each once: from the first of its cells there. It skips those that
// reach into the range before, which has listed them.
func (x *Index) gather(cells, before cellRange, f *filter, ids []uint32) []uint32 {
	for row := cells.y0; row <= cells.y1; row++ {
		for column := cells.x0; column <= cells.x1; column++ {
			for _, slot := range *x.cell(column, row) {
				e := &x.entries[x.places[slot]-1]
				if max(e.cells.x0, cells.x0) != column || max(e.cells.y0, cells.y0) != row {
					continue
				}
				if !e.cells.meets(before) && f.passes(&e.box) {
					ids = append(ids, e.id)
				}
			}
		}
	}
	return ids
}

func (x *Index) gatherLarge(f *filter, ids []uint32) []uint32 {
	for _, slot := range x.large {
		if e := &x.entries[x.places[slot]-1]; f.passes(&e.box) {
			ids = append(ids, e.id)
		}
	}
	return ids
}

func overlap(a, b *physics.Box) bool {
	return a.Min.X <= b.Max.X && a.Max.X >= b.Min.X && a.Min.Y <= b.Max.Y && a.Max.Y >= b.Min.Y &&
		a.Min.Z <= b.Max.Z && a.Max.Z >= b.Min.Z
}

type filter struct {
	bounds physics.Box
	ray    *physics.Ray
	radius float64
}

func (f *filter) passes(box *physics.Box) bool {
	return overlap(box, &f.bounds) && (f.ray == nil || f.nearRay(box))
}

// nearRay looks for a separating axis across the ray; the overlap of the bounds has covered the other three.
func (f *filter) nearRay(box *physics.Box) bool {
	const slack = 1.0 / 64
	grow := physics.Vec3{X: f.radius + slack, Y: f.radius + slack, Z: f.radius + slack}
	half := grow.AddScaled(box.Max.Sub(box.Min), 0.5)
	dir := f.ray.Dir
	across := box.Center().Sub(f.ray.From).Cross(dir)
	x, y, z := math.Abs(dir.X), math.Abs(dir.Y), math.Abs(dir.Z)
	return math.Abs(across.Z) <= float64(half.X*y)+float64(half.Y*x) &&
		math.Abs(across.X) <= float64(half.Y*z)+float64(half.Z*y) &&
		math.Abs(across.Y) <= float64(half.X*z)+float64(half.Z*x)
}
