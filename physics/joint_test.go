package physics_test

import (
	"math"
	"strings"
	"testing"

	. "github.com/hindsight/hindsight/physics"
)

// join holds one of a scene's bodies to another, or to the level.
func (s *scene) join(joint Joint, body, other int, at, axis Vec3) {
	joint.Body, joint.Other = body, other
	if other == Level {
		joint.Place(&s.bodies[body], nil, at, axis)
	} else {
		joint.Place(&s.bodies[body], &s.bodies[other], at, axis)
	}
	s.Joints = append(s.Joints, joint)
}

func TestAPendulumKeepsItsPeriod(t *testing.T) {
	exactAndRounded(t, func(t *testing.T, rounds bool) {
		for _, kind := range []JointKind{JointBall, JointHinge} {
			const length = 200
			s := newScene(nil, Body{Shape: Sphere(4), Mass: 5, Origin: Vec3{X: Sin(8), Z: -Cos(8)}.Scale(length)})
			s.rounds = rounds
			s.join(Joint{Kind: kind}, 0, Level, Vec3{}, Vec3{Y: 1})
			var crossings []float64
			for tick := 0.0; len(crossings) < 5 && tick < 1000; tick++ {
				was := s.bodies[0].Origin.X
				s.run(t, 1)
				if now := s.bodies[0].Origin.X; (now < 0) != (was < 0) {
					crossings = append(crossings, tick+was/(was-now))
				}
			}
			wantWithin2Percent(t, "the period", (crossings[4]-crossings[0])/120, 2*math.Pi*math.Sqrt(length/float64(gravity)))
		}
	})
}

func door(joint Joint) *scene {
	s := newScene(nil, Body{Shape: OrientedBox(Vec3{0, -2, 0}, Vec3{48, 2, 96}), Mass: 30})
	s.rounds = true
	joint.Kind = JointHinge
	s.join(joint, 0, Level, Vec3{Z: 48}, Vec3{Z: 1})
	return s
}

func TestADoorSwingsBetweenItsLimitsAndDoesNotSag(t *testing.T) {
	for push, want := range map[float64]float64{9000: 100, -9000: -20} {
		s := door(Joint{MinDegrees: -20, MaxDegrees: 100})
		b := &s.bodies[0]
		b.Push(Vec3{Y: push}, Vec3{40, 0, 80})
		s.runUntilAsleep(t, 3)
		if a := b.Rotation.Angles(); math.Abs(a.Yaw-want) > 3 || math.Abs(a.Pitch)+math.Abs(a.Roll) > 0.2 || b.Origin.Len() > 0.2 {
			t.Errorf("it should have stopped at a yaw of %v, and is at %v, %+v", want, b.Origin, a)
		}
	}
}

func TestAMotorTurnsAtItsSpeedAndWithItsTorque(t *testing.T) {
	const inertia = 30 * (48*48/3.0 + 4*4/12.0)
	s := door(Joint{MotorSpeed: 90, MotorTorque: inertia * math.Pi / 4})
	s.bodies[0].Asleep = true
	s.run(t, 60)
	wantWithin2Percent(t, "the spin after a second", s.bodies[0].Spin.Z, 45)
	s.run(t, 120)
	wantWithin2Percent(t, "the final spin", s.bodies[0].Spin.Z, 90)
}

func TestABallJointKeepsWithinItsSwing(t *testing.T) {
	s := newScene(nil, Body{Shape: Capsule(Vec3{}, Vec3{X: 40}, 3), Mass: 5, Drag: 1})
	s.rounds = true
	s.join(Joint{Kind: JointBall, SwingDegrees: 30}, 0, Level, Vec3{}, Vec3{X: 1})
	s.runUntilAsleep(t, 5)
	wantWithin2Percent(t, "the droop", s.bodies[0].Rotation.Angles().Pitch, 30)
}

func TestAFixedJointHoldsUpToItsBreakingForce(t *testing.T) {
	for share, breaks := range map[float64]bool{1.1: false, 0.9: true} {
		s := newScene(nil, Body{Shape: cube(8), Mass: 5, Origin: Vec3{X: 60}})
		s.rounds = true
		s.join(Joint{Kind: JointFixed, BreakForce: 5 * gravity * share}, 0, Level, Vec3{}, Vec3{X: 1})
		s.run(t, 60)
		if fell := s.bodies[0].Origin.Dist(Vec3{X: 60}) > 0.2; fell != breaks || s.Joints[0].Broken != breaks {
			t.Errorf("bearing %v of its weight, broken is %v, and it is at %v", share, s.Joints[0].Broken, s.bodies[0].Origin)
		}
	}
}

func TestALampFollowsTheObstacleThatItHangsFrom(t *testing.T) {
	s := newScene(nil, Body{Shape: Sphere(4), Mass: 1, Drag: 2, Origin: Vec3{Z: -50}, Asleep: true})
	s.join(Joint{Kind: JointBall}, 0, Level, Vec3{}, Vec3{})
	s.Joints[0].Other = 1
	s.obstacles = []Obstacle{{Velocity: Vec3{Z: 100}}}
	s.run(t, 60)
	if at := s.bodies[0].Origin; at.Dist(Vec3{Z: 50}) > 0.2 {
		t.Errorf("it is at %v", at)
	}
}

func TestJoinedBodiesPassThroughEachOtherAndWakeTogether(t *testing.T) {
	s := newScene([]Brush{ground},
		Body{Shape: cube(8), Mass: 1, Origin: Vec3{Z: 8}}, Body{Shape: cube(8), Mass: 1, Origin: Vec3{X: 6, Z: 8}})
	s.join(Joint{Kind: JointFixed}, 1, 0, Vec3{Z: 8}, Vec3{X: 1})
	s.runUntilAsleep(t, 1)
	s.bodies[1].Velocity.X = 100
	s.run(t, 60)
	wantWithin2Percent(t, "the first one's way", s.bodies[0].Origin.X, 50)
	wantWithin2Percent(t, "the distance between them", s.bodies[0].Origin.Dist(s.bodies[1].Origin), 6)
}

func TestABadJointIsRefusedWithItsCause(t *testing.T) {
	for want, joint := range map[string]Joint{
		"another solid": {Kind: JointBall, Other: 5},
		"limits":        {Kind: JointHinge, Other: Level, MinDegrees: 10},
		"anchors":       {Kind: JointHinge, Other: Level, Anchor: Vec3{X: math.NaN()}},
		"breaking":      {Kind: JointHinge, Other: Level, BreakForce: -1},
	} {
		s := newScene(nil, Body{Shape: cube(8), Mass: 1})
		s.Joints = []Joint{joint}
		if err := s.Step(s.bodies, nil, nil, 0.01); err == nil || !strings.Contains(err.Error(), want) || !(s.bodies[0].Velocity.Z < 0) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
