package arena

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

const (
	// A bot looks for enemies about once in glanceSeconds.
	glanceSeconds = 0.15
	sightUnits    = 2400
	// An enemy behind a bot's back is noticed only this near, or once the bot is hurt.
	hearingUnits = 400
	behindCosine = -0.2
	// One glance tests the line to at most this many enemies, the nearest first.
	glanceRays = 4
	// A bot fires nothing that would explode within safeBlastUnits of itself.
	safeBlastUnits = 110

	// It looks at a point lookAtUnits above an enemy's origin, and shoots at aimAtUnits. A rocket goes rocketLowerUnits lower.
	lookAtUnits      = 8
	aimAtUnits       = 4
	rocketLowerUnits = 20
	mostPitchDegrees = 89

	// It thinks again about its weapon, and its aim gets a new error, after a time between these.
	leastRearmSeconds, mostRearmSeconds       = 1.5, 3
	leastAimErrorSeconds, mostAimErrorSeconds = 0.15, 0.4
	aimErrorEasePerSecond                     = 8
)

// fight is a bot's state of combat.
type fight struct {
	enemy            game.Entity
	enemyUnits       float64
	glanceAt, fireAt float64
	health           int16
	wanted           Weapon
	rearmAt          float64
	// aimError drifts towards aimErrorGoal, which changes at aimErrorAt.
	aimError, aimErrorGoal physics.Angles
	aimErrorAt             float64
}

type sighting struct {
	entity game.Entity
	units  float64
}

// sightings holds the nearest enemies, in order of distance. Unused places have no entity.
type sightings [glanceRays]sighting

// admits reports whether an enemy at a distance would get a place.
func (s *sightings) admits(units float64) bool {
	furthest := &s[len(s)-1]
	return furthest.entity.IsZero() || units < furthest.units
}

// insert puts a sighting in its place, and moves the further ones along.
func (s *sightings) insert(next sighting) {
	for i := range s {
		if s[i].entity.IsZero() {
			s[i] = next
			return
		}
		if next.units < s[i].units {
			s[i], next = next, s[i]
		}
	}
}

// watch looks for an enemy every so often, and keeps the one that it has while that stays in sight.
func (b *bot) watch() {
	hurt := b.vitals.Health < b.health-1 // more than it drains
	startsFleeing := b.vitals.Health < b.fleeBelow && b.health >= b.fleeBelow
	if startsFleeing {
		b.planAt = b.now
	}
	b.health = b.vitals.Health

	surprised := hurt && b.enemy.IsZero()
	if b.now < b.glanceAt && !surprised {
		return
	}
	b.glanceAt = b.now + glanceSeconds*b.Rand.Range(0.8, 1.2)

	if !b.sees(b.enemy) {
		b.enemy = b.findEnemy(hurt)
		b.fireAt = b.now + b.skill.reactionSeconds
	}
	if !b.enemy.IsZero() && b.now >= b.rearmAt {
		b.wanted = b.chooseWeapon()
		b.rearmAt = b.now + b.Rand.Range(leastRearmSeconds, mostRearmSeconds)
	}
}

