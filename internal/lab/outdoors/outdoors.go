// Package outdoors makes the level that the outdoor benchmarks and tests share: hills at 2 m a cell, with trees and houses.
package outdoors

import (
	"math"
	"slices"
	"testing/fstest"

	"github.com/hindsight/hindsight/internal/plumbing/gltf/gltftest"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

type vec = physics.Vec3

const cellUnits = 2 * maps.UnitsPerMetre

// Config is how much there is.
type Config struct {
	Seed                  uint64
	Metres, Trees, Houses int
}

// Large is the size that docs/performance.md gives figures for. About a twentieth of it is too steep to walk on.
var Large = Config{Seed: 1, Metres: 2000, Trees: 5000, Houses: 30}

// Make builds the level, centred on the origin.
func Make(config Config) (*maps.Map, error) {
	random := physics.NewRand(config.Seed, 0)
	cells := config.Metres / 2
	half := float64(cells) * cellUnits / 2
	ground, err := physics.NewTerrain(physics.TerrainConfig{
		Origin: vec{X: -half, Y: -half}, Columns: cells, Rows: cells, CellUnits: cellUnits, Height: hills(&random),
	})
	if err != nil {
		return nil, err
	}
	files := fstest.MapFS{"tree.gltf": {Data: tree()}, "house.gltf": {Data: house()}}
	layout := maps.Layout{Terrain: &maps.Terrain{Ground: ground}}
	for _, kind := range []struct {
		file  string
		count int
	}{{"house.gltf", config.Houses}, {"tree.gltf", config.Trees}} {
		prefab, err := maps.OpenPrefab(files, kind.file)
		if err != nil {
			return nil, err
		}
		for placed := 0; placed < kind.count; {
			at, normal, _ := ground.Ground(vec{X: random.Range(-half, half), Y: random.Range(-half, half)}.Scale(0.95))
			const yardUnits = 10 * maps.UnitsPerMetre
			houses := layout.Copies[:min(len(layout.Copies), config.Houses)]
			inAYard := slices.ContainsFunc(houses, func(house maps.Copy) bool { return house.Origin.Dist(at) < yardUnits })
			if !inAYard && (normal.Z > 0.99 || kind.file == "tree.gltf") {
				layout.Copies = append(layout.Copies, maps.Copy{Prefab: prefab, Origin: at, Angles: physics.Angles{Yaw: random.Range(0, 360)}})
				placed++
			}
		}
	}
	return maps.Make("outdoors", layout)
}

// hills sums waves from 700 m long down to 14 m.
func hills(random *physics.Rand) func(column, row int) float64 {
	type wave struct {
		degreesPerCell vec
		phase, units   float64
	}
	var waves []wave
	for metres := 700.0; metres > 12; metres /= 1.55 {
		const slope = 0.2
		heading := vec{X: 720 / metres}.RotateZ(random.Range(0, 360))
		waves = append(waves, wave{heading, random.Range(0, 360), slope * metres * maps.UnitsPerMetre / (2 * math.Pi)})
	}
	return func(column, row int) (height float64) {
		for _, w := range waves {
			height += w.units * physics.Sin(w.degreesPerCell.Dot(vec{X: float64(column), Y: float64(row)})+w.phase)
		}
		return height
	}
}

// tree has a trunk and a crown, which both collide.
func tree() []byte {
	var s gltftest.Scene
	bark := s.Material(`"pbrMetallicRoughness":{"baseColorFactor":[0.15,0.08,0.04,1],"metallicFactor":0}`)
	needles := s.Material(`"pbrMetallicRoughness":{"baseColorFactor":[0.03,0.12,0.04,1],"metallicFactor":0}`)
	s.Node("trunk", s.Mesh(bark, gltftest.Cone(8, -1, 4, 0.35, 0.25)...), vec{}, "")
	crown := slices.Concat(gltftest.Cone(10, 3.5, 7, 2.2, 0.8), gltftest.Cone(10, 6, 10, 1.6, 0.05))
	s.Node("crown", s.Mesh(needles, crown...), vec{}, "")
	return s.Bytes()
}

// house has a doorway, a window, and stairs to a flat roof.
func house() []byte {
	var s gltftest.Scene
	var triangles []physics.Triangle
	add := func(low, high vec) { triangles = append(triangles, gltftest.Box(low, high)...) }
	add(vec{X: -5, Y: -4, Z: -2}, vec{X: 5, Y: 4, Z: 0.3})
	add(vec{X: -5, Y: -4}, vec{X: -4.7, Y: 4, Z: 3})
	add(vec{X: 4.7, Y: -4}, vec{X: 5, Y: 4, Z: 3})
	add(vec{X: -5, Y: 3.7}, vec{X: 5, Y: 4, Z: 1.2})
	add(vec{X: -5, Y: 3.7, Z: 2.2}, vec{X: 5, Y: 4, Z: 3})
	add(vec{X: -5, Y: -4}, vec{X: -0.8, Y: -3.7, Z: 3})
	add(vec{X: 0.8, Y: -4}, vec{X: 5, Y: -3.7, Z: 3})
	add(vec{X: -5, Y: -4, Z: 3}, vec{X: 5, Y: 2, Z: 3.3})
	for step := range 10 {
		x := float64(step)*0.5 - 3
		add(vec{X: x, Y: 2}, vec{X: x + 0.5, Y: 3.7, Z: 0.3 * float64(step+2)})
	}
	for step := range 4 {
		add(vec{X: -0.8, Y: -4.5 - 0.5*float64(step), Z: -2}, vec{X: 0.8, Y: -4, Z: -0.3 * float64(step)})
	}
	s.Node("house", s.Mesh(-1, triangles...), vec{}, "")
	return s.Bytes()
}
