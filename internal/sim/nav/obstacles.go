package nav

import (
	"math"
	"slices"
	"sort"

	"github.com/hindsight/hindsight/physics"
)

// An obstacle is something that has been put in the level during play. The graph stays as it is. A search leaves out the
// edges that cross an obstacle, and may go by its corners instead.

// Obstacle is a box that is turned about the vertical.
type Obstacle struct {
	ID     uint32
	Box    physics.Box // about Origin
	Origin vec
	Yaw    float64
}

type obstacle struct {
	Obstacle
	forward vec
	// zone is where a walker's origin cannot be, in the obstacle's axes. It leaves out what can be stepped onto.
	zone    physics.Box
	corners []corner
	nodes   []nodeID
	survey  uint32
	// addition is how many obstacles were added before it.
	addition uint64
}

// corner is a place just clear of an obstacle's own corner.
type corner struct {
	origin vec
	host   nodeID
	// vertex is its number in the search with this stamp.
	vertex nodeID
	stamp  uint64
}

// maxObstacleUnits limits each side of an obstacle. Of a larger one, only so much about its middle counts.
const maxObstacleUnits = 4096

// SetObstacles replaces the obstacles. Only those that have changed cost more than a look-up.
func (f *Finder) SetObstacles(all []Obstacle) {
	f.surveys++
	for _, now := range all {
		id := now.ID
		if known := f.obstacles[id]; known == nil || known.Obstacle != now {
			f.removeObstacle(id)
			f.addObstacle(id, now)
		}
		f.obstacles[id].survey = f.surveys
	}
	if len(all) == len(f.obstacles) {
		return
	}
	for id, known := range f.obstacles {
		if known.survey != f.surveys {
			f.removeObstacle(id)
		}
	}
}

// HasObstacle reports whether the last call of SetObstacles had one with an id.
func (f *Finder) HasObstacle(id uint32) bool { return f.obstacles[id] != nil }

func (f *Finder) removeObstacle(id uint32) {
	gone := f.obstacles[id]
	if gone == nil {
		return
	}
	for _, n := range gone.nodes {
		f.near[n] = slices.DeleteFunc(f.near[n], func(o *obstacle) bool { return o == gone })
		if len(f.near[n]) == 0 {
			delete(f.near, n)
		}
	}
	delete(f.obstacles, id)
	at := len(f.byAge) - len(f.addedSince(gone.addition))
	f.byAge = slices.Delete(f.byAge, at, at+1)
}

// addedSince returns the present obstacles that were not among the first so many to be added.
func (f *Finder) addedSince(additions uint64) []*obstacle {
	first := sort.Search(len(f.byAge), func(i int) bool { return f.byAge[i].addition >= additions })
	return f.byAge[first:]
}

func (f *Finder) addObstacle(id uint32, given Obstacle) {
	const slackUnits, clearUnits = 1, 6
	move := &f.level.move
	o := &obstacle{Obstacle: given, forward: vec{X: 1}.RotateZ(given.Yaw), addition: f.additions}
	f.obstacles[id] = o
	f.byAge = append(f.byAge, o)
	f.additions++
	limits := pointBox(given.Box.Center()).Grow(maxObstacleUnits / 2)
	box := physics.Box{Min: limits.Nearest(given.Box.Min), Max: limits.Nearest(given.Box.Max)}
	o.zone = box.Grow(f.level.halfWidth() - slackUnits)
	o.zone.Min.Z, o.zone.Max.Z = box.Min.Z-move.Standing.Max.Z, box.Max.Z-move.Standing.Min.Z-move.StepHeight

	// A hull does not turn, so it needs more room beside a wall that is askew.
	round := box.Grow(f.level.halfWidth()*(math.Abs(o.forward.X)+math.Abs(o.forward.Y)) + clearUnits)
	round.Min.Z, round.Max.Z = o.zone.Min.Z, o.zone.Max.Z
	place := physics.Place(given.Origin, physics.Angles{Yaw: given.Yaw}, 1)
	if !f.level.bounds.Grow(maxObstacleUnits).Contains(place.Point(round.Center())) {
		return
	}
	for n := range f.within(place.Box(round).Grow(cellUnits)) {
		o.nodes = append(o.nodes, n)
		f.near[n] = append(f.near[n], o)
	}

	p := prober{level: f.level}
	for _, x := range [...]float64{round.Min.X, round.Max.X} {
		for _, y := range [...]float64{round.Min.Y, round.Max.Y} {
			column := physics.Box{Min: place.Point(vec{X: x, Y: y, Z: round.Min.Z}), Max: place.Point(vec{X: x, Y: y, Z: round.Max.Z})}
			for n := range f.within(column) {
				o.corners = append(o.corners, corner{origin: p.placeIn(&f.nodes[n], column.Min), host: n})
			}
		}
	}
}

func (o *obstacle) crosses(from, to vec) bool {
	local := func(point vec) vec {
		point = point.Sub(o.Origin)
		return vec{X: point.Dot(o.forward), Y: o.forward.Cross(point).Z, Z: point.Z}
	}
	from, to = local(from), local(to)
	enter, leave := spanOnPlan(from, to.Sub(from), &o.zone)
	if enter > leave {
		return false
	}
	first, last := physics.Lerp(from.Z, to.Z, enter), physics.Lerp(from.Z, to.Z, leave)
	return max(first, last) >= o.zone.Min.Z && min(first, last) <= o.zone.Max.Z
}

// obstructed reports whether a way crosses one of the obstacles that are near a node.
func (f *Finder) obstructed(n nodeID, from, to vec) bool {
	return len(f.near) > 0 && slices.ContainsFunc(f.near[n], func(o *obstacle) bool { return o.crosses(from, to) })
}

// obstructedNear is obstructed for a short way that may be in no node.
func (f *Finder) obstructedNear(from, to vec) bool {
	if len(f.near) == 0 {
		return false
	}
	for n := range f.within(pointBox(from).Grow(cellUnits)) {
		if f.obstructed(n, from, to) {
			return true
		}
	}
	return false
}
