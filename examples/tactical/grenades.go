package tactical

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

// Grenade is on a grenade in flight.
type Grenade struct {
	// Smokes is set for a smoke grenade, and clear for a frag.
	Smokes bool
	// Thrower is a player and not a body, as the body may be gone by the end of the fuse.
	Thrower components.ID
}

// Blast is a frag grenade going off.
type Blast struct{ At physics.Vec3 }

// Smoke is on a cloud of smoke.
type Smoke struct{ EndTick int64 }

// SmokeBox is the space that a cloud fills, relative to where its grenade stopped.
var SmokeBox = physics.Box{
	Min: vec{X: -130, Y: -130, Z: -100},
	Max: vec{X: 130, Y: 130, Z: 150},
}

const (
	throwUnitsPerSecond = 650
	loftUnitsPerSecond  = 150 // added upwards, so that a level throw makes an arc
	grenadeRadiusUnits  = 3
	grenadeBounce       = 0.4 // the share of its speed that it keeps
	fuseSeconds         = 2

	// Damage falls from blastDamage at the grenade to nothing at blastUnits.
	blastDamage = 130
	blastUnits  = 260

	smokeTime = 12 * time.Second
)

func throw(c *command) {
	var item Item
	switch {
	case c.Input.Smoke.Pressed():
		item = SmokeGrenade
	case c.Input.Frag.Pressed():
		item = FragGrenade
	default:
		return
	}

	kit := game.Get[Kit](c, c.Player.Entity)
	if !kit.Carried[item] || buying(c.World) {
		return
	}
	kit.Carried[item] = false

	// The engine flies and bounces a missile, and shows it to its thrower at once.
	path := physics.Path{
		Kind:    physics.PathGravity,
		Base:    c.Eye(),
		Rate:    c.Input.Aim.Forward().Scale(throwUnitsPerSecond).Add(vec{Z: loftUnitsPerSecond}),
		Gravity: gravity,
	}
	grenade := c.SpawnMissile(path, components.Missile{
		Shooter:      c.ID(c.Self),
		Radius:       grenadeRadiusUnits,
		Bounce:       grenadeBounce,
		Seconds:      fuseSeconds,
		Layers:       physics.LayerSolid, // it bounces off walls, and passes through soldiers
		SplashLayers: physics.LayerTarget,
		SplashRadius: blastUnits,
	})
	game.Set(c, grenade, Grenade{Smokes: item == SmokeGrenade, Thrower: c.Player.ID})
}

// updateGrenades sets off the grenades whose fuses ran out in this tick, and clears old smoke.
func updateGrenades(s *game.Server) {
	for impact := range s.Impacts() {
		grenade := *game.Get[Grenade](s, impact.Missile)
		if grenade.Smokes {
			SpawnSmoke(s, impact.Point)
		} else {
			explode(s, impact, grenade.Thrower)
		}
	}

	for cloud, smoke := range game.Each[Smoke](s) {
		if s.Tick() >= smoke.EndTick {
			s.Despawn(cloud)
		}
	}
}

func explode(s *game.Server, impact game.Impact, throwerID components.ID) {
	game.Send(s, game.Everyone(), Blast{At: impact.Point})

	thrower := game.Player{ID: throwerID}
	thrower.Entity, _ = s.Entity(throwerID)
	for caught := range impact.Splash() {
		nearness := 1 - caught.Distance/blastUnits
		damage := int32(blastDamage * nearness)
		hurt(s, caught.Entity, blow{attacker: thrower, weapon: ByGrenade, from: impact.Point, damage: damage})
	}
}

// SpawnSmoke makes a cloud. The server sends no one an enemy who is in it or behind it.
func SpawnSmoke(s *game.Server, at physics.Vec3) {
	cloud := s.Spawn(at)
	game.Set(s, cloud, Smoke{EndTick: s.Tick() + s.Ticks(smokeTime)})

	// The occluder hides enemies from clients. The hitbox hides them from bots, which look with rays.
	game.Set(s, cloud, components.Occluder{Box: SmokeBox})
	game.Set(s, cloud, components.Hitbox{Shape: physics.AlignedBox(SmokeBox.Min, SmokeBox.Max), Layers: Fog})
}
