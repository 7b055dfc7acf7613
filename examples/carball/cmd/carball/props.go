package main

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/examples/carball"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

const (
	shadowRadiusUnits   = 36
	wheelRadiusUnits    = 10
	wheelHalfWidthUnits = 5
)

var (
	darkStyle     = render.Style{Color: render.RGB(0x20242c), Bevel: 3}
	headLampStyle = render.Style{Color: render.RGB(0xfff6d0), Glow: 1}
	tailLampStyle = render.Style{Color: render.RGB(0xff3030), Glow: 1}
)

// drawProps draws the ball and the cars.
func drawProps(s *scene, f *render.Frame) {
	for e := range game.Each[components.Prop](s) {
		// Draw from Pose, never from the Transform: the pose moves smoothly, and hides corrections.
		pose, shown := s.Pose(e)
		if !shown {
			continue
		}
		f.Shadow(vec{X: pose.Origin.X, Y: pose.Origin.Y, Z: 1}, shadowRadiusUnits)

		// Between Push and Pop, places are in the prop's own axes.
		f.Push(pose.Origin, pose.Angles)
		if car := game.Get[carball.Car](s, e); car != nil {
			drawCarBody(f, pose.Shape, car.Team)
			drawWheels(s, f, pose)
		} else {
			drawBall(f, pose.Shape.Radius)
		}
		f.Pop()
	}
}

// drawBall adds a band round each axis, which shows the spin.
func drawBall(f *render.Frame, radius float64) {
	const bandHalfWidthUnits, bandRaisedUnits = 1.5, 0.3
	f.Sphere(vec{}, radius, render.Style{Gloss: 0.5, Glow: 0.4})
	for _, axis := range []vec{{X: 1}, {Y: 1}, {Z: 1}} {
		f.Cylinder(axis.Scale(-bandHalfWidthUnits), axis.Scale(bandHalfWidthUnits), radius+bandRaisedUnits, darkStyle)
	}
}

func drawCarBody(f *render.Frame, box physics.Shape, team uint8) {
	paint := render.Style{Color: teamColors[team%2], Bevel: 4, Gloss: 0.6}
	f.Box(vec{}, box.B.Sub(box.A), paint)
	f.Box(vec{X: 12, Z: 9}, vec{X: 22, Y: 32, Z: 6}, darkStyle) // the cabin

	// A spoiler and lamps tell the back from the front.
	f.Box(vec{X: -36, Z: 17}, vec{X: 9, Y: 44, Z: 2}, render.Style{Color: paint.Color, Bevel: 1, Gloss: 0.6})
	for _, side := range []float64{-1, 1} {
		f.Box(vec{X: -35, Y: 14 * side, Z: 12}, vec{X: 4, Y: 2, Z: 9}, darkStyle)
		f.Box(vec{X: -38, Y: 12 * side, Z: 2}, vec{X: 2, Y: 9, Z: 3}, tailLampStyle)
		f.Box(vec{X: 38, Y: 12 * side, Z: 2}, vec{X: 2, Y: 9, Z: 4}, headLampStyle)
	}
}

// drawWheels casts the same rays as the suspension does, so nothing about the wheels needs to be sent.
func drawWheels(s *scene, f *render.Frame, car components.Pose) {
	rotation := car.Angles.Quat()
	halfAxle := vec{Y: wheelHalfWidthUnits}
	for _, wheel := range carball.Wheels {
		ray := physics.Ray{
			From:   car.Origin.Add(rotation.Rotate(wheel)),
			Dir:    rotation.Rotate(vec{Z: -1}),
			Length: carball.Travel,
		}
		ground, _ := s.Cast(game.Cast{Ray: ray, Layers: physics.LayerSolid})

		hub := wheel.Add(vec{Z: wheelRadiusUnits - ground.Distance})
		f.Cylinder(hub.Sub(halfAxle), hub.Add(halfAxle), wheelRadiusUnits, darkStyle)
	}
}
