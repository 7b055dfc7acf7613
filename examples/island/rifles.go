package island

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

// Rifle is a kind of gun. Everyone has a carbine, and no one runs out of bullets.
type Rifle uint8

// The rifles.
const (
	Carbine Rifle = iota
	Marksman
)

var rifles = [...]struct {
	damage         int32
	unitsPerSecond float64
	refireTime     time.Duration
}{
	Carbine:  {damage: 14, unitsPerSecond: 400 * Metre, refireTime: 133 * time.Millisecond},
	Marksman: {damage: 45, unitsPerSecond: 700 * Metre, refireTime: 800 * time.Millisecond},
}

const (
	bulletGravity = 9.8 * Metre
	bulletSeconds = 1
	// sightUnits is how far the crosshair looks for something to aim at.
	sightUnits = 450 * Metre
)

// bullet is on a missile.
type bullet struct {
	damage int32
	// by is the zero Player for a sentry's.
	by game.Player
}

func shoot(c *command, soldier *Soldier) {
	if c.Input.Swap.Pressed() && soldier.HasMarksman {
		soldier.Rifle = Marksman - soldier.Rifle // the other one
	}
	if !c.Input.Fire.Down() || c.Tick() < soldier.ReadyTick || IsDriver(c.World, c.Self) {
		return
	}
	rifle := rifles[soldier.Rifle]
	soldier.ReadyTick = c.Tick() + c.Ticks(rifle.refireTime)

	// The camera is off to one side, so the bullet does not fly along the aim. It flies from the soldier to whatever this
	// player had under the crosshair. Inside Rewind, everyone is where the player saw them.
	muzzle := c.Camera() // this is the soldier's eye as it was drawn, and not the end of the boom
	var target vec
	c.Rewind(func() { target = c.Crosshair(muzzle, c.Input.Aim, c.Input.Boom(), sightUnits) })

	velocity := target.Sub(muzzle).Normalize().Scale(rifle.unitsPerSecond)
	fire(c.World, c.Self, muzzle, velocity, bullet{damage: rifle.damage, by: c.Player})
}

// fire launches a bullet. The engine flies it, and the system wound hears where it ends.
func fire(w *game.World, shooter game.Entity, muzzle, velocity vec, load bullet) {
	path := physics.Path{Kind: physics.PathGravity, Base: muzzle, Rate: velocity, Gravity: bulletGravity}
	missile := w.SpawnMissile(path, components.Missile{
		Shooter:      w.ID(shooter),
		Seconds:      bulletSeconds,
		Compensation: components.Rewound, // it meets others where its shooter sees them, all the way
		MeetsParts:   true,               // and meets their limbs, not their boxes
		FromMuzzle:   true,
		Lightweight:  true, // others are sent a few bytes, and not an entity
	})
	game.Set(w, missile, load)
}
