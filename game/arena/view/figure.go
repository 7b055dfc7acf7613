package view

import (
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

// drawFigure draws the model in the very pose that shots test.
func (v *stage) drawFigure(f *render.Frame, a *actor) {
	flash := 0.35 * v.left(a.struck, struckFlashTime)
	lamp := neon(a.color.Mix(white, 0.55))
	armour := render.Style{Color: a.color.Mix(white, flash), Gloss: 0.6, Glow: 0.25 + 0.7*flash}
	if a.Dead {
		armour = render.Style{Color: a.color.Mix(night, 0.55), Gloss: 0.3}
		lamp = rubber
	}

	f.Figure(a.figure, render.Style{Gloss: 0.6, Glow: 0.8 * armour.Glow},
		render.Paint{Material: "armour", Style: armour},
		render.Paint{Material: "lamp", Style: lamp})
	f.Shadow(a.pose.Origin.Add(vec{Z: a.pose.Shape.A.Z}), 22)
	if !a.Dead {
		f.Push(a.grip())
		v.drawHeld(f, a)
		f.Pop()
	}
}

// grip returns where an actor holds its weapon.
func (a *actor) grip() (vec, physics.Angles) {
	if a.figure.Model == nil {
		return a.pose.Origin.Add(gripOf(a).RotateZ(a.pose.Angles.Yaw)), a.pose.Angles
	}
	joint, _ := a.figure.Model.Joint("grip")
	origin, angles, _ := a.figure.Joint(joint)
	return origin, angles
}
