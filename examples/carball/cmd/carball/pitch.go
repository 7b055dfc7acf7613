package main

import (
	"math"

	"github.com/hindsight/hindsight/examples/carball"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

var (
	teamNames     = [2]string{"Blue", "Orange"}
	white         = render.RGB(0xffffff)
	teamColors    = [2]render.Color{render.RGB(0x3d8bff), render.RGB(0xff8a30)}
	grassColor    = render.RGB(0x3c8a45)
	stripeColor   = render.RGB(0x489a50)
	concreteColor = render.RGB(0xb4bcc8)
)

const stripeUnits = 200

func drawPitch(f *render.Frame) {
	for i, slab := range carball.Pitch {
		if slab.Hidden {
			continue
		}
		shape := physics.OrientedBox(slab.Half.Scale(-1), slab.Half)
		f.Shape(shape, slab.Origin, slab.Angles, render.Style{Color: slabColor(i, slab)})
	}

	// Stripes give a sense of speed.
	stripeSize := vec{X: stripeUnits, Y: 2 * carball.Width, Z: 1}
	for x := float64(-carball.Length + stripeUnits/2); x < carball.Length; x += 2 * stripeUnits {
		f.Box(vec{X: x}, stripeSize, render.Style{Color: stripeColor})
	}

	// Each half is the other after half a turn.
	for _, yaw := range []float64{0, 180} {
		f.Push(vec{}, physics.Angles{Yaw: yaw})
		drawMarkings(f)
		drawGoal(f)
		f.Pop()
	}
}

// drawMarkings paints the lines of the half at +X.
func drawMarkings(f *render.Frame) {
	const (
		circleUnits, circleStepDegrees = 240, 5
		areaDepthUnits                 = 380
		areaWidthUnits                 = carball.GoalWidth + 140
		areaFrontUnits                 = carball.Length - areaDepthUnits
	)
	paintLine(f, vec{}, vec{Y: carball.Width})
	for degrees := -90.0; degrees < 90; degrees += circleStepDegrees {
		paintLine(f, vec{X: circleUnits}.RotateZ(degrees), vec{X: circleUnits}.RotateZ(degrees+circleStepDegrees))
	}
	for _, y := range []float64{-areaWidthUnits, areaWidthUnits} {
		paintLine(f, vec{X: areaFrontUnits, Y: y}, vec{X: carball.Length, Y: y})
	}
	for _, x := range []float64{areaFrontUnits, carball.Length} {
		paintLine(f, vec{X: x, Y: -areaWidthUnits}, vec{X: x, Y: areaWidthUnits})
	}
}

func paintLine(f *render.Frame, from, to vec) {
	const widthUnits, thicknessUnits = 8, 2
	f.Push(from, physics.AnglesOf(to.Sub(from)))
	length := from.Dist(to)
	f.Box(vec{X: length / 2}, vec{X: length + 1, Y: widthUnits, Z: thicknessUnits}, render.Style{})
	f.Pop()
}

// drawGoal draws the posts and the net at +X.
func drawGoal(f *render.Frame) {
	const postRadiusUnits, meshUnits, cordRadiusUnits = 9, 40, 1.2
	const back = carball.Length + carball.GoalDepth
	post := render.Style{Glow: 0.5}
	left := vec{X: carball.Length, Y: carball.GoalWidth, Z: carball.GoalHeight}
	right := vec{X: carball.Length, Y: -carball.GoalWidth, Z: carball.GoalHeight}
	f.Capsule(left, right, postRadiusUnits, post)
	for _, top := range []vec{left, right} {
		f.Cylinder(vec{X: top.X, Y: top.Y}, top, postRadiusUnits, post)
	}

	for y := right.Y; y <= left.Y; y += meshUnits {
		f.Cylinder(vec{X: back, Y: y}, vec{X: back, Y: y, Z: carball.GoalHeight}, cordRadiusUnits, post)
	}
	for z := 0.0; z <= carball.GoalHeight; z += meshUnits {
		f.Cylinder(vec{X: back, Y: left.Y, Z: z}, vec{X: back, Y: right.Y, Z: z}, cordRadiusUnits, post)
	}
}

// slabColor paints the walls at each end in the colour of the team that defends it.
func slabColor(index int, slab carball.Slab) render.Color {
	isFloor := index == 0
	isRamp := math.Abs(slab.Origin.X) < carball.Length/2
	isNet := math.Abs(slab.Origin.X) > carball.Length+carball.GoalDepth
	switch {
	case isFloor:
		return grassColor
	case isNet:
		return darkStyle.Color
	case isRamp:
		return concreteColor
	default:
		return teamColors[carball.TeamAt(slab.Origin)]
	}
}
