package view

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/render"
)

func (v *stage) drawCrates(f *render.Frame) {
	wood := render.Style{Color: render.RGB(0xa9763c), Gloss: 0.2, Bevel: 1}
	for e := range game.Each[components.Prop](v) {
		pose, shown := v.Pose(e)
		if !shown {
			continue
		}
		size := pose.Shape.B.Sub(pose.Shape.A)
		f.Shadow(pose.Origin, 0.7*size.X)
		f.Push(pose.Origin, pose.Angles)
		f.Box(vec{}, size.Sub(vec{X: 0.5, Y: 0.5, Z: 0.5}), wood)
		for _, x := range [...]float64{-0.3, 0.3} {
			f.Box(vec{X: x * size.X}, vec{X: 3, Y: size.Y, Z: size.Z}, gunmetal)
		}
		f.Pop()
	}
}
