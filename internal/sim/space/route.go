package space

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// Route is a physics.Route on top of a path, and the point of its entity that it turns about. The zero Route is none.
type Route struct {
	physics.Route
	Pivot physics.Vec3
}

// NewRoute returns the route of an entity with a components.Route, or of one of the map's movers. Either may be nil.
func NewRoute(w *world.World, own *components.Route, mover *components.Mover) (route Route) {
	if mover != nil {
		if built := w.Level.Mover(mover.Model); built != nil {
			route = Route{built.Route, built.Pivot}
		}
	}
	if own != nil {
		route.Route = physics.Route{Start: own.Start, Legs: own.Legs[:], Loops: own.Loops}
	}
	return route
}

// RouteOf returns an entity's route as its components are now.
func (s *Space) RouteOf(e Entity) Route {
	return NewRoute(s.World, s.World.Route.Get(e), s.World.Mover.Get(e))
}

// Routed reports whether a route decides how an entity lies.
func (s *Space) Routed(e Entity) bool {
	return OnPath(s.World.Trajectory.Get(e)) && len(s.RouteOf(e).Legs) > 0
}

// routeSeconds returns how far along its route an entity is. It waits for the start of its trajectory, and a
// stationary trajectory with Seconds stops it there.
func routeSeconds(w *world.World, t *components.Trajectory, at netsync.Time) float64 {
	seconds := max((at-netsync.AtTick(t.StartTick)).Seconds(w.TickRate), 0) + t.LeadSeconds
	if t.Kind == physics.PathStationary && t.Seconds > 0 {
		return min(seconds, t.Seconds)
	}
	return seconds
}

// follow moves a pose that is on its path on along the route.
func (r *Route) follow(pose *components.Pose, seconds float64) {
	offset, velocity, angles := r.At(seconds)
	pose.Origin = pose.Origin.Add(offset).Add(r.Pivot.Sub(turn(r.Pivot, angles)))
	pose.Velocity = pose.Velocity.Add(velocity)
	pose.Angles = angles
}
