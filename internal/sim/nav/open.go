package nav

import (
	"math"

	"github.com/hindsight/hindsight/physics"
)

// A cell is open if one unbroken walkable floor covers it and a walker's width around it, with headroom and nothing else.

// floor is the heights of an open cell's floor.
type floor struct {
	low, high float64
	isTerrain bool
}

// surveyor finds open cells.
type surveyor struct {
	*level
	tops []physics.Box
}

// largestOpen returns the largest open cell about a footing, or false if not even the smallest is open.
func (s *surveyor) largestOpen(rest *footing) (size cellSize, found floor, ok bool) {
	for next := range largestSize + 1 {
		larger, open := s.openAbout(next, rest)
		if !open {
			break
		}
		size = next
		found = larger
		ok = true
	}
	return size, found, ok
}

// openAbout returns the floor of the cell of some size about a footing, if that is open.
func (s *surveyor) openAbout(size cellSize, rest *footing) (floor, bool) {
	if s.world == nil || rest.mover != 0 {
		return floor{}, false
	}
	area := squareOf(size, rest.origin).Grow(s.halfWidth() + 1)
	if found, open := s.openTerrain(area, rest); open || rest.wet {
		return found, open
	}
	return s.openFloor(area, rest)
}

func (s *surveyor) feet(rest *footing) float64 { return rest.origin.Z + s.move.Standing.Min.Z }

// room returns the space that walkers on a floor take up.
func (s *surveyor) room(area physics.Box, of floor) physics.Box {
	area.Min.Z = of.low
	area.Max.Z = of.high + s.move.Standing.Max.Z - s.move.Standing.Min.Z + 1
	return area
}

func (s *surveyor) walkable(t *physics.Triangle) bool {
	normal := t.B.Sub(t.A).Cross(t.C.Sub(t.A))
	return normal.Z*normal.Z >= s.move.WalkableNormalZ*s.move.WalkableNormalZ*normal.Dot(normal)
}

// bare reports whether a room has nothing in it but terrain.
func (s *surveyor) bare(room physics.Box) bool {
	for range s.world.MeshTrianglesIn(room, s.blocking) {
		return false
	}
	for range s.world.BrushesIn(room, s.blocking) {
		return false
	}
	return !s.hasFeature(room, ^physics.Layers(0))
}

func (s *surveyor) openTerrain(area physics.Box, rest *footing) (found floor, open bool) {
	terrain := s.world.Terrain()
	if terrain == nil {
		return found, false
	}
	found.low, found.high, open = terrain.Span(area)
	if !open || s.feet(rest) < found.low-1 {
		return found, false
	}
	found.isTerrain = true
	found.high = max(found.high, s.feet(rest)) // a swimmer is above the ground
	room := s.room(area, found)
	if !s.bare(room) {
		return found, false
	}
	for t := range terrain.TrianglesIn(room) {
		if !s.walkable(&t) {
			return found, false
		}
	}
	return found, true
}

// openFloor takes a level floor of boxes, or one of triangles that keeps near the plane underfoot.
func (s *surveyor) openFloor(area physics.Box, rest *footing) (floor, bool) {
	const touchUnits = 0.5
	feet := s.feet(rest)
	if rest.normal.Z == 1 {
		level := floor{low: feet - touchUnits, high: feet}
		if s.openBoxes(s.room(area, level), feet) {
			return floor{low: feet, high: feet}, true
		}
	}
	size := area.Max.X - area.Min.X
	rise := size*(math.Abs(rest.normal.X)+math.Abs(rest.normal.Y))/rest.normal.Z + size/16 + touchUnits
	return s.openMesh(area, floor{low: feet - rise, high: feet + rise})
}

func (s *surveyor) openBoxes(room physics.Box, feet float64) bool {
	s.tops = s.tops[:0]
	for brush := range s.world.BrushesIn(room, s.blocking) {
		if brush.Bounds().Max.Z > feet {
			return false
		}
		if len(brush.Slanted()) == 0 {
			s.tops = append(s.tops, brush.Bounds())
		}
	}
	room.Min.Z = feet
	for range s.world.MeshTrianglesIn(room, s.blocking) {
		return false
	}
	return covered(room, s.tops) && s.hasOnlyAir(room)
}

// hasOnlyAir reports whether a room has no terrain, water or feature.
func (s *surveyor) hasOnlyAir(room physics.Box) bool {
	for range s.world.Terrain().TrianglesIn(room) {
		return false
	}
	for range s.world.BrushesIn(room, physics.LayerWater) {
		return false
	}
	return !s.hasFeature(room, ^physics.Layers(0))
}

