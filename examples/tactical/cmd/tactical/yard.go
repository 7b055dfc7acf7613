package main

import (
	"github.com/hindsight/hindsight/examples/tactical"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

// reliefUnits is how far trim stands out from a wall. It is too little to hide anything that a bullet could hit.
const reliefUnits = 1

// drawYard draws the level, and the town round it, which is only scenery.
func drawYard(f *render.Frame) {
	sky := render.Daylight()
	sky.Sun = vec{X: 0.3, Y: 0.62, Z: 0.72} // from the side, so that it favours neither team
	sky.Ambient = render.RGB(0xa4abbd)
	f.Sky(sky)

	for _, wall := range tactical.Walls {
		switch {
		case wall.IsFloor():
			drawFloor(f, wall.Box)
		case wall.Layers&tactical.Wood != 0:
			drawWoodwork(f, wall.Box)
		default:
			drawStonework(f, wall.Box)
		}
	}

	// Each half of the town is the other after half a turn.
	for _, yaw := range []float64{0, 180} {
		f.Push(vec{}, physics.Angles{Yaw: yaw})
		drawHouses(f)
		f.Pop()
	}
}

func fillBox(f *render.Frame, box physics.Box, color render.Color) {
	f.Box(box.Center(), box.Max.Sub(box.Min), render.Style{Color: color, Bevel: 1})
}

// drawBand wraps a wall in trim between two heights.
func drawBand(f *render.Frame, wall physics.Box, low, high float64, color render.Color) {
	band := wall.Grow(reliefUnits)
	band.Min.Z = low
	band.Max.Z = high
	fillBox(f, band, color)
}

func drawFloor(f *render.Frame, floor physics.Box) {
	const slabUnits, jointUnits = 100, 4
	fillBox(f, floor, sandColor)

	random := physics.NewRand(1, 0) // the same slabs in every frame
	size := vec{X: slabUnits - jointUnits, Y: slabUnits - jointUnits, Z: 1}
	for x := floor.Min.X + slabUnits/2; x < floor.Max.X; x += slabUnits {
		for y := floor.Min.Y + slabUnits/2; y < floor.Max.Y; y += slabUnits {
			f.Box(vec{X: x, Y: y}, size, render.Style{Color: pavingColor.Mix(stoneColor, random.Range(0, 0.5))})
		}
	}
}

// drawStonework gives the walls of each base a stripe of its team's colour.
func drawStonework(f *render.Frame, wall physics.Box) {
	const plinthUnits, copingUnits, stripeLowUnits, stripeHighUnits = 22, 12, 84, 104
	fillBox(f, wall, stoneColor)
	drawBand(f, wall, wall.Min.Z, wall.Min.Z+plinthUnits, trimColor)
	drawBand(f, wall, wall.Max.Z-copingUnits, wall.Max.Z+reliefUnits, roofColor)

	if x := wall.Center().X; x < -tactical.HalfLength/2 {
		_, blue := teamLook(tactical.Blue)
		drawBand(f, wall, stripeLowUnits, stripeHighUnits, blue)
	} else if x > tactical.HalfLength/2 {
		_, orange := teamLook(tactical.Orange)
		drawBand(f, wall, stripeLowUnits, stripeHighUnits, orange)
	}
}

func drawWoodwork(f *render.Frame, wall physics.Box) {
	const plankUnits, battenUnits = 20, 3
	fillBox(f, wall, woodColor)
	for z := wall.Min.Z; z+battenUnits < wall.Max.Z; z += plankUnits {
		drawBand(f, wall, z, z+battenUnits, doorColor)
	}
}

// drawHouses lines the outside of one side of the yard, and of one end.
func drawHouses(f *render.Frame) {
	const plotUnits, setBackUnits = 320, 330
	random := physics.NewRand(2, 0)
	for x := -3.5; x <= 3.5; x++ {
		drawHouse(f, vec{X: x * plotUnits, Y: tactical.HalfWidth + setBackUnits}, -90, &random)
	}
	for y := -2.0; y <= 2; y++ {
		drawHouse(f, vec{X: tactical.HalfLength + setBackUnits, Y: y * plotUnits}, 180, &random)
	}
}

// drawHouse faces a house along a yaw. It has windows only on the top floor, as the yard's wall hides the rest.
func drawHouse(f *render.Frame, at vec, yaw float64, random *physics.Rand) {
	const sideUnits, eavesUnits, windowGapUnits = 270, 24, 80
	height := random.Range(330, 520)
	color := houseColors[random.IntN(len(houseColors))]

	f.Push(at, physics.Angles{Yaw: yaw})
	f.Box(vec{Z: height / 2}, vec{X: sideUnits, Y: sideUnits, Z: height}, render.Style{Color: color})
	f.Box(vec{Z: height}, vec{X: sideUnits + eavesUnits, Y: sideUnits + eavesUnits, Z: 16}, render.Style{Color: roofColor})
	for _, y := range []float64{-windowGapUnits, 0, windowGapUnits} {
		f.Box(vec{X: sideUnits / 2, Y: y, Z: height - 70}, vec{X: 6, Y: 34, Z: 56}, render.Style{Color: windowColor, Gloss: 0.6})
	}
	f.Pop()
}
