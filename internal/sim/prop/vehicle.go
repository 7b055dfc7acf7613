package prop

import (
	"errors"
	"fmt"
	"math"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

// vehicleOf returns nil for an entity that has no wheels.
func (p *Props) vehicleOf(e world.Entity) *physics.Vehicle {
	w := p.world
	if !w.Alive(e) || !w.Prop.Has(e) || !w.Transform.Has(e) {
		return nil
	}
	return w.Def.VehicleOf(w.Vehicle.Get(e))
}

// withWheels widens a prop's bounds to all that its wheels can stand on.
func (p *Props) withWheels(e world.Entity, bounds physics.Box) physics.Box {
	if v := p.vehicleOf(e); v != nil {
		transform := p.world.Transform.Get(e)
		for _, wheel := range v.Wheels {
			lowest := transform.Origin.Add(transform.Angles.Quat().Rotate(wheel.Mount.Sub(physics.Vec3{Z: wheel.Travel + wheel.Radius})))
			bounds = bounds.Union(physics.Box{Min: lowest, Max: lowest})
		}
	}
	return bounds
}

// Drive sets a vehicle's controls, within their ranges, and wakes it if they have changed.
func (p *Props) Drive(e world.Entity, controls physics.Controls, tick int64) {
	w := p.world
	if p.vehicleOf(e) == nil || p.MayPush != nil && !p.MayPush(e, tick) {
		return
	}
	if math.IsNaN(controls.Throttle + controls.Steer + controls.Brake) {
		w.Fault("drive", fmt.Errorf("a vehicle's controls must be numbers, not %+v", controls))
		return
	}
	vehicle := w.Vehicle.Get(e)
	was := vehicle.Controls
	vehicle.Controls = physics.Controls{
		Throttle: min(max(controls.Throttle, -1), 1), Steer: min(max(controls.Steer, -1), 1), Brake: min(max(controls.Brake, 0), 1),
	}
	w.Vehicle.Round(vehicle)
	if vehicle.Controls != was {
		wake(w.Prop.Get(e))
	}
}

// Wheel is game.Wheel.
type Wheel struct {
	Origin   physics.Vec3
	Rotation physics.Quat
	Radius   float64
	OnGround bool
}

// odometer is how far a vehicle has been seen to roll.
type odometer struct {
	id     components.ID
	origin physics.Vec3
	units  float64
}

// Wheels visits a vehicle's wheels as a query's picture has it, until visit returns false.
func (p *Props) Wheels(q *space.Query, e world.Entity, visit func(Wheel) bool) {
	w := p.world
	v := p.vehicleOf(e)
	if v == nil {
		return
	}
	pose, shown := q.Pose(e)
	if !shown {
		return
	}
	rotation := pose.Angles.Quat()
	forward := rotation.Rotate(physics.Vec3{X: 1})
	rolled := &world.Row(&p.rows, w.ID(e)).rolled
	if rolled.id != w.ID(e) {
		*rolled = odometer{id: w.ID(e), origin: pose.Origin}
	}
	rolled.units += pose.Origin.Sub(rolled.origin).Dot(forward)
	rolled.origin = pose.Origin
	rolledUnits := rolled.units

	isGround := func(other world.Entity) bool {
		return other != e && !p.space.Carries(e, other) && (w.Prop.Has(other) || !w.Controlled.Has(other))
	}
	for i, wheel := range v.Wheels {
		ray := physics.Ray{From: pose.Origin.Add(rotation.Rotate(wheel.Mount)), Dir: rotation.Rotate(physics.Vec3{Z: -1}), Length: wheel.Travel + wheel.Radius}
		ground, met := q.Cast(&space.Cast{Ray: ray, Layers: physics.LayerSolid | physics.LayerBody, Filter: isGround, WholeHitbox: true})
		turn := physics.Angles{
			Yaw:   v.Yaw(i, w.Vehicle.Get(e).Controls, pose.Velocity.Dot(forward)),
			Pitch: math.Mod(rolledUnits/wheel.Radius*(180/math.Pi), 360),
		}
		if !visit(Wheel{ray.At(max(ground.Distance-wheel.Radius, 0)), rotation.Mul(turn.Quat()), wheel.Radius, met}) {
			return
		}
	}
}

// seating returns what attaches a rider to a seat.
func (p *Props) seating(vehicle world.Entity, seat int) (components.Attached, error) {
	v := p.vehicleOf(vehicle)
	if v == nil {
		return components.Attached{}, errors.New("only a vehicle has seats")
	} else if seat < 0 || seat >= len(v.Seats) {
		return components.Attached{}, fmt.Errorf("the vehicle has %d seats, so none is number %d, counting from 0", len(v.Seats), seat)
	}
	attached := components.Attached{Parent: p.world.ID(vehicle), Offset: v.Seats[seat], Turns: true}
	p.world.Attached.Round(&attached)
	return attached, nil
}

// Rider returns who is in a vehicle's seat, or zero.
func (p *Props) Rider(vehicle world.Entity, seat int) (rider world.Entity) {
	wanted, err := p.seating(vehicle, seat)
	for query := p.world.Arche.Query(p.attached); query.Next(); {
		if err == nil && *p.world.Attached.Get(query.Entity()) == wanted {
			rider = query.Entity()
		}
	}
	return rider
}

// Seat puts an entity in a vehicle's seat.
func (p *Props) Seat(rider, vehicle world.Entity, seat int) error {
	w := p.world
	attached, err := p.seating(vehicle, seat)
	if err != nil {
		return err
	} else if !w.Alive(rider) || !w.Transform.Has(rider) || rider == vehicle {
		return errors.New("a rider must be another entity with a Transform")
	} else if p.space.Carries(rider, vehicle) {
		return errors.New("a vehicle cannot seat what carries it")
	} else if taken := p.Rider(vehicle, seat); !taken.IsZero() && taken != rider {
		return fmt.Errorf("seat %d is taken", seat)
	}
	*w.Attached.Ensure(rider) = attached
	transform := w.Transform.Get(rider)
	transform.Angles = physics.Angles{}
	transform.Teleport(transform.Origin)
	p.space.Follow(rider, w.Tick())
	w.Changes.Note(rider)
	return nil
}

// DropRiders lets go of each walker whose vehicle has gone, where it sat.
func (p *Props) DropRiders() {
	w := p.world
	if !w.Def.HasVehicles() {
		return
	}
	p.found = w.Collect(p.attached, p.found)
	for _, e := range p.found {
		attached := w.Attached.Get(e)
		if _, current := w.Current(attached.Parent); attached.Turns && attached.Parent != 0 && !current && w.Walker.Has(e) {
			w.Attached.Remove(e)
		}
	}
}

// Unseat sets a rider down beside its vehicle: on its own side, on the other, behind, ahead or on top, whichever first
// has room and no wall in between. It is false if none has.
func (p *Props) Unseat(rider world.Entity) bool {
	const spareUnits = 4
	w := p.world
	if !w.Alive(rider) || p.vehicleOf(p.space.ParentOf(rider)) == nil {
		return false
	}
	vehicle := p.space.ParentOf(rider)
	q := p.space.Ask(rider, w.Tick())
	seated, _ := q.Present(rider)
	carrier, _ := q.Present(vehicle)
	hull := seated.Shape.Bounds(physics.Vec3{}, physics.Angles{})
	shape := carrier.Shape.Bounds(physics.Vec3{}, physics.Angles{})
	room := shape.Grow(seated.Shape.Reach() + spareUnits)
	seat := w.Attached.Get(rider).Offset
	nearY, farY := room.Max.Y, room.Min.Y
	if seat.Y < 0 {
		nearY, farY = farY, nearY
	}
	standingZ := shape.Min.Z - hull.Min.Z + spareUnits
	top := carrier.Shape.Bounds(carrier.Origin, carrier.Angles).Max.Z - carrier.Origin.Z - hull.Min.Z + spareUnits

	for _, offset := range [...]physics.Vec3{
		{X: seat.X, Y: nearY, Z: standingZ}, {X: seat.X, Y: farY, Z: standingZ},
		{X: room.Min.X, Z: standingZ}, {X: room.Max.X, Z: standingZ}, {Z: top},
	} {
		place := carrier.Origin.Add(offset.RotateZ(carrier.Angles.Yaw))
		blocked := q.Trace(physics.Sweep{From: place, To: place, Box: hull, Layers: w.Def.Move.Layers}, nil).StartSolid
		if !blocked && q.Clear(carrier.Origin, place, vehicle) {
			w.Attached.Remove(rider)
			transform := w.Transform.Get(rider)
			transform.Teleport(place)
			transform.Velocity = carrier.Velocity
			transform.Angles = physics.Angles{Yaw: seated.Angles.Yaw}
			w.Changes.Note(rider)
			return true
		}
	}
	return false
}
