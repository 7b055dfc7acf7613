package sight

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/physics"
)

// Volume is everywhere that an eye or a body may be before anyone next asks.
type Volume struct {
	// Tick is when it was worked out, or zero.
	Tick int64
	span
	middle vec
	// asked is the box that it was asked to hold, before walls cut that down.
	asked physics.Box
	// clusters are those of a compiled map that it touches. There are none if that cannot be told.
	clusters []int
}

// Reach says how far something may get from a point.
type Reach struct {
	From vec
	// Stopped is how far it may move, which walls limit. Overhang is then added, as what sticks out may pass through them.
	Stopped, Overhang physics.Box
}

func (r *Reach) bounds() physics.Box {
	return physics.Box{Min: r.Stopped.Min.Add(r.Overhang.Min), Max: r.Stopped.Max.Add(r.Overhang.Max)}.Translate(r.From)
}

// Holds reports whether a volume still holds all of a reach that its walls do not stop.
func (v *Volume) Holds(reach *Reach) bool {
	needed := reach.bounds()
	return v.asked.Contains(needed.Min) && v.asked.Contains(needed.Max) && v.box().Contains(reach.From)
}

// Fill works out a volume, and keeps its storage.
func (v *Volume) Fill(s *Scene, reach *Reach, tick int64) {
	v.Tick = tick
	v.middle = reach.From
	v.span = spanOf(reach.Stopped.Translate(reach.From))
	v.asked = reach.bounds()

	// The floor comes first, as a wall seldom reaches below it.
	for _, axis := range [...]int{2, 0, 1} {
		v.stop(s, axis, &v.low[axis])
		v.stop(s, axis, &v.high[axis])
	}
	stopped := v.box()
	v.span = spanOf(physics.Box{Min: stopped.Min.Add(reach.Overhang.Min), Max: stopped.Max.Add(reach.Overhang.Max)})
	v.findClusters(s, reach)
}

// stop draws one side of a volume in to a wall that closes off its whole cross-section.
func (v *Volume) stop(s *Scene, axis int, side *float64) {
	middle := coordsOf(v.middle)
	end := middle
	end[axis] = *side
	found := s.bulkBetween(v.middle, vecOf(end), nil)
	if found.Brush == nil {
		return
	}

	bounds := found.span
	face := bounds.low[axis] + 2*seamUnits
	if *side < middle[axis] {
		face = bounds.high[axis] - 2*seamUnits
	}

	section := v.span
	budget := maxSectionBrushes
	section.low[axis], section.high[axis] = face, face
	between := (face-middle[axis])*(*side-face) > 0
	if between && s.fills(section, found, &budget) {
		*side = face - math.Copysign(2*seamUnits, *side-face)
	}
}

// maxSectionBrushes bounds the pieces of a wall that stops a volume.
const maxSectionBrushes = 6

// fills reports whether the scene's box brushes fill a flat span. It starts with piece, and seeks others for what is left.
func (s *Scene) fills(section span, piece wall, budget *int) bool {
	*budget--
	if *budget < 0 || piece.Brush == nil || len(piece.Slanted()) > 0 {
		return false
	}
	bounds := piece.span
	if !bounds.box().Overlaps(section.box()) {
		return false
	}

	restFilled := func(rest span) bool {
		center := rest.box().Center()
		return s.fills(rest, s.wallBetween(center, center, nil), budget)
	}
	for axis := range 3 {
		if section.low[axis] < bounds.low[axis] {
			rest := section
			rest.high[axis] = bounds.low[axis]
			section.low[axis] = bounds.low[axis]
			if !restFilled(rest) {
				return false
			}
		}
		if section.high[axis] > bounds.high[axis] {
			rest := section
			rest.low[axis] = bounds.high[axis]
			section.high[axis] = bounds.high[axis]
			if !restFilled(rest) {
				return false
			}
		}
	}
	return true
}

// findClusters lists the clusters that the volume touches and that can be reached from its middle, by way of clusters
// of which each sees the next.
func (v *Volume) findClusters(s *Scene, reach *Reach) {
	v.clusters = v.clusters[:0]
	if s.Map == nil || s.Map.Cluster(v.middle) < 0 {
		return
	}

	v.clusters = append(slices.Grow(v.clusters, usualClusters), s.Map.Cluster(v.middle))
	v.clusters = s.Map.AppendClusters(v.clusters, reach.Overhang.Translate(v.middle))
	reached := len(v.clusters)
	v.clusters = s.Map.AppendClusters(v.clusters, v.box())
	for from := 0; from < reached; from++ {
		for i := reached; i < len(v.clusters); i++ {
			if s.Map.ClusterSees(v.clusters[from], v.clusters[i]) {
				v.clusters[reached], v.clusters[i] = v.clusters[i], v.clusters[reached]
				reached++
			}
		}
	}
	v.clusters = v.clusters[:reached]
}

const usualClusters = 32

func (s *Scene) clustersSee(from, to *Volume) bool {
	for _, own := range from.clusters {
		for _, other := range to.clusters {
			if s.Map.ClusterSees(own, other) {
				return true
			}
		}
	}
	return false
}
