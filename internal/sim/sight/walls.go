package sight

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/internal/sim/spatial"
	"github.com/hindsight/hindsight/physics"
)

// maxGrowths bounds how far one box is grown along an axis, in neighbours.
const maxGrowths = 64

// Brushes over largeUnits in two directions are tried first. Those under leastUnits are trim, which only plugs holes.
const leastUnits, largeUnits = 48, 192

// SetLevel takes a level's terrain, its meshes' walls and its solid brushes in a form that hides as much with fewer: each box is grown through its
// neighbours as far as it stays solid, so that a wall built of many is one. A nil level hides nothing.
func (s *Scene) SetLevel(level *physics.World) {
	var boxes, kept []physics.Brush
	s.hills = hillsOf(level.Terrain())
	for _, brush := range slices.AppendSeq(meshSlabs(level), level.Brushes(physics.LayerSolid)) {
		if len(brush.Slanted()) > 0 {
			kept = append(kept, brush)
		} else {
			boxes = append(boxes, brush)
		}
	}

	built := &Scene{tiers: [3]*physics.World{physics.NewWorld(boxes)}}
	var grown []physics.Box
	for _, brush := range boxes {
		size := coordsOf(brush.Bounds().Max.Sub(brush.Bounds().Min))
		thin := slices.Index(size[:], slices.Min(size[:]))
		for _, order := range [...][3]int{{thin + 1, thin + 2, thin}, {thin + 2, thin + 1, thin}} {
			s := spanOf(brush.Bounds())
			for _, axis := range order {
				built.grow(&s, axis%3, &s.low[axis%3], -1)
				built.grow(&s, axis%3, &s.high[axis%3], 1)
			}
			grown = append(grown, s.box())
		}
	}
	for _, box := range largest(grown) {
		kept = append(kept, physics.BoxBrush(box, physics.LayerSolid))
	}

	var large, small, trim []physics.Brush
	for _, brush := range kept {
		size := coordsOf(brush.Bounds().Max.Sub(brush.Bounds().Min))
		slices.Sort(size[:])
		if size[1] >= largeUnits {
			large = append(large, brush)
		} else if size[1] >= leastUnits {
			small = append(small, brush)
		} else {
			trim = append(trim, brush)
		}
	}
	s.tiers = [...]*physics.World{physics.NewWorld(large), physics.NewWorld(small), physics.NewWorld(trim)}
}

// grow moves one side of a solid span outwards, a neighbour at a time.
func (s *Scene) grow(solid *span, axis int, side *float64, outwards float64) {
	for range maxGrowths {
		slab := spanOf(solid.box().Grow(-2 * seamUnits))
		slab.low[axis] = *side + float64(2*seamUnits*outwards)
		slab.high[axis] = slab.low[axis]
		center := slab.box().Center()
		next := s.wallBetween(center, center, nil)
		if next.Brush == nil {
			return
		}

		bounds := spanOf(next.Bounds())
		end := bounds.high[axis]
		if outwards < 0 {
			end = bounds.low[axis]
		}

		slab.low[axis], slab.high[axis] = min(*side, end)+2*seamUnits, max(*side, end)-2*seamUnits
		budget := 4 * maxSectionBrushes
		if slab.low[axis] > slab.high[axis] || !s.fills(slab, next, &budget) {
			return
		}
		*side = end
	}
}

// largest drops the boxes that lie inside others.
func largest(boxes []physics.Box) (kept []physics.Box) {
	var index spatial.Index
	var near []uint32
	volume := func(b physics.Box) float64 {
		size := b.Max.Sub(b.Min)
		return size.X * size.Y * size.Z
	}
	slices.SortStableFunc(boxes, func(a, b physics.Box) int { return cmp.Compare(volume(b), volume(a)) })
	for _, box := range boxes {
		near = index.Overlapping(physics.Box{Min: box.Center(), Max: box.Center()}, near[:0])
		if slices.ContainsFunc(near, func(i uint32) bool { return kept[i].Contains(box.Min) && kept[i].Contains(box.Max) }) {
			continue
		}
		if len(kept) <= math.MaxUint16 { // all that an index holds
			index.Set(uint32(len(kept)), box)
		}
		kept = append(kept, box)
	}
	return kept
}
