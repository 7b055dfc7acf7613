package tactical

import "github.com/hindsight/hindsight/physics"

// The game's own collision layers.
const (
	// Wood lets a bullet through, if it is thin.
	Wood = physics.LayerUser << iota
	// Fog is the layer of a cloud of smoke. It stops only the sight of bots.
	Fog
)

// The yard reaches this many units from its middle.
const (
	HalfLength = 1100
	HalfWidth  = 700
)

const (
	wallHeightUnits = 200
	outerWallUnits  = 32 // thick
)

// Wall is a box of the level.
type Wall struct {
	physics.Box
	Layers physics.Layers
}

// Walls is the level, for both collision and drawing. It looks the same from either base.
var Walls = buildWalls()

func buildWalls() []Wall {
	floor := stone(vec{X: -HalfLength, Y: -HalfWidth, Z: -16}, vec{X: HalfLength, Y: HalfWidth})
	lintel := stone(vec{X: -16, Y: -doorWidthUnits / 2, Z: doorHeightUnits}, vec{X: 16, Y: doorWidthUnits / 2, Z: wallHeightUnits})

	half := []Wall{
		// The end and the side of the yard.
		stone(vec{X: HalfLength, Y: -HalfWidth}, vec{X: HalfLength + outerWallUnits, Y: HalfWidth, Z: wallHeightUnits}),
		stone(vec{X: -HalfLength, Y: HalfWidth}, vec{X: HalfLength, Y: HalfWidth + outerWallUnits, Z: wallHeightUnits}),

		// A shield in front of the base.
		stone(vec{X: 740, Y: -260}, vec{X: 780, Y: 260, Z: wallHeightUnits}),

		// The wall across the middle, from the doorway outwards. It has a wooden panel, and leaves a lane at its end.
		stone(vec{X: -16, Y: doorWidthUnits / 2}, vec{X: 16, Y: 120, Z: wallHeightUnits}),
		wood(vec{X: -4, Y: 120}, vec{X: 4, Y: 300, Z: wallHeightUnits}),
		stone(vec{X: -16, Y: 300}, vec{X: 16, Y: 460, Z: wallHeightUnits}),

		// Crates, which are too thick to shoot through.
		wood(vec{X: 330, Y: 420}, vec{X: 400, Y: 490, Z: 64}),
		wood(vec{X: 330, Y: -490}, vec{X: 400, Y: -420, Z: 42}),
		wood(vec{X: 440, Y: -50}, vec{X: 500, Y: 50, Z: 64}),
	}

	walls := []Wall{floor, lintel}
	for _, wall := range half {
		walls = append(walls, wall, wall.opposite())
	}
	return walls
}

func stone(low, high vec) Wall {
	return Wall{Box: physics.Box{Min: low, Max: high}, Layers: physics.LayerSolid}
}

func wood(low, high vec) Wall {
	return Wall{Box: physics.Box{Min: low, Max: high}, Layers: physics.LayerSolid | Wood}
}

// opposite returns the wall after half a turn about the middle of the yard.
func (w Wall) opposite() Wall {
	low := vec{X: -w.Max.X, Y: -w.Max.Y, Z: w.Min.Z}
	high := vec{X: -w.Min.X, Y: -w.Min.Y, Z: w.Max.Z}
	return Wall{Box: physics.Box{Min: low, Max: high}, Layers: w.Layers}
}

// IsFloor reports whether the wall is the ground.
func (w Wall) IsFloor() bool { return w.Max.Z == 0 }

func levelCollision() *physics.World {
	var brushes []physics.Brush
	for _, wall := range Walls {
		brushes = append(brushes, physics.BoxBrush(wall.Box, wall.Layers))
	}
	return physics.NewWorld(brushes)
}
