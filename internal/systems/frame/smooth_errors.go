package frame

import (
	"github.com/hindsight/hindsight/internal/client"
)

// SmoothErrors adds what is left of each correction to the drawn pose. Only what the player predicts has one: no
// smoothing ever moves a target away from its hitbox.
func SmoothErrors(c *client.Client) func() {
	corrected := c.With(c.Correction.ID, c.Drawn.ID)
	return func() {
		if c.Phase != client.Playing {
			return
		}
		for query := c.Arche.Query(corrected); query.Next(); {
			correction := c.Correction.In(&query)
			if correction.Left == 0 {
				continue
			}
			if query.Has(c.Shiftable.ID) && c.Pilot.Driving(c.ID(query.Entity())) == nil {
				correction.Left = 0
			}
			correction.Left = max(correction.Left-float64(c.Elapsed)/float64(c.SmoothTime), 0)
			drawn := c.Drawn.In(&query)
			drawn.Origin = drawn.Origin.AddScaled(correction.Offset, correction.Left)
			drawn.Angles.Yaw += float64(correction.Yaw * correction.Left)
		}
	}
}
