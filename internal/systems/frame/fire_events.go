package frame

import (
	"github.com/hindsight/hindsight/internal/client"
)

// FireEvents fires the events that have waited for the view to reach their tick.
func FireEvents(c *client.Client) func() {
	return func() {
		if c.Phase == client.Playing {
			c.Events.ReleaseDelayed(c.Frame.View)
		}
	}
}
