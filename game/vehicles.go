package game

import (
	"iter"

	"github.com/hindsight/hindsight/internal/sim/prop"
	"github.com/hindsight/hindsight/physics"
)

// AddVehicle lets props have some wheels, an engine and seats: pass the same pointer in the body that [Server.SpawnProp]
// is given. Every side must add the same ones, in the same order: at most 255.
func (g *Game[I]) AddVehicle(v *physics.Vehicle) { g.registry.AddVehicle(v) }

// Drive sets a vehicle's controls. They hold until they are set again, even after the driver has left, so brake a vehicle
// when its driver gets out. It does nothing to any other entity. In a command of the player who controls the vehicle, it is
// predicted.
func (w *World) Drive(vehicle Entity, controls physics.Controls) {
	w.state().Props.Drive(vehicle, controls, w.Tick())
}

// Wheel is where to draw one of a vehicle's wheels. Its axle is along its own Y.
type Wheel struct {
	Origin   physics.Vec3
	Rotation physics.Quat
	Radius   float64
	OnGround bool
}

// Wheels returns a vehicle's wheels, sprung, steered and rolled, with the vehicle as [World.Pose] gives it.
func (w *World) Wheels(vehicle Entity) iter.Seq[Wheel] {
	return func(yield func(Wheel) bool) {
		q := w.query()
		w.state().Props.Wheels(&q, vehicle, func(wheel prop.Wheel) bool { return yield(Wheel(wheel)) })
	}
}

// Seat attaches an entity to one of a vehicle's seats, counting from zero. The error says why it cannot. To let a player
// drive, also give it [Server.Control] of the vehicle. Each command system then runs twice for that player: for the rider,
// and for the vehicle.
func (s *Server) Seat(rider, vehicle Entity, seat int) error {
	return s.state().Props.Seat(rider, vehicle, seat)
}

// Unseat sets a rider down beside its vehicle, moving as that does. It is false if the entity is in no seat, or if there is
// no room on any side or on top. It leaves a driver in control of the vehicle: see [Server.Control] and [World.Drive].
func (s *Server) Unseat(rider Entity) bool { return s.state().Props.Unseat(rider) }

// Rider returns the entity in one of a vehicle's seats, or false if that is free.
func (w *World) Rider(vehicle Entity, seat int) (Entity, bool) {
	rider := w.state().Props.Rider(vehicle, seat)
	return rider, !rider.IsZero()
}
