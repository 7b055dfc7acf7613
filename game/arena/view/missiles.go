package view

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/render"
)

const (
	puffUnits = 14
	// A missile really starts at the eye. The subject's are drawn from the muzzle, and join their path over this far.
	mergeUnits = 320
)

// missile is a projectile as this frame shows it.
type missile struct {
	weapon           arena.Weapon
	start, offset    vec
	at, puff, facing vec
	shown            bool
}

func (v *stage) updateMissiles() {
	for _, m := range v.missiles {
		m.shown = false
	}
	for e, projectile := range game.Each[arena.Projectile](v) {
		pose, shown := v.Pose(e)
		if !shown {
			continue
		}
		m := v.missiles[e]
		if m == nil {
			m = &missile{weapon: projectile.Weapon, start: pose.Origin}
			if flying := game.Get[components.Missile](v, e); flying != nil && flying.Shooter == v.ID(v.subject) && v.actors[flying.Shooter] != nil {
				m.offset = v.muzzleOf(v.actors[flying.Shooter]).Sub(v.camera.Position)
			}
			m.puff = m.start.Add(m.offset)
			v.missiles[e] = m
		}
		m.at, m.facing, m.shown = pose.Origin.AddScaled(m.offset, max(1-pose.Origin.Dist(m.start)/mergeUnits, 0)), pose.Angles.Forward(), true
		if m.weapon != arena.PlasmaGun {
			v.smoke(m)
		}
	}
	for e, m := range v.missiles {
		if !m.shown {
			delete(v.missiles, e)
		}
	}
}

func (v *stage) smoke(m *missile) {
	puff := render.Burst{Sprite: render.SpriteSmoke, Speed: 8, Velocity: vec{Z: 10}, Life: 800 * time.Millisecond, Radius: 4, Growth: 13, Color: render.RGB(0xc9c4bd).Fade(0.4)}
	if m.weapon == arena.GrenadeLauncher {
		puff.Radius = 2.5
		puff.Growth = 5
		puff.Life = 500 * time.Millisecond
	}
	for n := 0; m.puff.Dist(m.at) > puffUnits && n < 32; n++ {
		m.puff = m.puff.AddScaled(m.at.Sub(m.puff).Normalize(), puffUnits)
		puff.Position = m.puff
		if m.puff.Dist(v.camera.Position) > 80 {
			v.particles.Emit(puff)
		}
	}
}

func (v *stage) drawMissiles(f *render.Frame) {
	for _, m := range v.missiles {
		color := looks[m.weapon].color
		switch m.weapon {
		case arena.PlasmaGun:
			f.Billboard(render.SpriteGlow, m.at, 11, 0, color)
			f.Beam(m.at.AddScaled(m.facing, -min(40, m.at.Dist(m.puff))), m.at, 6, color.Fade(0.6))
			f.Light(m.at, 110, color.Fade(0.7))
		case arena.GrenadeLauncher:
			f.Sphere(m.at, 4, gunmetal)
			f.Billboard(render.SpriteGlow, m.at, 10+3*physics.Sin(2000*v.Time.Seconds()), 0, color)
			f.Light(m.at, 90, color.Fade(0.6))
		default:
			tail := m.at.AddScaled(m.facing, -14)
			f.Cylinder(tail, m.at, 2.4, steel)
			f.Cone(m.at, m.at.AddScaled(m.facing, 6), 2.4, 0, paint(color))
			f.Beam(tail.AddScaled(m.facing, -22), tail, 8, flame)
			f.Billboard(render.SpriteGlow, tail, 16, 0, amber)
			f.Light(tail, 220, flame)
		}
	}
}
