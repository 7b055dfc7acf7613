package tactical

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/physics"
)

type gun struct {
	damage         int32
	unitsPerSecond float64
	refire         time.Duration
}

var pistol, rifle = gun{26, 7000, 300 * time.Millisecond}, gun{30, 14000, 110 * time.Millisecond}

const (
	// A bullet flies in straight legs, and gravity bends it after each. Wood this thick halves its damage.
	legUnits, maxLegs, woodUnits = 400, 10, 16
	gravity                      = 800

	throwSpeed, fuseSeconds = 650, 2
	blastUnits, blastDamage = 260, 130
	smokeTime               = 12 * time.Second
)

// SmokeBox is what a smoke fills, about where its grenade stopped.
var SmokeBox = physics.Box{Min: vec{X: -130, Y: -130, Z: -100}, Max: vec{X: 130, Y: 130, Z: 150}}

// Grenade is on one in flight.
type Grenade struct {
	Smokes  bool
	Thrower components.ID // a player, who may be dead by the end of the fuse
}

// Smoke is on a cloud.
type Smoke struct{ EndTick int64 }

func shoot(c *command) {
	soldier := game.Get[Soldier](c, c.Self)
	weapon := pistol
	if game.Get[Kit](c, c.Player.Entity).Carried[Rifle] {
		weapon = rifle
	}
	if !c.Input.Fire.Down() || c.Tick() < soldier.ReadyTick || buying(c.World) {
		return
	}
	soldier.ReadyTick = c.Tick() + c.Ticks(weapon.refire)
	c.Animate(c.Self, model.Play{Clip: "kick", Upper: true, Restart: true})

	from := c.Camera()
	var hit game.Hit
	var damage int32
	c.Rewind(func() { hit, damage = fly(c.World, from, c.Input.Aim.Forward(), weapon) })
	game.Emit(c, Fired{from, hit.Point})
	if s, onServer := c.Server(); onServer {
		if victim, killed := hurt(s, hit.Entity, c.Player, damage, hit.Zone.String() == "head"); killed {
			s.ShowReplay(victim, c.Player)
		}
	}
}

// fly follows a bullet to its end.
func fly(w *game.World, from, dir vec, weapon gun) (hit game.Hit, damage int32) {
	damage = weapon.damage
	for range maxLegs {
		var met bool
		hit, met = w.Cast(game.Cast{Ray: physics.Ray{From: from, Dir: dir, Length: legUnits}})
		if !met {
			from = hit.Point
			dir = dir.Sub(vec{Z: gravity * legUnits / (weapon.unitsPerSecond * weapon.unitsPerSecond)}).Normalize()
			continue
		}
		if hit.Layers&Wood == 0 {
			break
		}
		exit, thin := w.Exit(hit, dir, woodUnits)
		if !thin {
			break
		}
		from = exit
		damage = damage / 2
	}
	return hit, damage
}

// hurt does nothing to a team-mate, or to what is no soldier.
func hurt(s *game.Server, body game.Entity, by game.Player, damage int32, headshot bool) (victim game.Player, killed bool) {
	soldier := game.Get[Soldier](s, body)
	victim, _ = s.Controller(body)
	if soldier == nil || soldier.Health == 0 || victim != by && Team(s, body) == Team(s, by.Entity) {
		return victim, false
	}
	kit := game.Get[Kit](s, victim.Entity)
	if headshot {
		damage *= 4
	} else if kit.Carried[Armour] {
		damage = damage * 2 / 3
	}
	soldier.Health = max(soldier.Health-damage, 0)
	if soldier.Health > 0 {
		return victim, false
	}
	kit.Carried = [itemCount]bool{}
	if victim != by {
		pay(s, by, killMoney)
	}
	game.Send(s, game.Everyone(), Killed{by.ID, victim.ID, headshot})
	s.Despawn(body)
	return victim, true
}

func throw(c *command) {
	kit := game.Get[Kit](c, c.Player.Entity)
	item := FragGrenade
	if c.Input.Smoke.Pressed() {
		item = SmokeGrenade
	} else if !c.Input.Frag.Pressed() {
		return
	}
	if !kit.Carried[item] || buying(c.World) {
		return
	}
	kit.Carried[item] = false
	rate := c.Input.Aim.Forward().Scale(throwSpeed).Add(vec{Z: 150})
	grenade := c.SpawnMissile(physics.Path{Kind: physics.PathGravity, Base: c.Eye(), Rate: rate, Gravity: gravity}, components.Missile{
		Shooter: c.ID(c.Self), Radius: 3, Bounce: 0.4, Seconds: fuseSeconds,
		Layers: physics.LayerSolid, SplashLayers: physics.LayerTarget, SplashRadius: blastUnits,
	})
	game.Set(c, grenade, Grenade{Smokes: item == SmokeGrenade, Thrower: c.Player.ID})
}

func grenades(s *game.Server) {
	for impact := range s.Impacts() {
		grenade := *game.Get[Grenade](s, impact.Missile)
		if grenade.Smokes {
			SpawnSmoke(s, impact.Point)
			continue
		}
		game.Send(s, game.Everyone(), Blast{impact.Point})
		thrower, _ := s.Entity(grenade.Thrower)
		for caught := range impact.Splash() {
			hurt(s, caught.Entity, game.Player{ID: grenade.Thrower, Entity: thrower}, int32(blastDamage*(1-caught.Distance/blastUnits)), false)
		}
	}
	for cloud, smoke := range game.Each[Smoke](s) {
		if s.Tick() >= smoke.EndTick {
			s.Despawn(cloud)
		}
	}
}

// SpawnSmoke makes a cloud that no one is sent an enemy through.
func SpawnSmoke(s *game.Server, at physics.Vec3) {
	cloud := s.Spawn(at)
	game.Set(s, cloud, Smoke{EndTick: s.Tick() + s.Ticks(smokeTime)})
	game.Set(s, cloud, components.Occluder{Box: SmokeBox})
	game.Set(s, cloud, components.Hitbox{Shape: physics.AlignedBox(SmokeBox.Min, SmokeBox.Max), Layers: Fog})
}
