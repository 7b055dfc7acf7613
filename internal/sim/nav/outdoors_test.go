package nav

import (
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/hindsight/hindsight/internal/lab/outdoors"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// These are the benchmarks of 2 km of terrain, with 5,000 trees and 30 houses.

const fiveHundredMetres = 500 * maps.UnitsPerMetre

func buildLarge() *Graph {
	level, err := outdoors.Make(outdoors.Large)
	if err != nil {
		panic(err)
	}
	return Build(level.Collision, level, physics.DefaultMoveConfig())
}

var large = sync.OnceValue(buildLarge)

func BenchmarkOutdoorsReady(b *testing.B) {
	var g *Graph
	for b.Loop() {
		g = buildLarge()
	}
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.HeapAlloc)/(1<<20), "live-MiB")
	b.ReportMetric(float64(memory.Sys)/(1<<20), "peak-MiB")
	b.ReportMetric(float64(len(g.nodes)), "nodes")
	b.ReportMetric(float64(len(g.edges)), "edges")
}

// pairs returns points on the ground that are 500 m apart.
func pairs(g *Graph, count int) (ends [][2]vec) {
	random := physics.NewRand(2, 0)
	for len(ends) < count {
		from, _ := g.Random(&random, g.nodes[g.regions[g.mainRegion()].first].origin, 0)
		ground, _, inside := g.level.world.Terrain().Ground(from.Add(vec{X: fiveHundredMetres}.RotateZ(random.Range(0, 360))))
		if inside {
			ends = append(ends, [2]vec{from, ground.Add(vec{Z: 40})})
		}
	}
	return ends
}

func BenchmarkOutdoorsPath(b *testing.B) {
	finder := NewFinder(large())
	ends := pairs(finder.Graph, 500)
	var path []Waypoint
	var took []time.Duration
	found := 0.0
	for i := 0; b.Loop(); i++ {
		began := time.Now()
		var ok bool
		path, ok = finder.Path(path[:0], ends[i%len(ends)][0], ends[i%len(ends)][1], 0)
		took = append(took, time.Since(began))
		if ok {
			found++
		}
	}
	slices.Sort(took)
	b.ReportMetric(float64(took[len(took)*99/100].Microseconds()), "p99-µs")
	b.ReportMetric(found/float64(len(took)), "found")
}

// BenchmarkOutdoorsRay has rays from an eye to a body, most of which a hill stops, and those of them that arrive.
func BenchmarkOutdoorsRay(b *testing.B) {
	world := large().level.world
	var all, arriving []physics.Sweep
	for _, ends := range pairs(large(), 20_000) {
		ray := physics.Sweep{From: ends[0].Add(vec{Z: 26}), To: ends[1], Layers: physics.LayerSolid}
		all = append(all, ray)
		if world.Trace(ray).Fraction == 1 {
			arriving = append(arriving, ray)
		}
	}
	for name, rays := range map[string][]physics.Sweep{"any": all, "arriving": arriving} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				world.Trace(rays[i%len(rays)])
			}
		})
	}
}

// BenchmarkOutdoorsStep has 100 walkers take steps as a server does: through an excerpt, and rounded. The brushes are the
// arena's own map.
func BenchmarkOutdoorsStep(b *testing.B) {
	source, err := maps.Open("../../../game/arena/maps/foundry.map", "")
	if err != nil {
		b.Fatal(err)
	}
	foundry, _ := maps.Read(source.Name, source.Data)
	move := physics.DefaultMoveConfig()
	run := func(g *Graph) func(*testing.B) {
		return func(b *testing.B) {
			random := physics.NewRand(3, 0)
			var walkers [100]physics.MoveState
			var yaws [len(walkers)]float64
			for i := range walkers {
				walkers[i].Origin, _ = g.Random(&random, g.nodes[g.regions[g.mainRegion()].first].origin, 0)
			}
			starts := walkers
			var excerpt physics.Excerpt
			for n := 0; b.Loop(); n++ {
				i, tick := n%len(walkers), n/len(walkers)
				if tick%600 == 0 {
					walkers[i] = starts[i]
				}
				if tick%30 == 0 {
					yaws[i] = random.Range(0, 360)
				}
				s := &walkers[i]
				excerpt.Take(g.level.world, move.Standing.Translate(s.Origin).Grow(54))
				move.Move(s, physics.MoveInput{Forward: 1, Aim: physics.Angles{Yaw: yaws[i]}}, 1.0/60, &excerpt)
				s.Origin = physics.Snap(s.Origin, 1.0/64, move.Standing, move.Layers, &excerpt)
			}
		}
	}
	b.Run("brushes", run(Build(foundry.Collision, foundry, move)))
	b.Run("terrain", run(large()))
}
