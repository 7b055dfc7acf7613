package frame

import (
	"github.com/hindsight/hindsight/internal/client/screen"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/walk"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

// FollowGround measures how far the prop or the route that the player stands on has turned, for the host to turn the
// view by.
func FollowGround(s *space.Space, walkers *walk.Walkers, predicted *predict.Set, picture *screen.Screen) func() {
	w := s.World
	var lastGround world.Entity
	var lastAngles physics.Angles
	return func() {
		picture.GroundYaw = 0
		ground := turningGround(s, walkers, predicted.First())
		if !ground.IsZero() {
			angles := w.Drawn.Get(ground).Angles
			if ground == lastGround {
				picture.GroundYaw = space.TurnBetween(lastAngles, angles).Z
			}
			lastAngles = angles
		}
		lastGround = ground
	}
}

// turningGround returns the drawn prop or route that an entity stands on, or zero.
func turningGround(s *space.Space, walkers *walk.Walkers, e world.Entity) world.Entity {
	w := s.World
	if !w.Alive(e) || !w.Walker.Has(e) {
		return world.Entity{}
	}
	if under, riding := walkers.Carrier(e); riding && w.Drawn.Has(under) && (w.Prop.Has(under) || s.Routed(under)) {
		return under
	}
	return world.Entity{}
}
