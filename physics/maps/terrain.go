package maps

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"

	"github.com/hindsight/hindsight/internal/plumbing/gltf"
	"github.com/hindsight/hindsight/physics"
)

// MaxCovers limits the covers of a [Terrain].
const MaxCovers = 4

// TerrainDrawnError is how far above or below the real terrain the drawn one may be, as a share of its distance from the
// camera: about a pixel. Line of sight allows for it.
const TerrainDrawnError = 0.001

// Terrain is a level's ground, and how it looks.
type Terrain struct {
	Ground *physics.Terrain
	// The first cover lies everywhere, and each later one over those before it. With none, it is grass, and rock where
	// it is steep. There are at most MaxCovers.
	Covers []Cover
}

// Cover is one kind of ground, such as sand. It lies where all of its conditions hold, and fades out at their edges.
type Cover struct {
	// Texture repeats every RepeatUnits, which is 4 m if zero. If it is nil, the cover is Color with a generated grain.
	Texture     image.Image
	RepeatUnits float64
	Color       color.Color

	// It lies on slopes of at least MinDegrees, and of at most MaxDegrees unless that is zero.
	MinDegrees, MaxDegrees float64
	// It lies between two heights, unless both are zero.
	MinHeight, MaxHeight float64
	// Mask, if set, is stretched over the terrain as a heightmap is. The cover lies where that is white.
	Mask image.Image
}

func (t *Terrain) check() error {
	switch {
	case t.Ground == nil:
		return errors.New("the terrain has no Ground")
	case len(t.Covers) > MaxCovers:
		return fmt.Errorf("the terrain has %d covers; the limit is %d", len(t.Covers), MaxCovers)
	}
	for i, cover := range t.Covers {
		for _, picture := range []image.Image{cover.Texture, cover.Mask} {
			if picture != nil && picture.Bounds().Empty() {
				return fmt.Errorf("the terrain's cover %d has an empty image", i)
			}
		}
	}
	return nil
}

// ReadHeightmap makes ground from a PNG, which should have 16 bits of grey. It fills an area: black is at the area's
// floor and white at its top, and the picture's top edge is at the greatest Y. Each pixel is a corner of the grid. One that
// is more than half transparent makes a hole of the cell to its right and below it.
//
// Cells are square, so the area's extent along Y follows from its width and the picture's shape.
func ReadHeightmap(data []byte, area physics.Box) (*physics.Terrain, error) {
	ground, _, err := readHeightmap(data, func(int, int) physics.Box { return area })
	return ground, err
}

// readHeightmap also reports whether the picture has 16 bits.
func readHeightmap(data []byte, areaOf func(columns, rows int) physics.Box) (ground *physics.Terrain, fine bool, err error) {
	size, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, false, fmt.Errorf("the heightmap is no PNG: %w", err)
	}
	if min(size.Width, size.Height) < 2 || max(size.Width, size.Height) > physics.MaxTerrainCells+1 {
		return nil, false, fmt.Errorf("the heightmap is %dx%d pixels: use 2 to %d a side", size.Width, size.Height, physics.MaxTerrainCells+1)
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, false, fmt.Errorf("the heightmap is broken or cut short: %w", err)
	}

	columns, rows := size.Width-1, size.Height-1
	area := areaOf(columns, rows)
	pixel := func(column, row int) color.NRGBA64 {
		if c, straight := picture.At(column, rows-row).(color.NRGBA); straight { // a conversion would lose a hole's height
			return color.NRGBA64{R: uint16(c.R) * 0x101, A: uint16(c.A) * 0x101}
		}
		return color.NRGBA64Model.Convert(picture.At(column, rows-row)).(color.NRGBA64) //nolint:forcetypeassert // that is the model's type
	}
	config := physics.TerrainConfig{
		Origin: area.Min, Columns: columns, Rows: rows, CellUnits: (area.Max.X - area.Min.X) / float64(columns),
		Height: func(column, row int) float64 {
			return float64(float64(pixel(column, row).R) / math.MaxUint16 * (area.Max.Z - area.Min.Z))
		},
		Hole: func(column, row int) bool { return pixel(column, row+1).A < math.MaxUint16/2 },
	}
	ground, err = physics.NewTerrain(config)
	model := size.ColorModel
	return ground, model == color.Gray16Model || model == color.RGBA64Model || model == color.NRGBA64Model, err
}

// heightmapKey is the custom property that makes a node terrain. It names a PNG beside the level.
const heightmapKey = "heightmap"

// addTerrain centres the ground on a node. Its properties "width" and "height" are in the file's units.
func (b *builder) addTerrain(p *Prefab, in *gltf.Node, here place, at *physics.Affine) error {
	const usualCellMetres, usualHeightMetres = 2, 100
	if b.Terrain != nil {
		return errors.New("a level can have only one terrain")
	}
	name, err := gltf.CleanName(blenderPath(in.Keys[heightmapKey]))
	if err != nil {
		return err
	}
	data, err := p.beside(name)
	if err != nil {
		return err
	}
	keys := &entity{Entity: Entity{Keys: in.Keys}, place: here}
	units := UnitsPerMetre * cmp.Or(b.options.MetresPerUnit, p.metresPerUnit)
	ground, fine, err := readHeightmap(data, func(columns, rows int) physics.Box {
		width := float64(b.positive(keys, "width", float64(usualCellMetres*columns)) * units)
		half := physics.Vec3{X: width, Y: width * float64(rows) / float64(columns)}.Scale(0.5)
		top := physics.Vec3{Z: b.positive(keys, "height", usualHeightMetres)}.Scale(units)
		return physics.Box{Min: at.Origin.Sub(half), Max: at.Origin.Add(half).Add(top)}
	})
	if err != nil {
		return fmt.Errorf("%.200q: %w", name, err)
	}
	if !fine {
		b.warn(here, "the heightmap has only 256 heights, so its slopes are stepped: save it with 16 bits")
	}
	b.Terrain = &Terrain{Ground: ground}
	return nil
}
