package main

import (
	"github.com/hindsight/hindsight/examples/carball"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

// A stand is so many tiers, each deeper and higher than the last.
const (
	tiers          = 6
	tierDepthUnits = 90
	tierRiseUnits  = 52
	seatUnits      = 64
)

var (
	groundColor = render.RGB(0x59635c)
	standColor  = render.RGB(0x66707f)
)

// drawStadium draws the scenery outside the cage, where nothing can go.
func drawStadium(f *render.Frame) {
	const (
		groundUnits    = 12000
		sideStandUnits = carball.Width + 60 // from the centre spot
		endStandUnits  = carball.Length + carball.GoalDepth + 60
	)
	f.Box(vec{Z: -20}, vec{X: groundUnits, Y: groundUnits, Z: 20}, render.Style{Color: groundColor})

	random := physics.NewRand(1, 0) // the same crowd in every frame
	for _, side := range []float64{-1, 1} {
		drawStand(f, vec{Y: side * sideStandUnits}, carball.Length, 110, &random)
		drawStand(f, vec{X: side * endStandUnits}, carball.Width, carball.GoalHeight, &random)
		drawFloodlight(f, vec{X: endStandUnits, Y: side * (sideStandUnits + 200)})
		drawFloodlight(f, vec{X: -endStandUnits, Y: side * (sideStandUnits + 200)})
	}
}

// drawStand fills a stand with fans. front is the middle of its lowest tier's foot, and it faces the centre spot.
func drawStand(f *render.Frame, front vec, halfLengthUnits, lowestUnits float64, random *physics.Rand) {
	facing := physics.AnglesOf(front)
	f.Push(front, facing)
	for tier := range tiers {
		x := tierDepthUnits * (float64(tier) + 0.5)
		height := lowestUnits + tierRiseUnits*float64(tier)
		f.Box(vec{X: x, Z: height / 2}, vec{X: tierDepthUnits, Y: 2 * halfLengthUnits, Z: height}, render.Style{Color: standColor})

		for y := seatUnits - halfLengthUnits; y < halfLengthUnits; y += seatUnits {
			seat := vec{X: x, Y: y + random.Range(-14, 14), Z: height + 16}
			team := carball.TeamAt(front.Add(seat.RotateZ(facing.Yaw)))
			shirt := teamColors[team].Mix(white, random.Range(0, 0.8))
			f.Box(seat, vec{X: 18, Y: 26, Z: random.Range(34, 54)}, render.Style{Color: shirt, Glow: 0.3})
		}
	}
	f.Pop()
}

func drawFloodlight(f *render.Frame, foot vec) {
	const heightUnits, mastRadiusUnits = 900, 12
	top := foot.Add(vec{Z: heightUnits})
	f.Cylinder(foot, top, mastRadiusUnits, render.Style{Color: concreteColor})

	f.Push(top, physics.AnglesOf(top.Scale(-1)))
	f.Box(vec{X: 14}, vec{X: 20, Y: 220, Z: 120}, darkStyle)
	f.Box(vec{X: 24}, vec{X: 6, Y: 196, Z: 96}, headLampStyle)
	f.Pop()
}
