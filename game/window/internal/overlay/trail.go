package overlay

import (
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game/window/internal/ui"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

// trailTicks is how far back the server's part of a trail goes.
const trailTicks = 30

// Trail is where one entity has been by the server's word, up to the last command that it has run, and where it is
// predicted after each command since. Both are oldest first, and at the entity's feet.
type Trail struct{ Confirmed, Predicted []physics.Vec3 }

// TrailOf returns the trail of the first entity that a client controls.
func TrailOf(c *client.Client) (t Trail) {
	if len(c.Predicted.Controlled) == 0 {
		return t
	}
	own := c.Predicted.Controlled[0]
	pose, _ := c.Space.PoseAt(own.Entity, netsync.AtTick(c.World.Tick()))
	feet := physics.Vec3{Z: pose.Shape.Bounds(physics.Vec3{}, pose.Angles).Min.Z + 1}
	for tick := c.Replica.Receiver().NewestTick() - trailTicks; tick <= c.Replica.Receiver().NewestTick(); tick++ {
		var at components.Transform
		sample := c.Replica.Receiver().Around(uint32(own.ID), tick, c.Replica.Receiver().Held()).Older
		if sample.Tick == tick && sample.Shows(uint32(own.ID)) && c.World.Transform.Decode(&sample.Version.Record, &at) {
			t.Confirmed = append(t.Confirmed, at.Origin.Add(feet))
		}
	}
	for command := c.Replica.Receipt().Acked + 1; command <= c.Predictor.Predicted(); command++ {
		if point := own.Find(command); point != nil {
			t.Predicted = append(t.Predicted, point.Origin.Add(feet))
		}
	}
	return t
}

// Draw shows the trail in the world, and from above in a panel, where a first-person camera can see it too.
func (t Trail) Draw(c *Column, facing float64) {
	const height, pixelsPerUnit = 170, 0.7
	x, y := c.panel("Prediction trail", fmt.Sprintf("%d commands unacknowledged", len(t.Predicted)), height)
	c.Fill(x, y, Width-2*padding, height, ui.Ink.Fade(0.06))
	c.Text("server", x+6, y+4, ui.Mono(ui.Accent))
	c.Text("predicted", x+6, y+4+lineHeight, ui.Mono(ui.Cool))
	all := slices.Concat(t.Confirmed, t.Predicted)
	for i, point := range all {
		color := ui.Accent
		if i >= len(t.Confirmed) {
			color = ui.Cool
		}
		c.Frame.XRay(func() {
			c.Frame.Shape(physics.Sphere(0.75), point, physics.Angles{}, render.Style{Color: color, Glow: 1})
		})
		at := point.Sub(all[len(all)/2]).RotateZ(-facing).Scale(pixelsPerUnit)
		if math.Abs(at.X) < height/2-2 && math.Abs(at.Y) < Width/2-padding-2 {
			c.Fill(x+Width/2-padding-at.Y-1.5, y+height/2-at.X-1.5, 3, 3, color)
		}
	}
}
