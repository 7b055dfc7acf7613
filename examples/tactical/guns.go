package tactical

import (
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/physics"
)

// Fired is a bullet's path, for the clients that see its shooter to draw.
type Fired struct{ From, To physics.Vec3 }

type gun struct {
	kind   Weapon
	damage int32
	// A bullet hits at once. Its speed only sets how far it drops on the way.
	unitsPerSecond float64
	refireTime     time.Duration
}

var (
	pistol = gun{kind: ByPistol, damage: 26, unitsPerSecond: 7000, refireTime: 300 * time.Millisecond}
	rifle  = gun{kind: ByRifle, damage: 30, unitsPerSecond: 14000, refireTime: 110 * time.Millisecond}
)

const (
	gravity = 800 // units a second squared

	// A bullet's arc is traced as straight segments.
	segmentUnits = 400
	maxSegments  = 10

	// maxWoodUnits is the thickest wood that a bullet passes through.
	maxWoodUnits = 16
)

func shoot(c *command) {
	soldier := game.Get[Soldier](c, c.Self)
	ready := c.Tick() >= soldier.ReadyTick
	if !c.Input.Fire.Down() || !ready || buying(c.World) {
		return
	}

	weapon := pistol
	if game.Get[Kit](c, c.Player.Entity).Carried[Rifle] {
		weapon = rifle
	}
	soldier.ReadyTick = c.Tick() + c.Ticks(weapon.refireTime)
	c.Animate(c.Self, model.Play{Clip: "kick", Upper: true, Restart: true})

	// This is the lag compensation: inside Rewind, everyone is where this player saw them.
	from := c.Camera()
	var hit game.Hit
	var damage int32
	c.Rewind(func() {
		hit, damage = traceBullet(c.World, from, c.Input.Aim.Forward(), weapon)
	})
	game.Emit(c, Fired{From: from, To: hit.Point})

	// The client has predicted its own shot. What that does to someone else is for the server to decide.
	s, onServer := c.Server()
	if !onServer {
		return
	}
	headshot := hit.Zone.String() == headZone
	hurt(s, hit.Entity, blow{attacker: c.Player, weapon: weapon.kind, from: from, damage: damage, headshot: headshot})
}

// traceBullet follows a bullet to its end, and returns the damage that it has left there.
func traceBullet(w *game.World, from, dir vec, weapon gun) (hit game.Hit, damage int32) {
	// Gravity turns the bullet down by this slope over one segment.
	drop := vec{Z: gravity * segmentUnits / (weapon.unitsPerSecond * weapon.unitsPerSecond)}

	damage = weapon.damage
	for range maxSegments {
		var struck bool
		hit, struck = w.Cast(game.Cast{Ray: physics.Ray{From: from, Dir: dir, Length: segmentUnits}})
		if !struck {
			from = hit.Point
			dir = dir.Sub(drop).Normalize()
			continue
		}

		if hit.Layers&Wood == 0 {
			break // stone, or a soldier
		}
		exit, thinEnough := w.Exit(hit, dir, maxWoodUnits)
		if !thinEnough {
			break
		}
		from = exit
		damage /= 2
	}
	return hit, damage
}
