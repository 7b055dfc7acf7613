package main

import (
	"math"

	"github.com/hindsight/hindsight/examples/carball"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

const (
	// The camera sits on a boom behind the eye, which slopes up by boomRise.
	boomUnits         = 200
	boomRise          = 0.3
	cameraRadiusUnits = 8
	// It looks down by tiltDegrees more than the turret aims, to keep the car in view.
	tiltDegrees = 7
	// Each second, the view turns by followEasePerSecond times the angle by which it lags the car.
	followEasePerSecond = 8
)

// follower is how far the view has followed a car, from one of its seats.
type follower struct {
	seat game.Entity
	yaw  float64
}

// turnViewWithCar swings a driver's view after the car. The mouse still turns it on top of that. In a new seat the view
// starts straight ahead, whatever it was in the last seat or the last match.
func turnViewWithCar(s *scene) {
	seat := s.Watched()
	car, shown := s.Pose(ownCar(s))
	if !shown {
		return
	}

	followed := game.Local[follower](s)
	if seat != followed.seat {
		*followed = follower{seat: seat, yaw: car.Angles.Yaw}
		s.Look = physics.Angles{Yaw: car.Angles.Yaw}
	}
	if !isDriving(s) {
		return
	}

	lagDegrees := math.Remainder(car.Angles.Yaw-followed.yaw, 360)
	turn := lagDegrees * min(followEasePerSecond*s.Elapsed.Seconds(), 1)
	followed.yaw += turn
	s.Look.Yaw += turn
}

// ownCar returns the car that the camera is in, or zero.
func ownCar(s *scene) game.Entity { return carball.CarOf(s.World, s.Watched()) }

func isDriving(s *scene) bool { return game.Get[carball.Car](s, s.Watched()) != nil }

// camera casts a sphere along the boom, so that it stops short of any wall.
func camera(s *scene) render.Camera {
	aim := s.Input.Aim
	boom := physics.Ray{
		From:   s.Eye(s.Watched()),
		Dir:    vec{Z: boomRise}.Sub(aim.Forward()).Normalize(),
		Length: boomUnits,
	}
	end, _ := s.Cast(game.Cast{Ray: boom, Radius: cameraRadiusUnits, Layers: physics.LayerSolid})
	aim.Pitch = min(aim.Pitch+tiltDegrees, 90)
	return render.Camera{Position: end.Point, Angles: aim}
}
