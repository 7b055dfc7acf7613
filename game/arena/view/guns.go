package view

import (
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

// gun draws a weapon along +x from its grip. The same model is held, seen in the hand and picked up.
type gun struct {
	*render.Frame
	// spin turns barrels and blades, in degrees, and charge, from 0 to 1, lights coils.
	spin, charge float64
	color        render.Color
}

func drawGun(f *render.Frame, weapon arena.Weapon, spin, charge float64) {
	g := gun{f, spin, charge, looks[weapon].color}
	switch weapon {
	case arena.NoWeapon:
		return
	case arena.Gauntlet:
		g.gauntlet()
	case arena.MachineGun:
		g.machineGun()
	case arena.Shotgun:
		g.shotgun()
	case arena.GrenadeLauncher:
		g.grenadeLauncher()
	case arena.RocketLauncher:
		g.rocketLauncher()
	case arena.LightningGun:
		g.lightningGun()
	case arena.Railgun:
		g.railgun()
	case arena.PlasmaGun:
		g.plasmaGun()
	}
	g.block(-2, 1, 2, -3.5, 4.5, rubber)
}

// block is a box from one x to another, centred at a height.
func (g gun) block(from, to, width, z, height float64, style render.Style) {
	g.Box(vec{X: (from + to) / 2, Z: z}, vec{X: to - from, Y: width, Z: height}, style)
}

// pair is a block on each side.
func (g gun) pair(from, to, y, width, z, height float64, style render.Style) {
	for _, side := range [...]float64{-y, y} {
		g.Box(vec{X: (from + to) / 2, Y: side, Z: z}, vec{X: to - from, Y: width, Z: height}, style)
	}
}

func (g gun) tube(from, to, radius float64, style render.Style) {
	g.Cylinder(vec{X: from}, vec{X: to}, radius, style)
}

// ring repeats a rod around the axis.
func (g gun) ring(count int, turn, from, to, offset, radius float64, style render.Style) {
	for i := range count {
		angle := turn + 360*float64(i)/float64(count)
		y, z := offset*physics.Cos(angle), offset*physics.Sin(angle)
		g.Cylinder(vec{X: from, Y: y, Z: z}, vec{X: to, Y: y, Z: z}, radius, style)
	}
}

func (g gun) lit() render.Style { return neon(night.Mix(g.color, 0.25+0.75*g.charge)) }

func (g gun) gauntlet() {
	g.block(-4, 6, 4.4, 0, 4, gunmetal)
	g.block(-2, 4, 3, 2.1, 0.8, paint(g.color))
	g.pair(5, 12, 1, 0.7, 0, 1.6, steel)
	g.Push(vec{X: 11}, physics.Angles{Pitch: g.spin})
	g.Cylinder(vec{Y: -0.2}, vec{Y: 0.2}, 3.8, steel)
	g.Cylinder(vec{Y: -0.35}, vec{Y: 0.35}, 2, g.lit())
	for i := range 10 {
		out := vec{X: physics.Cos(36 * float64(i)), Z: physics.Sin(36 * float64(i))}
		g.Cone(out.Scale(3.4), out.Scale(5.2), 0.6, 0, steel)
	}
	g.Pop()
}

func (g gun) machineGun() {
	g.block(-5, 8, 3.8, 0, 4, gunmetal)
	g.block(-3, 6.5, 2.4, 2.2, 0.9, rubber)
	g.pair(-2, 7, 1.9, 0.4, 0.5, 1.5, paint(g.color))
	g.block(5, 5.8, 0.6, 2.9, 0.7, g.lit())
	g.block(2, 6, 2.6, -3.2, 3.6, rubber)
	g.tube(8, 10, 2, steel)
	g.ring(5, g.spin, 10, 21, 1.15, 0.48, steel)
	g.tube(14, 14.8, 1.85, gunmetal)
	g.tube(19, 20.2, 1.85, gunmetal)
}

func (g gun) shotgun() {
	g.block(-6, 6, 4, 0, 3.6, gunmetal)
	g.pair(-3, 5, 2, 0.4, 0.3, 1.6, paint(g.color))
	g.ring(2, 0, 6, 21, 1.05, 1.1, steel)
	g.block(8, 15, 4.6, -1.2, 2.2, paint(g.color.Mix(night, 0.35)))
	g.block(-3, 20, 0.7, 1.4, 1, rubber)
	g.block(19, 19.8, 0.4, 2.1, 0.6, g.lit())
}

func (g gun) grenadeLauncher() {
	g.block(-5, 2, 3.8, 0, 4, gunmetal)
	g.tube(2, 9, 2.4, rubber)
	g.ring(6, g.spin, 2.4, 8.6, 2.2, 1.1, paint(g.color))
	g.tube(9, 16, 2, gunmetal)
	g.tube(15, 17, 2.4, steel)
	g.tube(11, 11.5, 2.1, g.lit())
	g.block(-2, 11, 1, 3.5, 0.7, steel)
}

func (g gun) rocketLauncher() {
	g.tube(-7, 17, 2.4, gunmetal)
	g.Cone(vec{X: 16}, vec{X: 20}, 2.5, 3.2, steel)
	g.tube(19.9, 20.1, 2.6, rubber)
	g.tube(6, 13, 2.7, paint(g.color))
	g.tube(4.6, 5.1, 2.55, g.lit())
	g.tube(1, 3.5, 2.7, steel)
	g.block(6, 12, 1.2, 3, 1.2, rubber)
	g.block(5.8, 6.2, 0.6, 3.1, 0.6, neon(amber))
}

func (g gun) lightningGun() {
	g.block(-5, 6, 4.2, 0, 4, gunmetal)
	g.pair(-3, 5, 2.1, 0.4, 0.4, 1.4, paint(g.color))
	g.tube(6, 17, 1, g.lit())
	for i := range 4 {
		x := 7.5 + 2.2*float64(i)
		g.tube(x, x+0.7, 2.5-0.25*float64(i), steel)
	}
	g.ring(3, 90+g.spin/4, 6, 20, 2.4, 0.3, gunmetal)
	g.Sphere(vec{X: 18}, 1.1, g.lit())
}

func (g gun) railgun() {
	g.block(-6, 7, 3.6, 0, 4, gunmetal)
	g.pair(-3, 6, 1.8, 0.3, 0.6, 0.8, g.lit())
	g.pair(7, 25, 1.3, 0.8, 0, 2.2, steel)
	g.tube(7, 23, 0.6, g.lit())
	for i := range 4 {
		x := 8.5 + 3.2*float64(i)
		g.block(x, x+1.3, 4, 0, 3.1, gunmetal)
		g.block(x+0.3, x+1, 2.4, 1.55, 0.25, g.lit())
	}
	g.Cylinder(vec{X: -1, Z: 2.9}, vec{X: 6, Z: 2.9}, 0.9, rubber)
}

func (g gun) plasmaGun() {
	g.block(-5, 4, 4.2, 0, 4.2, gunmetal)
	g.Capsule(vec{X: 5}, vec{X: 10}, 2.1, g.lit())
	g.ring(4, 45, 3, 13, 2.3, 0.55, steel)
	g.Cone(vec{X: 12}, vec{X: 18}, 3, 1.4, gunmetal)
	g.tube(17.5, 18.2, 1.6, paint(g.color))
	g.block(-3, 3, 2.4, 2.2, 0.7, paint(g.color))
}
