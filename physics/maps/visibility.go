package maps

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/physics"
)

// visibility is a compiled map's tree of clusters, and which of them see each other.
type visibility struct {
	nodes    []visibilityNode
	clusters int
	rowBytes int
	rows     []byte
}

type visibilityNode struct {
	plane physics.Plane
	// The sides in front and behind. Each is a later node, or else clusterZeroSide minus a cluster.
	sides [2]int32
}

// clusterZeroSide leaves -1 for a leaf that is in no cluster.
const clusterZeroSide = -2

// Cluster returns the region of a compiled map that holds point. It is -1 if
// the point is in a wall or the map has no visibility data.
func (m *Map) Cluster(point physics.Vec3) int {
	if m.visibility == nil {
		return -1
	}
	at := int32(0)
	for at >= 0 {
		node := &m.visibility.nodes[at]
		at = node.sides[0]
		if node.plane.Normal.Dot(point) < node.plane.Dist {
			at = node.sides[1]
		}
	}
	return int(clusterZeroSide - at)
}

// ClusterSees reports whether anything in cluster b may be visible from cluster
// a. It is true if either is unknown.
func (m *Map) ClusterSees(a, b int) bool {
	v := m.visibility
	if v == nil || a == b || min(a, b) < 0 || max(a, b) >= v.clusters {
		return true
	}
	return v.rows[a*v.rowBytes+b/8]>>(b%8)&1 != 0
}

// AppendClusters appends the regions of a compiled map that a box touches, and that the list lacks.
func (m *Map) AppendClusters(clusters []int, box physics.Box) []int {
	if m.visibility == nil {
		return clusters
	}
	budget := len(m.visibility.nodes) // a damaged map may share nodes
	return m.visibility.gather(clusters, 0, box.Center(), box.Max.Sub(box.Center()), &budget)
}

func (v *visibility) gather(clusters []int, at int32, center, half physics.Vec3, budget *int) []int {
	for ; at >= 0; *budget-- {
		if *budget <= 0 {
			return clusters
		}
		node := &v.nodes[at]
		normal := node.plane.Normal
		height := normal.Dot(center) - node.plane.Dist
		reach := half.Dot(physics.Vec3{X: math.Abs(normal.X), Y: math.Abs(normal.Y), Z: math.Abs(normal.Z)})
		at = node.sides[1]
		if height >= reach {
			at = node.sides[0]
		} else if height > -reach {
			clusters = v.gather(clusters, node.sides[0], center, half, budget)
		}
	}
	if cluster := int(clusterZeroSide - at); cluster >= 0 && !slices.Contains(clusters, cluster) {
		clusters = append(clusters, cluster)
	}
	return clusters
}
