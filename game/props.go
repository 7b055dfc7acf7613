package game

import (
	"github.com/hindsight/hindsight/physics"
)

// SpawnProp makes a rigid body with a components.Prop. It is shiftable, and blocks walkers as it lies; they push it, and
// can stand on it. Gravity is that of Game.Movement. The error is that of [physics.Body.Check].
func (s *Server) SpawnProp(body physics.Body) (Entity, error) {
	if err := body.Check(); err != nil {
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

// GroundYaw returns by how many degrees the prop or the route that Self stands on has turned since the frame before.
// Aim is the client's, so a host adds this to it, as package window does.
func (c *Client[I]) GroundYaw() float64 { return c.side.Screen.GroundYaw }
