package sight

import (
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// hills is a level's terrain, for proofs. Its zero value hides nothing.
type hills struct {
	ground *physics.Terrain
	// holes has a box round each hole, or each row of them.
	holes *physics.World
}

func hillsOf(ground *physics.Terrain) hills {
	if ground == nil {
		return hills{}
	}
	var holes []physics.Brush
	columns, rows, _ := ground.Size()
	for row := range rows {
		for column := 0; column < columns; column++ {
			first := column
			for column < columns && ground.Hole(column, row) {
				column++
			}
			if column > first {
				box := physics.Box{Min: ground.Corner(first, row), Max: ground.Corner(column, row+1)}
				box.Min.Z, box.Max.Z = -physics.MaxCoordinate, physics.MaxCoordinate
				holes = append(holes, physics.BoxBrush(box, physics.LayerSolid))
			}
		}
	}
	return hills{ground, physics.NewWorld(holes)}
}

// hides reports whether there is a place between two volumes at which all lines between them are underground. Those
// lines start above the ground, so each has met it, unless it went down a hole or came in from beyond the edge.
func (h *hills) hides(from, to *Volume) bool {
	const maxSamples = 48
	if !h.holds(from) || !h.holds(to) {
		return false
	}
	near, far := from.box(), to.box()
	distance := from.middle.Dist(to.middle)
	_, _, cellUnits := h.ground.Size()
	origin := h.ground.Corner(0, 0)
	samples := int(min(distance/cellUnits+2, maxSamples))
	for i := 1; i < samples; i++ {
		share := float64(i) / float64(samples)
		section := physics.Box{Min: near.Min.Lerp(far.Min, share), Max: near.Max.Lerp(far.Max, share)}
		top := section.Max.Z + float64(maps.TerrainDrawnError*distance)
		// One corner of the grid rules out most sections.
		offset := section.Min.Sub(origin)
		if h.ground.Corner(int(offset.X/cellUnits), int(offset.Y/cellUnits)).Z <= top {
			continue
		}
		if low, _, whole := h.ground.Span(section); whole && low > top {
			return !h.passesHole(near, far)
		}
	}
	return false
}

// holds reports whether a volume is over the terrain, and cannot be reached from under it.
func (h *hills) holds(v *Volume) bool {
	bounds := h.ground.Bounds()
	within := v.low[0] >= bounds.Min.X && v.low[1] >= bounds.Min.Y && v.high[0] <= bounds.Max.X && v.high[1] <= bounds.Max.Y
	ground, _, found := h.ground.Ground(v.middle)
	return within && found && v.middle.Z >= ground.Z
}

func (h *hills) passesHole(near, far physics.Box) bool {
	size := near.Translate(near.Center().Scale(-1)).Union(far.Translate(far.Center().Scale(-1)))
	hit := h.holes.Trace(physics.Sweep{From: near.Center(), To: far.Center(), Box: size.Grow(1), Layers: physics.LayerSolid})
	return hit.StartSolid || hit.Fraction < 1
}
