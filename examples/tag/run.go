package tag

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

const (
	runUnitsPerSecond   = 300
	chaseUnitsPerSecond = 360
	// Each second, the velocity changes by gripPerSecond times its gap to the wanted velocity.
	gripPerSecond = 8
	// That alone would never quite stop a runner, so one who lets go stops below this speed.
	stopUnitsPerSecond = 4
)

func (in Input) direction() physics.Vec3 {
	return physics.Vec3{X: in.Move.X, Y: in.Move.Y}.Normalize()
}

// run is the game's own movement. As a command system, it is predicted with no more code.
func run(c *game.Command[Input]) {
	transform := game.Get[components.Transform](c, c.Self)
	seconds := c.TickSeconds()

	speed := float64(runUnitsPerSecond)
	if game.Get[Runner](c, c.Self).It {
		speed = chaseUnitsPerSecond
	}
	wanted := c.Input.direction().Scale(speed)
	velocity := transform.Velocity.Lerp(wanted, gripPerSecond*seconds)

	letGo := c.Input == Input{}
	if letGo && velocity.Len() < stopUnitsPerSecond {
		velocity = physics.Vec3{}
	}

	// The new velocity comes from the step that was really made, so a wall takes away the part that runs into it.
	from := transform.Origin
	to := slide(c, from, velocity.Scale(seconds))
	transform.Origin = to
	transform.Velocity = to.Sub(from).Scale(1 / seconds)
}

// slide returns where a runner ends up after a step. Taking one axis at a time lets it slide along walls.
func slide(level physics.Tracer, from, step physics.Vec3) physics.Vec3 {
	body := physics.Box{}.Grow(Radius)
	at := from
	for _, part := range [...]physics.Vec3{{X: step.X}, {Y: step.Y}} {
		at = level.Trace(physics.Sweep{From: at, To: at.Add(part), Box: body, Layers: physics.LayerSolid}).End
	}
	return at
}
