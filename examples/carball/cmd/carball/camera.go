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
	// Each second, the view turns by followEasePerSecond times the angle by which it lags the car.
	followEasePerSecond = 8
)

// follower is the car's yaw, as far as the view has followed it.
type follower struct{ yaw float64 }

// turnViewWithCar swings a driver's view after the car. The mouse still turns it on top of that.
func turnViewWithCar(s *scene) {
	car, shown := s.Pose(s.Watched())
	driving := game.Get[carball.Car](s, s.Watched()) != nil
	if !shown || !driving {
		return
	}

	followed := game.Local[follower](s)
	lagDegrees := math.Remainder(car.Angles.Yaw-followed.yaw, 360)
	turn := lagDegrees * min(followEasePerSecond*s.Elapsed.Seconds(), 1)
	followed.yaw += turn
	s.Look.Yaw += turn
}

// camera casts a sphere along the boom, so that it stops short of any wall.
func camera(s *scene) render.Camera {
	aim := s.Input.Aim
	boom := physics.Ray{
		From:   s.Eye(s.Watched()),
		Dir:    vec{Z: boomRise}.Sub(aim.Forward()).Normalize(),
		Length: boomUnits,
	}
	end, _ := s.Cast(game.Cast{Ray: boom, Radius: cameraRadiusUnits, Layers: physics.LayerSolid})
	return render.Camera{Position: end.Point, Angles: aim}
}
