package game

import (
	"github.com/hindsight/hindsight/physics"
)

// AddCompound lets props have a solid of several parts, or a convex hull. Every side must add the same ones, in the
// same order: at most 255.
func (g *Game[I]) AddCompound(c *physics.Compound) { g.registry.AddCompound(c) }

// SpawnProp makes a rigid body with a components.Prop. It is shiftable, and its real, rotated shape blocks walkers. They
// push it, and can stand on it. Gravity is that of Game.Movement. The error is that of [physics.Body.Check], or says that
// the body's Compound or Vehicle is not one of the game's.
//
// It is not predicted, so a prop that a player throws appears a round trip late: for a grenade, use [World.SpawnMissile].
// Rigid props pass through a Game.Collision that is not a *physics.World.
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

// Push gives a rigid prop an impulse at a point. It does nothing to any other entity. In a command or Game.PropRule it is
// predicted.
//
// The point is on the prop as [World.Pose] gives it. So push what a shot has hit inside that shot's Rewind, and push what a
// missile has hit at Impact.PresentPoint.
func (w *World) Push(e Entity, impulse, point physics.Vec3) {
	q := w.query()
	w.state().Props.Push(&q, e, impulse, point)
}

// AddJoint holds a rigid prop to another entity, or to the level if other is zero, as the two lie at this moment. The point
// and the axis are in world coordinates. The joint's Body, Other, anchors and frames are ignored. Joined props do not
// collide with each other, and are predicted together.
//
// The joint is kept in the prop's components.Joints. A prop owns at most two, but any number of other props' joints can
// hold on to it. MotorTorque and BreakForce are at most 1,000,000,000.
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

// GroundYaw returns by how many degrees the prop or the mover that Self stands on has turned since the frame before. Add it
// to the player's aim in each frame, so that the view turns with the ground. Package window does that already.
func (c *Client[I]) GroundYaw() float64 { return c.side.Screen.GroundYaw }