// covered reports whether some boxes cover an area on the plan.
func covered(area physics.Box, boxes []physics.Box) bool {
	if area.Min.X >= area.Max.X || area.Min.Y >= area.Max.Y {
		return true
	}
	for i, box := range boxes {
		if box.Min.X >= area.Max.X || box.Max.X <= area.Min.X || box.Min.Y >= area.Max.Y || box.Max.Y <= area.Min.Y {
			continue
		}
		west, east := area, area
		west.Max.X = box.Min.X
		east.Min.X = box.Max.X
		area.Min.X, area.Max.X = max(area.Min.X, box.Min.X), min(area.Max.X, box.Max.X)
		south, north := area, area
		south.Max.Y = box.Min.Y
		north.Min.Y = box.Max.Y
		rest := boxes[i+1:]
		return covered(west, rest) && covered(east, rest) && covered(south, rest) && covered(north, rest)
	}
	return false
}

// openMesh reports whether the triangles in a room are one walkable sheet, which stays between some heights. They are if
// each edge over the area belongs to two of them, and just one lies over its middle.
func (s *surveyor) openMesh(area physics.Box, within floor) (floor, bool) {
	room := s.room(area, within)
	for range s.world.BrushesIn(room, s.blocking) {
		return within, false
	}
	if !s.hasOnlyAir(room) {
		return within, false
	}
	found := floor{low: math.Inf(1), high: math.Inf(-1)}
	probe := area.Center().Add(vec{X: 0.137, Y: 0.291}) // off any edge that is drawn on a grid
	var unpaired uint64
	layers := 0
	for t := range s.world.MeshTrianglesIn(room, s.blocking) {
		crossed := false
		for _, edge := range [...][2]vec{{t.A, t.B}, {t.B, t.C}, {t.C, t.A}} {
			if crossesPlan(edge[0], edge[1], &area) {
				crossed = true
				unpaired ^= hashOf(edge[0]) * hashOf(edge[1])
			}
		}
		isOver := liesOver(&t, probe)
		if !crossed && !isOver {
			continue
		}
		if !s.walkable(&t) {
			return within, false
		}
		if isOver {
			layers++
		}
		heights := heightsOver(&t, &area)
		found = floor{low: min(found.low, heights.low), high: max(found.high, heights.high)}
	}
	return found, unpaired == 0 && layers == 1 && found.low >= within.low && found.high <= within.high
}

// hashOf is odd, and the same for corners that differ only by rounding, as those of two copies of a mesh may.
func hashOf(corner vec) uint64 {
	const stepsPerUnit = 16
	var hash uint64
	for _, units := range [...]float64{corner.X, corner.Y, corner.Z} {
		mixer := physics.NewRand(hash, uint64(int64(math.Round(units*stepsPerUnit))))
		hash = mixer.Uint64()
	}
	return hash | 1
}

// crossesPlan reports whether a segment touches an area on the plan.
func crossesPlan(from, to vec, area *physics.Box) bool {
	enter, leave := spanOnPlan(from, to.Sub(from), area)
	return enter <= leave
}

// spanOnPlan returns the fractions of a way, from 0 to 1, between which it is over an area.
func spanOnPlan(from, way vec, area *physics.Box) (enter, leave float64) {
	enter, leave = 0, 1
	for _, axis := range [...][4]float64{{from.X, way.X, area.Min.X, area.Max.X}, {from.Y, way.Y, area.Min.Y, area.Max.Y}} {
		start, travel := axis[0], axis[1]
		low, high := axis[2], axis[3]
		if travel == 0 {
			if start < low || start > high {
				return 1, 0
			}
			continue
		}
		near, far := (low-start)/travel, (high-start)/travel
		enter, leave = max(enter, min(near, far)), min(leave, max(near, far))
	}
	return enter, leave
}

func liesOver(t *physics.Triangle, point vec) bool {
	side := func(from, to vec) bool { return to.Sub(from).Cross(point.Sub(from)).Z > 0 }
	return side(t.A, t.B) == side(t.B, t.C) && side(t.B, t.C) == side(t.C, t.A)
}

// heightsOver bounds the heights of the part of a walkable triangle that is over an area.
func heightsOver(t *physics.Triangle, area *physics.Box) floor {
	normal := t.Normal()
	center := area.Center()
	middle := center.Z - center.Sub(t.A).Dot(normal)/normal.Z
	rise := (area.Max.X - center.X) * (math.Abs(normal.X) + math.Abs(normal.Y)) / math.Abs(normal.Z)
	bounds := t.Bounds()
	return floor{low: max(middle-rise, bounds.Min.Z), high: min(middle+rise, bounds.Max.Z)}
}
