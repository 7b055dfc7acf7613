package main

import (
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// addHills puts rolling ground, 400 m wide, in place of the floor. It is level at the origin, where players start.
func addHills(g *game.Game[Input]) error {
	const cells, cellUnits = 200, 2 * metre
	ground, err := physics.NewTerrain(physics.TerrainConfig{
		Origin:  physics.Vec3{X: -cells / 2 * cellUnits, Y: -cells / 2 * cellUnits},
		Columns: cells, Rows: cells, CellUnits: cellUnits,
		Height: func(column, row int) float64 {
			// physics.Sin takes degrees. Unlike math.Sin, it gives the same bits on every CPU.
			return 4 * metre * physics.Sin(float64(9*(column-cells/2))) * physics.Sin(float64(7*(row-cells/2)))
		},
	})
	if err != nil {
		return err
	}

	g.Level, err = maps.Make("hills", maps.Layout{Terrain: &maps.Terrain{Ground: ground}})
	g.Movement.StickHeight = g.Movement.StepHeight / 2 // or a runner takes off from every crest
	return err
}
