package game

import (
	"github.com/hindsight/hindsight/physics"
)

// AddCompound lets props have a solid of several parts, or a convex hull. Every side must add the same ones, in the
// same order: at most 255.
func (g *Game[I]) AddCompound(c *physics.Compound) { g.registry.AddCompound(c) }

// SpawnProp makes a rigid body with a components.Prop. It is shiftable, and blocks walkers as it lies; they push it, and
// can stand on it. Gravity is that of Game.Movement. The error is that of [physics.Body.Check], or says that the body's
// Compound or Vehicle is not one of the game's.
func (s *Server) SpawnProp(body physics.Body) (Entity, error) {
	if err := s.state().Props.Check(&body); err != nil {
		return Entity{}, err
	}
	e := s.Spawn(body.Origin)
	s.state().Props.Equip(e, &body)
	return e, nil
}

// Body returns a copy of a prop's present state, or false if the entity is no rigid body.
func (w *World) Body(e Entity) (physics.Body, bool) { return w.state().Props.BodyOf(e) }

// Push gives a rigid prop an impulse, at a point of it as [World.Pose] gives it: so push what a shot hits inside its
// Rewind. It does nothing to any other entity. In a command or Game.PropRule it is predicted.
func (w *World) Push(e Entity, impulse, point physics.Vec3) {
	q := w.query()
	w.state().Props.Push(&q, e, impulse, point)
}

// AddJoint holds a rigid prop to another entity, or to the level if that is zero. The joint goes at a point of the world
// and along an axis, with the two as they lie now; its Body, Other, anchors and frames are ignored. It is kept in the
// prop's components.Joints. Joined props do not collide with each other, and are predicted together.
func (s *Server) AddJoint(prop, other Entity, joint physics.Joint, at, axis physics.Vec3) error {
	return s.state().Props.AddJoint(prop, other, joint, at, axis)
}

// Contact is a rigid prop's hard meeting with something: see Game.OnContact.
type Contact struct {
	// Other is a prop, a walker, a mover or another solid; or zero for the level.
	Prop, Other Entity
	// Normal points from Other to Prop.
	Point, Normal physics.Vec3
	// Speed is how fast the two closed. Impulse, a mass times a velocity, is what each gave the other along the normal.
	Speed, Impulse float64
}

// GroundYaw returns by how many degrees the prop or the route that Self stands on has turned since the frame before.
// Aim is the client's, so a host adds this to it, as package window does.
func (c *Client[I]) GroundYaw() float64 { return c.side.Screen.GroundYaw }
