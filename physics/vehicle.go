package physics

import (
	"errors"
	"fmt"
	"math"
)

// Limits on a [Vehicle].
const MaxWheels, MaxSeats = 12, 16

// Vehicle describes the wheels, engine and seats of a [Body]. X is forward, Y is left and Z is up. One with no driven
// wheel is a trailer. Its strengths are accelerations, so they hold whatever the body weighs.
type Vehicle struct {
	Wheels []Wheel
	// Seats are where the origins of its riders go.
	Seats []Vec3

	// SpringHertz is how often a second it would bob, and Damping the share of what would just stop that. At rest a
	// spring is compressed by gravity / (2π SpringHertz)²: by 5 units at 2 Hz under a gravity of 800.
	SpringHertz, Damping float64
	// Grip is the tangent of the steepest slope that its tyres hold on. Beyond that they skid.
	Grip float64
	// Acceleration and Braking are in units a second squared, and the two speeds in units a second.
	Acceleration, Braking  float64
	TopSpeed, ReverseSpeed float64
	// SteerDegrees is how far a wheel turns at a standstill. It turns half as far at a quarter of TopSpeed.
	SteerDegrees float64
}

// Wheel is a ray that reaches down from a vehicle's body. It is no solid, so it climbs a kerb at once, and only the body
// stops at a wall.
type Wheel struct {
	// Mount is where its hub is with the spring fully compressed. It hangs up to Travel units lower.
	Mount          Vec3
	Radius, Travel float64
	// Steer is its share of the steering: 1 at the front, 0 for none, or -1 to steer against the front.
	Steer  float64
	Driven bool
}

// Controls work a vehicle.
type Controls struct {
	// Throttle is from -1, for reverse, to 1. Steer is from -1 to 1, and positive to the right. Brake is from 0 to 1.
	Throttle, Steer, Brake float64
}

// NewCar returns a vehicle that handles like a car, on four driven wheels. front is the mount of the front left one,
// and the others mirror it. Change any field before it is used.
func NewCar(front Vec3, wheelRadius float64) *Vehicle {
	const travelUnits = 12
	v := &Vehicle{SpringHertz: 2, Damping: 0.5, Grip: 0.9, Acceleration: 300, Braking: 700, TopSpeed: 1000, ReverseSpeed: 300, SteerDegrees: 35}
	for _, corner := range [...]struct{ x, y, steer float64 }{{1, 1, 1}, {1, -1, 1}, {-1, 1, 0}, {-1, -1, 0}} {
		mount := Vec3{float64(front.X * corner.x), float64(front.Y * corner.y), front.Z}
		v.Wheels = append(v.Wheels, Wheel{Mount: mount, Radius: wheelRadius, Travel: travelUnits, Steer: corner.steer, Driven: true})
	}
	return v
}

// Check says what keeps a vehicle from being stepped, or returns nil.
func (v *Vehicle) Check() error {
	const maxHertz, maxDamping, maxSteerDegrees = 20, 10, 80
	switch {
	case len(v.Wheels) < 1 || len(v.Wheels) > MaxWheels:
		return fmt.Errorf("a vehicle has from 1 to %d wheels, not %d", MaxWheels, len(v.Wheels))
	case len(v.Seats) > MaxSeats:
		return fmt.Errorf("a vehicle has at most %d seats, not %d", MaxSeats, len(v.Seats))
	case !(v.SpringHertz > 0 && v.SpringHertz <= maxHertz && v.Damping >= 0 && v.Damping <= maxDamping):
		return fmt.Errorf("a vehicle's SpringHertz must be over 0 and at most %d, and its Damping from 0 to %d, not %v and %v",
			maxHertz, maxDamping, v.SpringHertz, v.Damping)
	case !(v.Grip >= 0 && v.Grip <= maxFrictionOrDrag):
		return fmt.Errorf("a vehicle's Grip must be from 0 to %d, not %v", maxFrictionOrDrag, v.Grip)
	case !(min(v.Acceleration, v.Braking, v.TopSpeed, v.ReverseSpeed) >= 0 && max(v.Acceleration, v.Braking, v.TopSpeed, v.ReverseSpeed) <= MaxBodySpeed):
		return fmt.Errorf("a vehicle's Acceleration, Braking, TopSpeed and ReverseSpeed must be from 0 to %d, not %v, %v, %v and %v",
			MaxBodySpeed, v.Acceleration, v.Braking, v.TopSpeed, v.ReverseSpeed)
	case !(v.SteerDegrees >= 0 && v.SteerDegrees <= maxSteerDegrees):
		return fmt.Errorf("a vehicle's SteerDegrees must be from 0 to %d, not %v", maxSteerDegrees, v.SteerDegrees)
	}
	for i, w := range v.Wheels {
		if !(w.Radius > 0 && w.Travel > 0 && w.Mount.Len()+w.Radius+w.Travel <= MaxBodySize && math.Abs(w.Steer) <= 1) {
			return fmt.Errorf("wheel %d needs a Radius and a Travel over 0, all within %d units of the origin, and a Steer from -1 to 1; it is %+v",
				i+1, MaxBodySize, w)
		}
	}
	for i, seat := range v.Seats {
		if !(seat.Len() <= MaxBodySize) {
			return fmt.Errorf("seat %d must be within %d units of the origin, not at %v", i+1, MaxBodySize, seat)
		}
	}
	return nil
}

func (c Controls) check() error {
	if !(math.Abs(c.Throttle) <= 1 && math.Abs(c.Steer) <= 1 && c.Brake >= 0 && c.Brake <= 1) {
		return errors.New("a vehicle's Throttle and Steer must be from -1 to 1, and its Brake from 0 to 1")
	}
	return nil
}

// Yaw returns by how many degrees a wheel is steered at some speed. It turns less at speed, or the vehicle would spin.
func (v *Vehicle) Yaw(wheel int, controls Controls, speed float64) float64 {
	degrees := float64((0 - controls.Steer) * v.Wheels[wheel].Steer * v.SteerDegrees)
	if v.TopSpeed == 0 {
		return degrees
	}
	return degrees / (1 + math.Abs(speed)*4/v.TopSpeed)
}
