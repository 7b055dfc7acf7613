package physics_test

import (
	"math"
	"slices"
	"testing"

	. "github.com/hindsight/hindsight/physics"
)

// carHeight is that of a car's origin at rest: mount, travel and radius, less what its weight compresses.
const carHeight = 4 + 12 + 12 - gravity/(16*math.Pi*math.Pi)

func car() Body {
	return Body{
		Shape: OrientedBox(Vec3{-80, -34, -6}, Vec3{80, 34, 20}), CenterOffset: Vec3{Z: -8}, Mass: 1200, Friction: 0.3,
		Vehicle: NewCar(Vec3{52, 32, -4}, 12), Origin: Vec3{Z: carHeight},
	}
}

func TestACarRestsPullsAndBrakesAsItIsSet(t *testing.T) {
	exactAndRounded(t, func(t *testing.T, rounds bool) {
		s := newScene([]Brush{ground}, car())
		s.rounds = rounds
		b := &s.bodies[0]
		b.Origin.Z += 20
		s.runUntilAsleep(t, 4)
		wantWithin2Percent(t, "its height", b.Origin.Z, carHeight)

		b.Controls.Throttle = 1
		s.run(t, 60)
		wantWithin2Percent(t, "its speed after a second", b.Velocity.X, 300)
		s.run(t, 240)
		wantWithin2Percent(t, "its top speed", b.Velocity.X, 1000)

		b.Controls = Controls{Brake: 0.5}
		from := b.Origin
		s.runUntilAsleep(t, 6)
		wantWithin2Percent(t, "its stopping distance", b.Origin.Dist(from), 1000*1000/(2*350.0))
	})
}

func TestACarSteersByItsWheelbaseAndSkidsBeforeItRolls(t *testing.T) {
	s := newScene([]Brush{ground}, car())
	s.rounds = true
	b := &s.bodies[0]
	b.Controls = Controls{Throttle: 0.1, Steer: 0.4}
	s.run(t, 120)
	yaw := b.Vehicle.Yaw(0, b.Controls, b.Velocity.Len())
	radius := b.Velocity.Len() / (b.Spin.Z * math.Pi / 180)
	if want := 104 * Cos(yaw) / Sin(yaw); want > 0 || math.Abs(radius/want-1) > 0.05 {
		t.Errorf("it turns on a radius of %.0f, want %.0f", radius, want)
	}

	b.Controls = Controls{Throttle: 1}
	s.run(t, 240)
	for tick := range 300 {
		b.Controls.Steer = float64(tick/45%2*2 - 1)
		s.run(t, 1)
		if up := b.Rotation.Rotate(Vec3{Z: 1}); up.Z < 0.95 {
			t.Fatalf("in a slalom its up is %v", up)
		}
	}
}

func TestABrakedCarHoldsOnASlopeAndAFreeOneRolls(t *testing.T) {
	for brake, holds := range map[float64]bool{1: true, 0: false} {
		parked := car()
		parked.Controls.Brake = brake
		s := onRamp(t, parked, carHeight, 20, true)
		from := s.bodies[0].Origin
		s.run(t, 180)
		if b := &s.bodies[0]; b.Asleep != holds || (b.Origin.Dist(from) < 3) != holds {
			t.Errorf("with a brake of %v it went %.1f units, and asleep is %v", brake, b.Origin.Dist(from), b.Asleep)
		}
	}
}

func TestWheelsPressOnWhatTheyStandOn(t *testing.T) {
	raft := Body{Shape: OrientedBox(Vec3{-300, -100, 0}, Vec3{300, 100, 8}), Mass: 1200}
	s := newScene([]Brush{ground}, raft, car())
	s.bodies[1].Origin.Z += 8
	s.bodies[1].Controls.Throttle = 1
	s.run(t, 30)
	wantWithin2Percent(t, "the raft's speed backwards", -s.bodies[0].Velocity.X, s.bodies[1].Velocity.X)
}

func TestAHardContactIsReportedWithItsImpulse(t *testing.T) {
	s := newScene([]Brush{ground}, Body{Shape: Sphere(8), Mass: 3, Bounce: 0.5, Origin: Vec3{Z: 108}})
	s.HardSpeed = 300
	var heard []Contact
	for range 200 {
		s.run(t, 1)
		heard = append(heard, s.Contacts()...)
	}
	if len(heard) != 1 || heard[0].Other != Level || heard[0].Normal != (Vec3{Z: 1}) || heard[0].Point.Len() > 0.5 {
		t.Fatalf("want the first bounce alone, got %+v", heard)
	}
	wantWithin2Percent(t, "the impulse", heard[0].Impulse, 3*1.5*400)
}

// convoy is a car with a trailer, which drives at some rocks.
func convoy(t testing.TB) *scene {
	trailer := car()
	trailer.Origin.X, trailer.Mass = -200, 400
	trailer.Vehicle.Wheels = []Wheel{{Mount: Vec3{-20, 32, -4}, Radius: 12, Travel: 12}, {Mount: Vec3{-20, -32, -4}, Radius: 12, Travel: 12}}
	s := newScene([]Brush{ground}, car(), trailer)
	s.HardSpeed = 100
	s.bodies[0].Controls = Controls{Throttle: 1, Steer: 0.02}
	s.join(Joint{Kind: JointBall, SwingDegrees: 80}, 1, 0, Vec3{X: -100, Z: carHeight}, Vec3{X: 1})
	r := NewRand(1, 0)
	for i := range 6 {
		s.bodies = append(s.bodies, Body{Compound: mustCompound(t, nil, rock(&r, 20)), Mass: 30, Friction: 0.5, Origin: Vec3{400, 0, 30 + 45*float64(i)}})
	}
	return s
}

func TestAStepOfJointsWheelsAndHullsDoesNotAllocate(t *testing.T) {
	s := convoy(t)
	fresh := slices.Clone(s.bodies)
	if allocations := testing.AllocsPerRun(1, func() { copy(s.bodies, fresh); s.run(t, 180) }); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