// findEnemy returns the nearest enemy that the bot notices and can see, or zero.
func (b *bot) findEnemy(hurt bool) game.Entity {
	var nearest sightings
	facing := b.aim.Forward()
	team := TeamOf(b, b.Self)

	// Asking for LayerTarget would pose each body's limbs.
	for e, units := range b.Overlap(b.Eye, sightUnits, physics.LayerBody) {
		if !nearest.admits(units) {
			continue
		}
		if team != NoTeam && TeamOf(b, e) == team {
			continue
		}

		pose, _ := b.Pose(e)
		alerted := hurt || units <= hearingUnits
		if !alerted && pose.Origin.Sub(b.Eye).Normalize().Dot(facing) < behindCosine {
			continue
		}
		nearest.insert(sighting{entity: e, units: units})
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
	fighter := game.Get[Fighter](b, e)
	alive := fighter != nil && !fighter.Dead
	if !shown || !alive || !b.clearTo(pose.Origin.Add(physics.Vec3{Z: lookAtUnits})) {
		return false
	}
	b.enemyUnits = pose.Origin.Dist(b.Eye)
	return true
}

// clearTo reports whether no wall or mover is between the bot's eye and a point.
func (b *bot) clearTo(point physics.Vec3) bool {
	if b.level.Collision.Obstacle(b.Eye, point, physics.LayerSolid) != nil {
		return false
	}
	if len(b.level.Movers) == 0 {
		return true
	}

	line := point.Sub(b.Eye)
	ray := physics.Ray{From: b.Eye, Dir: line.Normalize(), Length: line.Len()}
	_, blocked := b.Cast(game.Cast{Ray: ray, Layers: physics.LayerSolid})
	return !blocked
}

// weaponRanges says between which distances a bot likes each weapon, and how much.
var weaponRanges = [weaponCount]struct{ nearUnits, farUnits, worth float64 }{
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
	const (
		luck             = 0.25
		outOfRangeFactor = 0.25
		inHandFactor     = 1.2 // a change takes time
	)
	bestWorth := 0.0
	for w := Gauntlet; w < weaponCount; w++ {
		ideal := weaponRanges[w]
		worth := ideal.worth * b.Rand.Range(1-luck, 1+luck)
		if b.enemyUnits < ideal.nearUnits || b.enemyUnits > ideal.farUnits {
			worth *= outOfRangeFactor
		}
		if w == b.arsenal.Next {
			worth *= inHandFactor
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
	b.driftAimError()
	line := b.aimPoint(target, weapon).Sub(b.Eye)
	aim := physics.AnglesOf(line)
	aim.Pitch = min(max(aim.Pitch+b.aimError.Pitch, -mostPitchDegrees), mostPitchDegrees)
	aim.Yaw += b.aimError.Yaw

	onTarget := b.turn(aim)
	if !onTarget || b.now < b.fireAt {
		return false
	}

	spec := &weapons[weapon]
	if spec.speed == 0 {
		return line.Len() < spec.reachUnits+2*touchUnits
	}
	if spec.splashUnits < safeBlastUnits {
		return true
	}

	// A wall nearby would set the blast off in its face. It spends a ray on that only when the shot is about to leave.
	if b.Tick()+1 < b.arsenal.ReadyTick {
		return false
	}
	clearUnits := min(safeBlastUnits, line.Len()/2)
	return b.clearTo(b.Eye.AddScaled(b.aim.Forward(), clearUnits))
}

func (b *bot) driftAimError() {
	if b.now >= b.aimErrorAt {
		most := b.skill.errorDegrees
		b.aimErrorGoal = physics.Angles{Pitch: b.Rand.Range(-most, most) / 2, Yaw: b.Rand.Range(-most, most)}
		b.aimErrorAt = b.now + b.Rand.Range(leastAimErrorSeconds, mostAimErrorSeconds)
	}
	b.aimError = b.aimError.Lerp(b.aimErrorGoal, min(aimErrorEasePerSecond*b.Seconds, 1))
}

// aimPoint leads a missile, lofts a grenade, and puts a rocket at the feet of someone on the ground.
func (b *bot) aimPoint(target *components.Pose, weapon Weapon) physics.Vec3 {
	point := target.Origin.Add(physics.Vec3{Z: aimAtUnits})
	spec := &weapons[weapon]
	if spec.speed == 0 {
		return point
	}

	units := point.Dist(b.Eye)
	seconds := units / spec.speed
	groundVelocity := physics.Vec3{X: target.Velocity.X, Y: target.Velocity.Y}
	point = point.AddScaled(groundVelocity, min(seconds, 1)*b.skill.lead)

	feetInView := target.Velocity.Z == 0 && point.Z < b.Eye.Z
	switch {
	case weapon == GrenadeLauncher:
		point.Z += grenadeGravity*seconds*seconds/2 - grenadeLoft*units
	case weapon == RocketLauncher && feetInView:
		point.Z -= rocketLowerUnits
	}
	return point
}
