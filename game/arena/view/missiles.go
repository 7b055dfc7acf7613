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
	// A trail has a puff of smoke every puffUnits, but none within clearViewUnits of the camera.
	puffUnits         = 14
	clearViewUnits    = 80
	mostPuffsPerFrame = 32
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
			m = v.newMissile(e, projectile.Weapon, pose.Origin)
			v.missiles[e] = m
		}

		offsetShare := max(1-pose.Origin.Dist(m.start)/mergeUnits, 0)
		m.at = pose.Origin.AddScaled(m.offset, offsetShare)
		m.facing = pose.Angles.Forward()
		m.shown = true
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

func (v *stage) newMissile(e game.Entity, weapon arena.Weapon, start vec) *missile {
	m := &missile{weapon: weapon, start: start}
	flying := game.Get[components.Missile](v, e)
	firedBySubject := flying != nil && flying.Shooter == v.ID(v.subject)
	if subject := v.actors[v.ID(v.subject)]; subject != nil && firedBySubject {
		m.offset = v.muzzleOf(subject).Sub(v.camera.Position)
	}
	m.puff = m.start.Add(m.offset)
	return m
}

// smoke extends a missile's trail from its last puff to where it is now.
func (v *stage) smoke(m *missile) {
	puff := render.Burst{
		Sprite: render.SpriteSmoke, Speed: 8, Velocity: vec{Z: 10}, Life: 800 * time.Millisecond,
		Radius: 4, Growth: 13, Color: render.RGB(0xc9c4bd).Fade(0.4),
	}
	if m.weapon == arena.GrenadeLauncher {
		puff.Radius = 2.5
		puff.Growth = 5
		puff.Life = 500 * time.Millisecond
	}

	for n := 0; n < mostPuffsPerFrame && m.puff.Dist(m.at) > puffUnits; n++ {
		m.puff = m.puff.AddScaled(m.at.Sub(m.puff).Normalize(), puffUnits)
		puff.Position = m.puff
		if m.puff.Dist(v.camera.Position) > clearViewUnits {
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
