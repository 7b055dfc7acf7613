// Package sight decides what a level hides from a player.
package sight

import (
	"slices"

	"github.com/hindsight/hindsight/internal/level"
	"github.com/hindsight/hindsight/physics"
)

// Spread is where something may get to before anyone next asks: its own place, then the furthest free points
// around it, level and then up and down.
type Spread struct {
	Tick   int64
	points [7]physics.Vec3
	// The clusters of the points, without repeats. There are none where the map has no visibility data.
	clusters [7]int
	count    int
}

// Clustered reports whether a map's visibility data covers the spread.
func (s *Spread) Clustered() bool { return s.count > 0 }

var spreadDirections = [6]physics.Vec3{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}}

// sightLines pairs the points of two spreads: first the likeliest to be clear.
var sightLines = [][2]uint8{
	{0, 0}, {5, 5}, {1, 1}, {2, 2}, {3, 3}, {4, 4}, {6, 6},
	{0, 1}, {0, 2}, {0, 3}, {0, 4}, {1, 0}, {2, 0}, {3, 0}, {4, 0}, {0, 5}, {5, 0},
}

// Around works out a spread of some units about a point.
func (s *Spread) Around(l *level.Level, center physics.Vec3, units float64, tick int64) {
	s.Tick, s.points[0], s.count = tick, center, 0
	for i, direction := range spreadDirections {
		s.points[i+1] = l.Trace(physics.Sweep{From: center, To: center.AddScaled(direction, units), Layers: physics.LayerSolid}).End
	}
	if l.Map == nil || l.Map.Cluster(center) < 0 {
		return
	}
	for _, point := range s.points {
		if cluster := l.Map.Cluster(point); cluster >= 0 && !slices.Contains(s.clusters[:s.count], cluster) {
			s.clusters[s.count] = cluster
			s.count++
		}
	}
}

// Sight is one viewer's means to cast rays.
type Sight struct {
	// Rays is what is left of its budget.
	Rays int
	// The last few obstacles are tried first, which is free: one wall hides much.
	obstacles [4]*physics.Brush
}

// Sees reports whether the level may let one spread see another. A compiled map answers from its visibility data.
// Any other is asked with rays, which spend a budget; once that is gone the answer is yes.
func Sees(l *level.Level, from, to *Spread, sight *Sight) bool {
	if from.Clustered() && to.Clustered() {
		return slices.ContainsFunc(to.clusters[:to.count], func(cluster int) bool { return seesCluster(l, from, cluster) })
	}
	for _, line := range sightLines {
		if !blocks(l, from.points[line[0]], to.points[line[1]], sight) {
			return true
		}
	}
	return false
}

func blocks(l *level.Level, from, to physics.Vec3, sight *Sight) bool {
	for i, known := range sight.obstacles {
		if known != nil && known.Stops(from, to) {
			sight.obstacles[0], sight.obstacles[i] = known, sight.obstacles[0]
			return true
		}
	}
	if sight.Rays--; sight.Rays < 0 {
		return false
	}
	brushes, ok := l.Collision.(*physics.World)
	if !ok {
		return l.Trace(physics.Sweep{From: from, To: to, Layers: physics.LayerSolid}).Fraction < 1
	}
	obstacle := brushes.Obstacle(from, to, physics.LayerSolid)
	if obstacle != nil {
		copy(sight.obstacles[1:], sight.obstacles[:])
		sight.obstacles[0] = obstacle
	}
	return obstacle != nil
}

// MaySee is a cheap test for something that happens at a point. It is false only if a compiled map rules it out.
func MaySee(l *level.Level, from *Spread, cluster int) bool {
	return from.count == 0 || cluster < 0 || seesCluster(l, from, cluster)
}

func seesCluster(l *level.Level, from *Spread, cluster int) bool {
	for _, own := range from.clusters[:from.count] {
		if l.Map.ClusterSees(own, cluster) {
			return true
		}
	}
	return false
}
