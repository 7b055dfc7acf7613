package frame

import (
	"github.com/hindsight/hindsight/internal/client"
)

// DropDeparted lets go of the entities whose removal the view has reached.
func DropDeparted(c *client.Client) func() {
	return func() {
		if c.Phase != client.Playing {
			return
		}
		for _, slot := range c.Slots {
			if !slot.Departed {
				continue
			}
			shown := c.Alive(slot.Entity) && c.Drawn.Has(slot.Entity) && c.Transform.Has(slot.Entity) && c.Drawn.Get(slot.Entity).Visible
			if !shown && !c.Frame.Expects(slot.ID) {
				c.Unbind(slot.ID)
			}
		}
	}
}
