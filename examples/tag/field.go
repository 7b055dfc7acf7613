package tag

import "github.com/hindsight/hindsight/physics"

// Edge is how many units the field reaches from its middle.
const Edge = 800

const halfFenceUnits = 16

// Walls is the level, for both collision and drawing.
var Walls = []physics.Box{
	// The fence.
	wall(-Edge, 0, halfFenceUnits, Edge+halfFenceUnits),
	wall(Edge, 0, halfFenceUnits, Edge+halfFenceUnits),
	wall(0, -Edge, Edge, halfFenceUnits),
	wall(0, Edge, Edge, halfFenceUnits),

	// Obstacles to run round.
	wall(-330, 260, 110, 24),
	wall(330, -260, 110, 24),
	wall(360, 330, 24, 110),
	wall(-360, -330, 24, 110),
}

// wall returns a box as tall as a runner, from its middle and half of its size.
func wall(x, y, halfX, halfY float64) physics.Box {
	half := physics.Vec3{X: halfX, Y: halfY, Z: Radius}
	return physics.Box{Min: half.Scale(-1), Max: half}.Translate(physics.Vec3{X: x, Y: y})
}

func fieldCollision() *physics.World {
	var brushes []physics.Brush
	for _, box := range Walls {
		brushes = append(brushes, physics.BoxBrush(box, physics.LayerSolid))
	}
	return physics.NewWorld(brushes)
}
