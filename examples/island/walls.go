package island

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

// Wall is on cover that a player has built.
type Wall struct {
	Strength int32 `net:"range=0:200"`
}

// FullStrength is the damage that a new wall can take.
const FullStrength = 200

// wallShape reaches below its origin, so that it leaves no gap on a slope.
var wallShape = physics.OrientedBox(vec{X: -0.1 * Metre, Y: -1.6 * Metre, Z: -0.8 * Metre}, vec{X: 0.1 * Metre, Y: 1.6 * Metre, Z: 2.1 * Metre})

// build is predicted, like all that a command spawns: the wall is there at once, and blocks its builder.
func build(c *command, soldier *Soldier) {
	const aheadUnits = 2 * Metre
	if !c.Input.Build.Pressed() || soldier.Walls == 0 || !game.Get[components.Walker](c, c.Self).OnGround {
		return
	}
	if _, seated := JeepOf(c.World, c.Self); seated {
		return
	}
	ahead := vec{X: aheadUnits, Z: -FeetUnits}.RotateZ(c.Input.Aim.Yaw)
	foot := game.Get[components.Transform](c, c.Self).Origin.Add(ahead)
	for range c.Overlap(foot.Add(vec{Z: 0.5 * Metre}), wallShape.B.Y, physics.LayerBody) {
		return // a soldier, a jeep or another wall is in the way
	}
	soldier.Walls--

	wall := c.Spawn(foot)
	game.Get[components.Transform](c, wall).Angles.Yaw = c.Input.Aim.Yaw
	game.Set(c, wall, Wall{Strength: FullStrength})
	game.Set(c, wall, components.Hitbox{
		Shape:    wallShape,
		Layers:   physics.LayerSolid | physics.LayerBody | physics.LayerTarget,
		AsItLies: true, // walkers meet the turned box, and not the bounds round it
	})
	// A shot that was fired before its shooter saw the wall is not stopped by it. MakeShiftable would set this too,
	// but with a hitbox that does not block walkers.
	game.Set(c, wall, components.Shiftable{})
}

// chipWall damages an entity, if it is a wall.
func chipWall(s *game.Server, e game.Entity, damage int32) {
	wall := game.Get[Wall](s, e)
	if wall == nil {
		return
	}
	wall.Strength = max(wall.Strength-damage, 0)
	if wall.Strength == 0 {
		s.Despawn(e)
	}
}
