package view

import (
	"math"

	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

// drawRobot shows a body of an old demo, which has zones and no model. Its head, chest and legs each fill the box that
// shots test.
func (v *stage) drawRobot(f *render.Frame, a *actor) {
	head := a.zones.Zones[arena.ZoneHead].Shape
	body := a.zones.Zones[arena.ZoneBody].Shape
	legs := a.zones.Zones[arena.ZoneLegs].Shape
	flash := 0.35 * v.left(a.struck, struckFlashTime)
	armour := render.Style{Color: a.color.Mix(white, flash), Gloss: 0.6, Glow: 0.25 + 0.7*flash, Bevel: 2.5}
	shell := render.Style{Color: render.RGB(0xe3e8ef), Gloss: 0.6, Glow: 0.2 + 0.7*flash, Bevel: 3.5}
	pitch := math.Remainder(a.pose.Angles.Pitch, 360)

	f.Shadow(a.pose.Origin.Add(vec{Z: legs.A.Z}), 24)
	f.Push(a.pose.Origin, physics.Angles{Yaw: a.pose.Angles.Yaw})
	drawHead(f, head, pitch, shell, armour)
	drawChest(f, body, shell, armour)
	drawLegs(f, a, legs, shell, armour)

	grip := gripOf(a)
	aim := physics.Angles{Pitch: pitch}
	grip = grip.AddScaled(aim.Forward(), -looks[a.Weapon].kick*v.recoil(a))
	for side, wrist := range [...]vec{grip.Add(vec{Z: -3}), grip.AddScaled(aim.Forward(), 6).Add(vec{Y: 2, Z: -3})} {
		shoulder := vec{Y: float64(2*side-1) * (body.B.Y - 3), Z: body.B.Z - 7}
		elbow := shoulder.Lerp(wrist, 0.4).Add(vec{X: 5 * float64(side), Z: -6})
		f.Capsule(shoulder, elbow, 2.6, gunmetal)
		f.Capsule(elbow, wrist, 3, shell)
	}
	f.Push(grip, aim)
	v.drawHeld(f, a)
	f.Pop()
	f.Pop()
}

func drawHead(f *render.Frame, zone physics.Shape, pitch float64, shell, armour render.Style) {
	size := zone.B.Sub(zone.A)
	f.Push(zone.A.Lerp(zone.B, 0.5), physics.Angles{Pitch: pitch / 3})
	f.Box(vec{}, vec{X: size.X - 2, Y: size.Y - 3.5, Z: size.Z - 1.5}, shell)
	f.Box(vec{X: size.X/2 - 3}, vec{X: 5.5, Y: size.Y - 5.5, Z: size.Z / 2}, render.Style{Color: night, Gloss: 1, Bevel: 1.5})
	f.Box(vec{X: size.X/2 - 0.5, Z: 0.3}, vec{X: 1, Y: size.Y - 9, Z: 2}, neon(armour.Color.Mix(white, 0.45)))
	f.Cylinder(vec{X: -1, Y: zone.A.Y}, vec{X: -1, Y: zone.B.Y}, 3.8, armour)
	armour.Bevel = 1
	f.Box(vec{X: -1, Z: size.Z/2 - 1.5}, vec{X: size.X - 4, Y: 5, Z: 3}, armour)
	f.Pop()
}

func drawChest(f *render.Frame, zone physics.Shape, shell, armour render.Style) {
	size := zone.B.Sub(zone.A)
	top := zone.B.Z
	f.Box(vec{X: 1.5, Z: top - size.Z*0.36}, vec{X: size.X - 7, Y: size.Y - 9, Z: size.Z * 0.7}, armour)
	belly := render.Style{Color: gunmetal.Color, Gloss: 0.4, Bevel: 2}
	f.Box(vec{Z: zone.A.Z + size.Z*0.2}, vec{X: size.X - 11, Y: size.Y - 11, Z: size.Z * 0.45}, belly)
	f.Box(vec{X: zone.A.X + 3.5, Z: top - size.Z*0.42}, vec{X: 7, Y: size.Y - 13, Z: size.Z * 0.7}, gunmetal)

	core := vec{X: zone.B.X - 2.5, Z: top - size.Z*0.3}
	f.Cylinder(core, core.Add(vec{X: 1}), 3.6, gunmetal)
	f.Cylinder(core, core.Add(vec{X: 1.3}), 2.3, neon(armour.Color.Mix(white, 0.6)))

	shell.Bevel = 2.5
	for _, side := range [...]float64{-1, 1} {
		f.Box(vec{Y: side * (zone.B.Y - 3.5), Z: top - 4.5}, vec{X: 13, Y: 7, Z: 9}, shell)
		f.Box(vec{X: zone.A.X, Y: side * 4, Z: top - size.Z*0.42}, vec{X: 0.6, Y: 2, Z: size.Z * 0.45}, neon(armour.Color))
	}
}

// drawLegs steps along the way that the body is moving, whichever way it faces.
func drawLegs(f *render.Frame, a *actor, zone physics.Shape, shell, armour render.Style) {
	heading := vec{X: a.pose.Velocity.X, Y: a.pose.Velocity.Y}.RotateZ(-a.pose.Angles.Yaw).Normalize()
	heading.Y *= 0.45
	height := zone.B.Z - zone.A.Z
	armour.Bevel = 1.5
	for _, side := range [...]float64{-1, 1} {
		swing := side * math.Sin(a.stride)
		lift := max(side*math.Cos(a.stride), 0)
		hip := vec{Y: side * 6.5, Z: zone.B.Z}
		ankle := vec{
			X: side * (1.5 + 3*a.airborne),
			Y: side * (zone.B.Y - 5.5),
			Z: zone.A.Z + 4 + 5*lift*a.pace + 3*a.airborne,
		}.AddScaled(heading, 9*swing*a.pace)
		knee := hip.Lerp(ankle, 0.45).Add(vec{X: 2 + (20-height)*0.6 + 4*lift*a.pace + 3*a.airborne})

		f.Capsule(hip, knee, 4.3, gunmetal)
		f.Cone(knee, ankle, 4.2, 5, shell)
		f.Sphere(knee.Add(vec{X: 1}), 4.5, armour)
		f.Box(ankle.Add(vec{X: 2, Z: -1.5}), vec{X: 16, Y: 10.5, Z: 5}, armour)
	}
}

// gripOf returns where a robot holds its weapon, relative to its origin and yaw.
func gripOf(a *actor) vec {
	return vec{X: 13, Y: -10, Z: a.zones.Zones[arena.ZoneBody].Shape.B.Z - 8}
}
