package frame

import (
	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

// FollowGround measures how far the prop or the route that the player stands on has turned, for the host to turn the
// view by.
func FollowGround(c *client.Client) func() {
	var ground world.Entity
	var was physics.Angles
	return func() {
		last := ground
		ground = world.Entity{}
		c.GroundYaw = 0
		if self := c.Pilot.First(); c.Alive(self) && c.Walker.Has(self) {
			if under, riding := c.Walkers.Carrier(self); riding && c.Drawn.Has(under) && (c.Prop.Has(under) || c.Space.Routed(under)) {
				now := c.Drawn.Get(under).Angles
				if under == last {
					c.GroundYaw = space.TurnBetween(was, now).Z
				}
				ground = under
				was = now
			}
		}
	}
}
