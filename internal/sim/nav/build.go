package nav

import (
	"cmp"
	"math"
	"sync/atomic"

	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// The limits on a graph, and so on the memory and the time that it takes to build.
const (
	MaxNodes  = 600_000
	maxTraces = 30_000_000
)

var serials atomic.Uint32

type builder struct {
	*Graph
	prober
	survey surveyor
	// expanded counts the nodes whose edges are known.
	expanded nodeID
	// shunned has the cells of the wilderness that are known not to be open, with their heights.
	shunned map[cell]float32
}

// Build maps the floors of a level for a walker. The map may be nil. Of a Quake map it takes only what can be reached
// from the spawns, as the rest is outside its walls.
func Build(collision physics.Tracer, m *maps.Map, move physics.MoveConfig) *Graph {
	l := newLevel(collision, m, move)
	b := builder{
		Graph:  &Graph{serial: serials.Add(1), level: l, cells: cellIndex{roots: map[cell]quadID{}}},
		prober: prober{level: l}, survey: surveyor{level: l}, shunned: map[cell]float32{},
	}
	if collision == nil {
		return b.Graph
	}
	for _, spawn := range l.Spawns {
		b.seed(spawn.Origin)
	}
	b.flood()
	if l.Brushes+l.Patches == 0 || len(l.Spawns) == 0 {
		b.seedEverywhere()
	}
	b.findRegions()
	b.placeLandmarks()
	return b.Graph
}

func (b *builder) seed(origin vec) {
	b.raised = 0
	if rest, end := b.settle(origin); end == safe && (rest.wet || b.supported(rest.origin)) {
		b.nodeAt(&rest)
	}
}

// seedEverywhere floods from each floor in a grid of columns.
func (b *builder) seedEverywhere() {
	const maxColumnsAside, maxFloors = 256, 32
	size := b.bounds.Max.Sub(b.bounds.Min)
	spacing := cellUnits * max(math.Ceil(max(size.X, size.Y)/maxColumnsAside/cellUnits), 1)
	first := squareOf(0, b.bounds.Min).Center()
	for y := first.Y; y <= b.bounds.Max.Y && !b.Partial; y += spacing {
		for x := first.X; x <= b.bounds.Max.X; x += spacing {
			ray := physics.Sweep{From: vec{X: x, Y: y, Z: b.bounds.Max.Z + 1}, To: vec{X: x, Y: y, Z: b.bounds.Min.Z - 1}, Layers: b.blocking}
			for range maxFloors {
				hit := b.tracer.Trace(ray)
				if hit.Fraction == 1 || hit.AllSolid {
					break
				}
				standing := hit.End.Sub(vec{Z: b.move.Standing.Min.Z})
				if hit.Normal.Z >= b.move.WalkableNormalZ && b.at(standing) == none {
					b.seed(standing.Add(vec{Z: b.halfWidth() * (math.Abs(hit.Normal.X) + math.Abs(hit.Normal.Y)) / hit.Normal.Z}))
					b.flood()
				}
				ray.From = hit.End.Sub(vec{Z: 2})
			}
		}
	}
}

func (b *builder) flood() {
	for ; int(b.expanded) < len(b.nodes); b.expanded++ {
		if len(b.nodes) >= MaxNodes || b.traces >= maxTraces {
			b.Partial = true
			return
		}
		first := len(b.edges)
		b.expand(b.expanded)
		b.nodes[b.expanded].firstEdge = int32(first)
		b.nodes[b.expanded].edgeCount = uint16(len(b.edges) - first)
	}
}

// nodeAt returns the node of a footing's cell and floor, and makes one there if there is none. In the wilderness a cell
// that is not open gets none.
func (b *builder) nodeAt(rest *footing) nodeID {
	if n := b.at(rest.origin); n != none {
		return n
	}
	if n := b.openAt(rest); n != none || b.inWilderness(rest.origin) {
		return n
	}
	height := float32(rest.origin.Z)
	made := node{origin: rest.origin, low: height, high: height, trigger: b.triggers(rest.origin), wet: rest.wet}
	if rest.mover != 0 && b.carries(&b.Movers[rest.mover-1]) {
		made.lift = rest.mover
		made.raised = rest.mover == b.raised
	}
	return b.add(&made)
}

func (b *builder) add(made *node) nodeID {
	made.below = b.cells.push(nodeID(len(b.nodes)), made.size, cellOf(made.origin))
	b.largest = max(b.largest, made.size)
	b.nodes = append(b.nodes, *made)
	return nodeID(len(b.nodes) - 1)
}

// openAt makes a node of the largest open cell about a footing, if there is one.
func (b *builder) openAt(rest *footing) nodeID {
	size, found, open := b.survey.largestOpen(rest)
	if !open {
		return none
	}
	legs := -b.move.Standing.Min.Z
	made := node{origin: squareOf(size, rest.origin).Center(), low: float32(found.low + legs), high: float32(found.high + legs), size: size, open: true, onTerrain: found.isTerrain}
	middle, ok := b.standIn(&made, made.origin)
	if !ok {
		return none
	}
	made.origin = middle.origin
	made.wet = middle.wet
	return b.add(&made)
}

// standIn returns the footing at a point of an open cell.
func (p *prober) standIn(n *node, point vec) (footing, bool) {
	point.Z = float64(n.high) + 2*physics.Gap
	if n.low == n.high && !n.wet {
		point.Z = float64(n.high) + physics.Gap
		return footing{origin: point, normal: vec{Z: 1}}, true
	}
	hit := p.sweep(point, vec{X: point.X, Y: point.Y, Z: float64(n.low) - 1})
	rest, end := p.land(point, &hit)
	return rest, end == safe && !hit.StartSolid
}

// inWilderness reports whether nothing is near a point but terrain, and perhaps one tree or rock. Probing round each of
// those, and along every steep hillside, would take nearly all the time on a large level. So there only open cells count.
func (b *builder) inWilderness(origin vec) bool {
	const reachUnits, loneUnits = 2 * cellUnits, 3 * cellUnits
	if b.world.Terrain() == nil {
		return false
	}
	if ground, _, ok := b.world.Terrain().Ground(origin); ok && math.Abs(origin.Z-ground.Z) > 2*floorUnits && !b.isWet(origin) {
		return false
	}
	about := b.move.Standing.Translate(origin).Grow(reachUnits)
	about.Min.Z, about.Max.Z = origin.Z+b.move.Standing.Min.Z-floorUnits, origin.Z+b.move.Standing.Max.Z
	var taken physics.Box
	for t := range b.world.MeshTrianglesIn(about, b.blocking) {
		taken = cmp.Or(taken, t.Bounds()).Union(t.Bounds())
		if max(taken.Max.X-taken.Min.X, taken.Max.Y-taken.Min.Y) > loneUnits {
			return false
		}
	}
	for range b.world.BrushesIn(about, b.blocking) {
		return false
	}
	return !b.hasFeature(about, ^physics.Layers(0))
}

func (l *level) isWet(origin vec) bool {
	return l.tracer.Trace(physics.Sweep{From: origin, To: origin, Layers: physics.LayerWater}).StartSolid
}

// passThrough is standIn for a walker that will not stay. On terrain it may be a few units out, and needs no sweep.
func (p *prober) passThrough(n *node, point vec) (footing, bool) {
	if !n.onTerrain || n.wet {
		return p.standIn(n, point)
	}
	ground, normal, ok := p.world.Terrain().Ground(point)
	ground.Z += p.halfWidth()*(math.Abs(normal.X)+math.Abs(normal.Y))/normal.Z - p.move.Standing.Min.Z + physics.Gap
	if p.isWet(ground) {
		return p.standIn(n, point)
	}
	return footing{origin: ground, normal: normal}, ok
}
