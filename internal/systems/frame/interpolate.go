package frame

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/sim/predict"
)

// Interpolate writes the drawn pose of every entity but the missiles, from the frame's stamp alone.
func Interpolate(c *client.Client) func() {
	placed := c.With(c.Identity.ID, c.Transform.ID, c.Drawn.ID)
	return func() {
		if c.Phase != client.Playing {
			return
		}
		c.Stats.Frames++
		c.Frame.Stamp = c.Stamp()
		for query := c.Arche.Query(placed); query.Next(); {
			if predict.FliesAlone(c.World, query.Entity()) {
				continue
			}
			id := c.Identity.In(&query).ID
			drawn := c.Drawn.In(&query)
			*drawn = c.Frame.Draw(id)
			follows := query.Has(c.Trajectory.ID) || query.Has(c.Attached.ID)
			if drawn.Visible && !drawn.Velocity.IsZero() && !follows && c.Pilot.Driving(id) == nil {
				c.Stats.Sightings++
				if drawn.Frozen {
					c.Stats.FrozenSightings++
				}
			}
		}
		for _, m := range c.Pilot.Touched {
			if m.ID == 0 && c.Alive(m.Entity) && !predict.FliesAlone(c.World, m.Entity) {
				*c.Drawn.Get(m.Entity) = components.Drawn{Pose: c.Frame.TrailPose(&m.Trail), Visible: c.Transform.Has(m.Entity)}
			}
		}
	}
}
