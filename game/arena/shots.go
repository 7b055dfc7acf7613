package arena

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

const (
	pelletCount = 11
	// Spreads are sideways units for each unit forward.
	bulletSpread = 200.0 / 8192
	pelletSpread = 700.0 / 8192
	// railVictims is the most bodies that one rail hits.
	railVictims = 4
	// A shotgun's event gives its aim as a point this far along it, which is far enough to survive rounding to whole units.
	aimMarkUnits = 512

	// These replace a weapon's damage: the machine gun's in team deathmatch, and any in instagib.
	teamBulletPoints = 5
	instagibPoints   = 1000
)

// fire makes one shot, and reports whether the weapon must now wait to refire. A gauntlet that hit nothing need not.
func fire(c *game.Command[Input], weapon Weapon) bool {
	fired := Fired{Body: c.ID(c.Self), Weapon: weapon}
	ray := physics.Ray{From: c.Camera(), Dir: c.Input.Aim.Forward(), Length: weapon.Reach()}
	switch weapon {
	case Gauntlet:
		if !fireRay(c, ray, &fired) {
			return false
		}
	case LightningGun:
		fireRay(c, ray, &fired)
		return true
	case MachineGun:
		ray.Dir = bulletDirection(c)
		fireRay(c, ray, &fired)
	case Shotgun:
		firePellets(c, ray, &fired)
	case Railgun:
		fireRail(c, ray, &fired)
	default:
		launch(c, weapon, ray)
	}
	game.Emit(c, fired)
	return true
}

// bulletDirection picks a direction in the machine gun's cone.
func bulletDirection(c *game.Command[Input]) physics.Vec3 {
	degrees := c.Rand().Range(0, 360)
	offset := float64(c.Rand().Float64() * bulletSpread)
	rightward := float64(physics.Cos(degrees) * offset)
	upward := float64(physics.Sin(degrees) * offset)
	return deflect(c.Input.Aim, rightward, upward)
}

func deflect(aim physics.Angles, rightward, upward float64) physics.Vec3 {
	forward, right, up := aim.Axes()
	return forward.AddScaled(right, rightward).AddScaled(up, upward).Normalize()
}

func pellets(aim physics.Angles, pattern uint8) (directions [pelletCount]physics.Vec3) {
	random := physics.NewRand(uint64(pattern), 0)
	aim.Roll = 0
	for i := range directions {
		rightward := random.Range(-pelletSpread, pelletSpread)
		upward := random.Range(-pelletSpread, pelletSpread)
		directions[i] = deflect(aim, rightward, upward)
	}
	return directions
}

// fireRay reports whether it met a body.
func fireRay(c *game.Command[Input], ray physics.Ray, fired *Fired) (struck bool) {
	c.RewindFor(uint8(fired.Weapon), func() {
		hit, met := c.Cast(game.Cast{Ray: ray})
		struck = strike(c, fired.Weapon, hit, ray.Dir)
		fired.End = hit.Point
		fired.Wall = met && !struck
	})
	return struck
}

func firePellets(c *game.Command[Input], ray physics.Ray, fired *Fired) {
	fired.End = ray.At(aimMarkUnits)
	fired.Pattern = uint8(c.Rand().IntN(math.MaxUint8 + 1))
	c.RewindFor(uint8(Shotgun), func() {
		for _, ray.Dir = range pellets(c.Input.Aim, fired.Pattern) {
			hit, _ := c.Cast(game.Cast{Ray: ray})
			strike(c, Shotgun, hit, ray.Dir)
		}
	})
}

// piercing is the bodies that a rail has passed through. It is a game.Local, so that its filter is made only once.
type piercing struct {
	passed []game.Entity
	filter func(game.Entity) bool
}

func fireRail(c *game.Command[Input], ray physics.Ray, fired *Fired) {
	rail := game.Local[piercing](c)
	rail.passed = rail.passed[:0]
	if rail.filter == nil {
		rail.filter = func(e game.Entity) bool { return !slices.Contains(rail.passed, e) }
	}

	c.RewindFor(uint8(Railgun), func() {
		for range railVictims {
			hit, met := c.Cast(game.Cast{Ray: ray, Filter: rail.filter})
			fired.End = hit.Point
			if !strike(c, Railgun, hit, ray.Dir) {
				fired.Wall = met
				return
			}
			rail.passed = append(rail.passed, hit.Entity)
		}
	})
}

// strike reports whether a cast met a body and, on the server, queues the damage.
func strike(c *game.Command[Input], weapon Weapon, hit game.Hit, direction physics.Vec3) bool {
	if game.Get[Fighter](c, hit.Entity) == nil {
		pushCrate(c.World, hit.Entity, weapons[weapon].points, direction, hit.Point)
		return false
	}
	s, onServer := c.Server()
	if !onServer {
		return true
	}

	points := weapons[weapon].points
	head := hit.Zone == headZone
	switch mode := game.Single[Match](s).Mode; {
	case mode == Instagib:
		points = instagibPoints
	case mode == TeamDeathmatch && weapon == MachineGun:
		points = teamBulletPoints
	}
	if head {
		points += points / 4
	}

	queueDamage(s, damage{victim: hit.Entity, attacker: c.Player.ID, weapon: weapon, points: points, direction: direction, head: head})
	return true
}
