package view

import (
	"math"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

var itemLooks = [...]struct {
	color render.Color
	size  float64
}{
	arena.SmallHealth:  {mint, 8},
	arena.MediumHealth: {mint, 15},
	arena.LargeHealth:  {mint, 20},
	arena.MegaHealth:   {azure, 24},
	arena.ArmourShard:  {amber, 8},
	arena.LightArmour:  {amber, 18},
	arena.HeavyArmour:  {blood, 22},
}

func itemColor(kind arena.ItemKind, weapon arena.Weapon) render.Color {
	if kind == arena.WeaponItem || kind == arena.AmmoItem {
		return looks[weapon].color
	}
	return itemLooks[kind].color
}

func (v *stage) drawItems(f *render.Frame) {
	seconds := v.Time.Seconds()
	for e, item := range game.Each[arena.Item](v) {
		pose, shown := v.Pose(e)
		if !shown {
			continue
		}

		color := itemColor(item.Kind, item.Weapon)
		if v.Tick() < item.BackTick {
			f.Billboard(render.SpriteGlow, pose.Origin, 4, 0, color.Fade(0.35)) // marks where it will return
			continue
		}

		// Items bob and turn, each out of step with the others.
		phase := float64(item.Spot)
		at := pose.Origin.Add(vec{Z: 4 + 2.5*math.Sin(2.2*seconds+phase)})
		f.Shadow(pose.Origin, 14)
		f.Billboard(render.SpriteGlow, at, 14+itemLooks[item.Kind].size, 0, color.Fade(0.22))
		f.Push(at, physics.Angles{Yaw: 100*seconds + 40*phase})
		drawItem(f, item, color)
		f.Pop()
	}
}

func drawItem(f *render.Frame, item *arena.Item, color render.Color) {
	size := itemLooks[item.Kind].size
	switch item.Kind {
	case arena.WeaponItem:
		f.Push(vec{X: -7}, physics.Angles{Pitch: -15})
		drawGun(f, item.Weapon, 0, 1)
		f.Pop()
		f.Billboard(render.SpriteRing, vec{}, 21, 0, color.Fade(0.5))
	case arena.AmmoItem:
		drawAmmoBox(f, color)
	case arena.ArmourShard, arena.LightArmour, arena.HeavyArmour:
		drawShield(f, size, color)
	default:
		drawHealthCross(f, size, color)
	}
}

func drawAmmoBox(f *render.Frame, color render.Color) {
	f.Box(vec{Z: -3}, vec{X: 14, Y: 9, Z: 9}, render.Style{Color: gunmetal.Color, Gloss: 0.5, Bevel: 1})
	f.Box(vec{Z: -3}, vec{X: 14.4, Y: 9.4, Z: 2.5}, neon(color))
	for _, x := range [...]float64{-4, 0, 4} {
		f.Capsule(vec{X: x}, vec{X: x, Z: 5}, 1.6, paint(color))
	}
}

func drawHealthCross(f *render.Frame, size float64, color render.Color) {
	style := render.Style{Color: color, Glow: 0.6, Gloss: 0.8, Bevel: size / 16}
	f.Box(vec{}, vec{X: size / 3, Y: size, Z: size / 3}, style)
	f.Box(vec{}, vec{X: size / 3, Y: size / 3, Z: size}, style)
}

func drawShield(f *render.Frame, size float64, color render.Color) {
	style := render.Style{Color: color, Glow: 0.45, Gloss: 0.9, Bevel: size / 14}
	f.Box(vec{Z: size * 0.15}, vec{X: size / 4, Y: size * 0.9, Z: size * 0.65}, style)
	f.Push(vec{Z: -size * 0.14}, physics.Angles{Roll: 45})
	f.Box(vec{}, vec{X: size / 4, Y: size * 0.66, Z: size * 0.66}, style)
	f.Pop()
	f.Box(vec{Z: size * 0.02}, vec{X: size/4 + 0.6, Y: size / 8, Z: size * 0.65}, neon(color.Mix(white, 0.7)))
}
