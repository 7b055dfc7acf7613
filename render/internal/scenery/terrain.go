package scenery

import (
	"encoding/binary"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// Terrain is drawn as copies of one square grid, each of which takes its heights from a texture. A quadtree says how large
// a square each copy covers. A skirt round each hides the cracks between those of different sizes.

// PatchCells is the side of that grid.
const PatchCells = 16

// Terrain is ground that is ready to upload. Its textures have a texel for each corner.
type Terrain struct {
	Width, Height int
	Origin        mgl32.Vec3
	CellUnits     float32
	// Heights has the bits of a float32 in each texel. Shape has the normal's X and Y, and then 0 for a hole. Weights has
	// the share of each cover.
	Heights, Shape, Weights []byte
	HasHoles                bool
	// Covers are RGBA pictures, CoverSide a side.
	Covers      [][]byte
	RepeatUnits [maps.MaxCovers]float32
	// Shown has the patches to draw in this pass: a column, a row, the cells between vertices, and the skirt's depth.
	Shown []mgl32.Vec4

	ground *physics.Terrain
	root   *patch
}

type patch struct {
	Box
	column, row, stride int
	// strays is how far it is from the true ground, at most.
	strays   float32
	children []*patch
}

func newTerrain(source *maps.Terrain) *Terrain {
	ground := source.Ground
	columns, rows, cellUnits := ground.Size()
	t := &Terrain{Width: columns + 1, Height: rows + 1, Origin: single(ground.Corner(0, 0)), CellUnits: float32(cellUnits), ground: ground}
	texels := 4 * t.Width * t.Height
	t.Heights, t.Shape, t.Weights = make([]byte, 0, texels), make([]byte, 0, texels), make([]byte, 0, texels)
	covers := t.setCovers(source.Covers)
	for row := range t.Height {
		for column := range t.Width {
			height := t.heightAt(column, row)
			normal := physics.Vec3{
				X: t.heightAt(column-1, row) - t.heightAt(column+1, row), Y: t.heightAt(column, row-1) - t.heightAt(column, row+1), Z: 2 * cellUnits,
			}.Normalize()
			whole := byte(math.MaxUint8)
			if column < columns && row < rows && ground.Hole(column, row) {
				whole = 0
				t.HasHoles = true
			}
			weights := weigh(covers, height, normal, cellUnits, float64(column)/float64(columns), 1-float64(row)/float64(rows))
			t.Heights = binary.LittleEndian.AppendUint32(t.Heights, math.Float32bits(float32(height)))
			t.Shape = append(t.Shape, shareByte(normal.X/2+0.5), shareByte(normal.Y/2+0.5), whole, 0)
			t.Weights = append(t.Weights, weights[:]...)
		}
	}

	stride := 1
	for stride*PatchCells < max(columns, rows) {
		stride *= 2
	}
	t.root = t.newPatch(0, 0, stride)
	return t
}

func shareByte(share float64) byte { return byte(share*math.MaxUint8 + 0.5) }

func (t *Terrain) heightAt(column, row int) float64 {
	return t.ground.Corner(min(max(column, 0), t.Width-1), min(max(row, 0), t.Height-1)).Z
}

func (t *Terrain) newPatch(column, row, stride int) *patch {
	p := &patch{column: column, row: row, stride: stride}
	lastColumn, lastRow := min(column+stride*PatchCells, t.Width-1), min(row+stride*PatchCells, t.Height-1)
	bounds := physics.Box{Min: t.ground.Corner(column, row), Max: t.ground.Corner(lastColumn, lastRow)}
	bounds.Max.Z = bounds.Min.Z
	for y := row; y <= lastRow; y++ {
		for x := column; x <= lastColumn; x++ {
			height := t.heightAt(x, y)
			if height < bounds.Min.Z {
				bounds.Min.Z = height
			} else if height > bounds.Max.Z {
				bounds.Max.Z = height
			}
			if stride > 1 {
				p.strays = max(p.strays, abs(float32(height-t.coarseHeight(x, y, stride))))
			}
		}
	}
	p.Box = boxOf(bounds)

	half := stride / 2 * PatchCells
	for y := row; half > 0 && y < lastRow; y += half {
		for x := column; x < lastColumn; x += half {
			p.children = append(p.children, t.newPatch(x, y, stride/2))
		}
	}
	return p
}

// coarseHeight returns the height at a corner, as it is drawn with only every so many.
func (t *Terrain) coarseHeight(column, row, stride int) float64 {
	left, bottom := column&^(stride-1), row&^(stride-1)
	right, top := min(left+stride, t.Width-1), min(bottom+stride, t.Height-1)
	x, y := float64(column-left)/float64(max(right-left, 1)), float64(row-bottom)/float64(max(top-bottom, 1))
	least, greatest := t.heightAt(left, bottom), t.heightAt(right, top)
	if x >= y {
		between := t.heightAt(right, bottom)
		return least + x*(between-least) + y*(greatest-between)
	}
	between := t.heightAt(left, top)
	return least + y*(between-least) + x*(greatest-between)
}

// Show lists the patches that a view sees.
func (t *Terrain) Show(v *View) {
	t.Shown = t.Shown[:0]
	t.show(v, t.root)
}

func (t *Terrain) show(v *View, p *patch) {
	if !v.Sees(&p.Box) {
		return
	}
	distance := v.distance(&p.Box)
	if p.strays > maps.TerrainDrawnError*distance {
		for _, child := range p.children {
			t.show(v, child)
		}
		return
	}
	skirt := 2 * maps.TerrainDrawnError * (distance + 2*p.Half.Len())
	t.Shown = append(t.Shown, mgl32.Vec4{float32(p.column), float32(p.row), float32(p.stride), skirt})
}

// Grid returns the mesh that every patch is a copy of. A vertex is a column, a row, and 1 if it is the hem of the skirt.
func Grid() (vertices []mgl32.Vec3, indices []uint32) {
	const side = PatchCells + 3
	for y := range side {
		for x := range side {
			column, row := min(max(x-1, 0), PatchCells), min(max(y-1, 0), PatchCells)
			vertex := mgl32.Vec3{float32(column), float32(row), 0}
			if column != x-1 || row != y-1 {
				vertex[2] = 1
			}
			vertices = append(vertices, vertex)
			if at := uint32(y*side + x); x < side-1 && y < side-1 {
				indices = append(indices, at, at+1, at+side+1, at, at+side+1, at+side)
			}
		}
	}
	return vertices, indices
}
