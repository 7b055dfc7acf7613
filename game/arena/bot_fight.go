package arena

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

const (
	glanceSeconds = 0.15
	sightUnits    = 2400
	// An enemy behind a bot's back is noticed only this near, or once the bot is hurt.
	hearingUnits = 400
	behindCosine = -0.2
	// One glance tests the line to at most this many enemies, the nearest first.
	glanceRays = 4
	// blastShyUnits is the nearest that a bot fires something that explodes.
	blastShyUnits = 110
	feetUnits     = 20
)

// fight is a bot's state of combat.
type fight struct {
	enemy            game.Entity
	enemyUnits       float64
	glanceAt, fireAt float64
	health           int16
	wanted           Weapon
	rearmAt          float64
	// tremor is the error in its aim, which drifts towards tremorGoal.
	tremor, tremorGoal physics.Angles
	tremorAt           float64
}

type sighting struct {
	entity game.Entity
	units  float64
}

// watch looks for an enemy every so often, and keeps the one that it has while that stays in sight.
func (b *bot) watch() {
	hurt := b.vitals.Health < b.health-1 // more than it drains
	if b.vitals.Health < b.fleeBelow && b.health >= b.fleeBelow {
		b.planAt = b.now
	}
	b.health = b.vitals.Health
	if b.now < b.glanceAt && (!hurt || !b.enemy.IsZero()) {
		return
	}
	b.glanceAt = b.now + glanceSeconds*b.Rand.Range(0.8, 1.2)
	if !b.sees(b.enemy) {
		b.enemy = b.spot(hurt)
		b.fireAt = b.now + b.skill.reactionSeconds
	}
	if !b.enemy.IsZero() && b.now >= b.rearmAt {
		b.wanted, b.rearmAt = b.chooseWeapon(), b.now+b.Rand.Range(1.5, 3)
	}
}

func (b *bot) spot(hurt bool) game.Entity {
	var nearest [glanceRays]sighting
	facing := b.aim.Forward()
	team := TeamOf(b, b.Self)
	for e, units := range b.Overlap(b.Eye, sightUnits, physics.LayerBody) { // as targets, each would be posed
		if last := nearest[glanceRays-1]; !last.entity.IsZero() && units >= last.units || team != NoTeam && TeamOf(b, e) == team {
			continue
		}
		if pose, _ := b.Pose(e); !hurt && units > hearingUnits && pose.Origin.Sub(b.Eye).Normalize().Dot(facing) < behindCosine {
			continue
		}
		next := sighting{e, units}
		for i := range nearest {
			if nearest[i].entity.IsZero() || next.units < nearest[i].units {
				nearest[i], next = next, nearest[i]
				if next.entity.IsZero() {
					break
				}
			}
		}
	}
	for _, candidate := range nearest {
		if b.sees(candidate.entity) {
			return candidate.entity
		}
	}
	return game.Entity{}
}

// sees reports whether an entity is a living body in plain sight, and if so notes how far off it is.
func (b *bot) sees(e game.Entity) bool {
	pose, shown := b.Pose(e)
	if fighter := game.Get[Fighter](b, e); !shown || fighter == nil || fighter.Dead || !b.clearTo(pose.Origin.Add(physics.Vec3{Z: 8})) {
		return false
	}
	b.enemyUnits = pose.Origin.Dist(b.Eye)
	return true
}

func (b *bot) clearTo(point physics.Vec3) bool {
	if b.level.Collision.Obstacle(b.Eye, point, physics.LayerSolid) != nil {
		return false
	}
	if len(b.level.Movers) == 0 {
		return true
	}
	line := point.Sub(b.Eye)
	_, blocked := b.Cast(game.Cast{Ray: physics.Ray{From: b.Eye, Dir: line.Normalize(), Length: line.Len()}, Layers: physics.LayerSolid})
	return !blocked
}

// tastes says between which distances a bot likes each weapon, and how much.
var tastes = [weaponCount]struct{ nearUnits, farUnits, worth float64 }{
	Gauntlet:        {0, 60, 2},
	MachineGun:      {0, farUnits, 5.5},
	Shotgun:         {0, 260, 7},
	GrenadeLauncher: {200, 450, 5.5},
	RocketLauncher:  {150, 500, 7.5},
	LightningGun:    {0, 740, 9},
	Railgun:         {600, farUnits, 7.5},
	PlasmaGun:       {60, 500, 6.5},
}

func (b *bot) chooseWeapon() (best Weapon) {
	bestWorth := 0.0
	for w := Gauntlet; w < weaponCount; w++ {
		taste := tastes[w]
		worth := taste.worth * b.Rand.Range(0.75, 1.25)
		if b.enemyUnits < taste.nearUnits || b.enemyUnits > taste.farUnits {
			worth /= 4
		}
		if w == b.arsenal.Next {
			worth *= 1.2
		}
		if b.arsenal.CanFire(w) && worth > bestWorth {
			best = w
			bestWorth = worth
		}
	}
	return best
}

// attack aims at a target, and reports whether to fire.
func (b *bot) attack(target *components.Pose, weapon Weapon) bool {
	if b.now >= b.tremorAt {
		off := b.skill.errorDegrees
		b.tremorGoal = physics.Angles{Pitch: b.Rand.Range(-off, off) / 2, Yaw: b.Rand.Range(-off, off)}
		b.tremorAt = b.now + b.Rand.Range(0.15, 0.4)
	}
	b.tremor = b.tremor.Lerp(b.tremorGoal, min(8*b.Seconds, 1))
	spec := &weapons[weapon]
	line := b.aimPoint(target, weapon).Sub(b.Eye)
	aim := physics.AnglesOf(line)
	aim.Pitch, aim.Yaw = min(max(aim.Pitch+b.tremor.Pitch, -89), 89), aim.Yaw+b.tremor.Yaw
	if !b.turn(aim) || b.now < b.fireAt {
		return false
	}
	if spec.speed == 0 {
		return line.Len() < spec.reachUnits+2*touchUnits
	}
	// The line is tested only when the shot is about to leave.
	return spec.splashUnits < blastShyUnits || b.Tick()+1 >= b.arsenal.ReadyTick && b.clearTo(b.Eye.AddScaled(b.aim.Forward(), min(blastShyUnits, line.Len()/2)))
}

// aimPoint leads a missile, lofts a grenade, and puts a rocket at the feet of someone on the ground.
func (b *bot) aimPoint(target *components.Pose, weapon Weapon) physics.Vec3 {
	point := target.Origin.Add(physics.Vec3{Z: 4})
	spec := &weapons[weapon]
	if spec.speed == 0 {
		return point
	}
	units := point.Dist(b.Eye)
	seconds := units / spec.speed
	point = point.AddScaled(physics.Vec3{X: target.Velocity.X, Y: target.Velocity.Y}, min(seconds, 1)*b.skill.lead)
	switch {
	case weapon == GrenadeLauncher:
		point.Z += grenadeGravity*seconds*seconds/2 - grenadeLoft*units
	case weapon == RocketLauncher && target.Velocity.Z == 0 && point.Z < b.Eye.Z:
		point.Z -= feetUnits
	}
	return point
}
