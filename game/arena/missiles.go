package arena

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

const (
	// grenadeLoft is added to the Z of the aim's direction, so that a level shot makes an arc.
	grenadeLoft    = 0.2
	grenadeBounce  = 0.65
	grenadeGravity = 800
	// A blast pushes towards a point this far above its victim's origin, which lifts those on the ground.
	blastLiftUnits = 24
)

// Projectile is on a grenade, a rocket or a plasma bolt.
type Projectile struct {
	Weapon Weapon `net:"range=0:8"`
}

func launch(c *game.Command[Input], weapon Weapon, aim physics.Ray) {
	spec := &weapons[weapon]
	path := physics.Path{Kind: physics.PathLinear, Base: aim.From}
	missile := components.Missile{Shooter: c.ID(c.Self), SplashRadius: spec.splashUnits, Seconds: spec.lifeSeconds}
	if weapon == GrenadeLauncher {
		aim.Dir = aim.Dir.Add(physics.Vec3{Z: grenadeLoft}).Normalize()
		path.Kind = physics.PathGravity
		path.Gravity = grenadeGravity
		missile.Bounce = grenadeBounce
	}
	path.Rate = aim.Dir.Scale(spec.speed)
	game.Set(c, c.SpawnMissile(path, missile), Projectile{Weapon: weapon})
}

// explode turns the tick's impacts into damage.
func explode(s *game.Server) {
	for impact := range s.Impacts() {
		projectile := game.Get[Projectile](s, impact.Missile)
		spawned := game.Get[components.Spawned](s, impact.Missile)
		if projectile == nil || spawned == nil {
			continue
		}

		spec := &weapons[projectile.Weapon]
		heading := game.Get[components.Trajectory](s, impact.Missile).Rate.Normalize()
		blow := damage{attacker: spawned.Player, weapon: projectile.Weapon}
		blast := Exploded{Weapon: projectile.Weapon, At: impact.Point, Normal: impact.Normal}

		// The direct hit.
		if game.Get[Fighter](s, impact.Entity) != nil {
			blow.victim = impact.Entity
			blow.points = spec.points
			blow.direction = heading
			queueDamage(s, blow)
			blast.Normal = physics.Vec3{}
		}
		pushCrate(s.World, impact.Entity, spec.points, heading, impact.Point)

		// The splash, which falls off with distance.
		for caught := range impact.Splash() {
			blow.victim = caught.Entity
			blow.points = int(float64(spec.splashPoints) * (1 - caught.Distance/spec.splashUnits))
			blow.direction = caught.Origin.Add(physics.Vec3{Z: blastLiftUnits}).Sub(impact.Point).Normalize()
			if blow.points > 0 {
				pushCrate(s.World, caught.Entity, blow.points, blow.direction, impact.Point)
				queueDamage(s, blow)
			}
		}

		game.Send(s, game.Near(impact.Point), blast)
	}
}
