package space

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// Course is a route on top of a path, and the point of its entity that it turns about. The zero Course is none.
type Course struct {
	physics.Route
	Pivot physics.Vec3
}

// CourseOf returns the course of an entity with a Route, or of one of the map's movers. Either may be nil.
func CourseOf(w *world.World, route *components.Route, mover *components.Mover) (course Course) {
	if mover != nil {
		if built := w.Level.Mover(mover.Model); built != nil {
			course = Course{built.Route, built.Pivot}
		}
	}
	if route != nil {
		course.Route = physics.Route{Start: route.Start, Legs: route.Legs[:], Loops: route.Loops}
	}
	return course
}

// CourseOf returns an entity's course as its components are now.
func (s *Space) CourseOf(e Entity) Course {
	return CourseOf(s.World, s.World.Route.Get(e), s.World.Mover.Get(e))
}

// Routed reports whether a course decides how an entity lies.
func (s *Space) Routed(e Entity) bool {
	return OnPath(s.World.Trajectory.Get(e)) && len(s.CourseOf(e).Legs) > 0
}

// RouteSeconds returns how far along its route an entity is. It waits for the start of its trajectory, and a
// stationary one with Seconds stops it there.
func RouteSeconds(w *world.World, t *components.Trajectory, at netsync.Time) float64 {
	seconds := max((at-netsync.AtTick(t.StartTick)).Seconds(w.TickRate), 0) + t.LeadSeconds
	if t.Kind == physics.PathStationary && t.Seconds > 0 {
		return min(seconds, t.Seconds)
	}
	return seconds
}

// follow moves a pose that is on its path on along the course.
func (c *Course) follow(pose *components.Pose, seconds float64) {
	offset, velocity, angles := c.At(seconds)
	pose.Origin = pose.Origin.Add(offset).Add(c.Pivot.Sub(turn(c.Pivot, angles)))
	pose.Velocity = pose.Velocity.Add(velocity)
	pose.Angles = angles
}
