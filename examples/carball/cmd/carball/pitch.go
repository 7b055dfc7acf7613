package main

import (
	"fmt"
	"math"

	"github.com/hindsight/hindsight/examples/carball"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

var (
	teamColors    = [2]render.Color{render.RGB(0x3d8bff), render.RGB(0xff8a30)}
	grassColor    = render.RGB(0x2f7040)
	stripeColor   = render.RGB(0x37804a)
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
}

// slabColor paints the walls at each end in the colour of the team that defends it.
func slabColor(index int, slab carball.Slab) render.Color {
	isFloor := index == 0
	isRamp := math.Abs(slab.Origin.X) < carball.Length/2
	isNet := math.Abs(slab.Origin.X) > carball.Length+carball.GoalDepth
	switch {
	case isFloor:
		return grassColor
	case isRamp || isNet:
		return concreteColor
	default:
		return teamColors[carball.TeamAt(slab.Origin)]
	}
}

func drawScore(s *scene, f *render.Frame) {
	width, _ := f.Size()
	goals := game.Single[carball.Score](s).Goals
	text := fmt.Sprintf("Blue %d : %d Orange", goals[0], goals[1])
	f.Text(text, render.Point{X: width / 2, Y: 24}, render.TextStyle{Size: 32, Align: render.AlignCenter, Shadow: true})
}
