package arena

import (
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

const (
	noGoal = -1
	// A bot does not set out for anything further than this, so that the bots of a vast map stay spread out.
	furthestGoalUnits = 6000
	// A goal's worth halves at this distance.
	halfWorthUnits = 500
	// One that has found no floor to go to for lostSeconds goes blindly.
	lostSeconds = 0.3
	// One that has stayed within trappedUnits for trappedSeconds holds the grapple for grappleSeconds.
	trappedUnits   = 200
	trappedSeconds = 10
	grappleSeconds = 2
	// Below fleeHealth a bot breaks off a fight to run for health.
	fleeHealth = 50

	// A plan, a detour and a strafe each last for a time between these.
	leastPlanSeconds, mostPlanSeconds     = 1.5, 2.5
	leastDetourSeconds, mostDetourSeconds = 0.3, 0.6
	leastStrafeSeconds, mostStrafeSeconds = 0.4, 1.1
	mostRoamTurnDegrees                   = 120
)

// journey is a bot's state of travel.
type journey struct {
	follower game.Follower
	// goal is an index in the map's goals, and shunned is the last goal that the bot gave up on.
	goal, shunned int
	planAt        float64
	// healing is set if the goal is health.
	healing bool
	// heading is its way while it has no goal, or until detourUntil.
	heading     physics.Vec3
	detourUntil float64
	// freeAt is when it last knew a way to go.
	freeAt float64
	// circling is the side that it strafes to: 1 or -1, or 0 to keep to its route.
	circling, circleUntil float64
	// anchor is where it was at movedAt.
	anchor                physics.Vec3
	movedAt, grappleUntil float64
	grappleAim            physics.Angles
}

func (b *bot) travel() game.Steering {
	b.escape()
	if steering, ok := b.strafe(); ok {
		return steering
	}
	if b.now < b.detourUntil {
		return b.roam()
	}

	if b.now >= b.planAt && b.onGround {
		b.plan()
	}
	if b.goal == noGoal {
		return b.roam()
	}

	steering := b.follower.Towards(b, b.Self, goalsOf(b.World)[b.goal].origin)
	b.freeAt = b.now
	switch steering.Progress {
	case game.Arrived:
		b.giveUp()
	case game.NoWay, game.Stuck:
		b.giveUp()
		b.detourUntil = b.now + b.Rand.Range(leastDetourSeconds, mostDetourSeconds)
		b.heading = physics.Angles{Yaw: b.Rand.Range(0, 360)}.Forward()
	case game.Moving, game.Waiting:
	}
	return steering
}

func (b *bot) giveUp() {
	b.shunned = b.goal
	b.goal = noGoal
	b.planAt = b.now
}

// plan picks the goal that is worth most for its distance.
func (b *bot) plan() {
	best := noGoal
	bestWorth := 0.0
	hasItems := game.Single[Match](b).hasItems()
	goals := goalsOf(b.World)
	for i := range goals {
		units, reachable := b.TravelDistance(b.origin, goals[i].origin)
		if !reachable || i == b.shunned || units > furthestGoalUnits {
			continue
		}

		// Any far place is worth a visit, for the enemies on the way.
		farness := min(units/(4*halfWorthUnits), 1)
		worth := b.Rand.Float64() * farness / 20
		if index := goals[i].item; hasItems && index >= 0 {
			worth += b.itemWorth(index) * b.Rand.Range(0.7, 1.3) * halfWorthUnits / (halfWorthUnits + units)
		}
		if i == b.goal {
			worth = 1.5*worth + 0.05 // so that it does not dither
		}
		if worth > bestWorth {
			best = i
			bestWorth = worth
		}
	}

	b.goal = best
	b.healing = hasItems && best != noGoal && b.isHealth(goals[best].item)
	b.planAt = b.now + b.Rand.Range(leastPlanSeconds, mostPlanSeconds)
}

// isHealth reports whether one of the map's items heals. A negative index is no item.
func (b *bot) isHealth(index int) bool {
	if index < 0 {
		return false
	}
	kind := itemClasses[b.level.Items[index].Class].Kind
	return itemSpecs[kind].health > 0
}

// itemWorth says how much the bot wants one of the map's items, where a new weapon is about 1.
func (b *bot) itemWorth(index int) float64 {
	var item *Item
	if at := spotOf(b.World, index); at != nil {
		item = at.item(b.World)
	}
	available := item != nil && item.BackTick <= b.Tick()
	if !available || !item.useful(b.vitals, b.arsenal) {
		return 0
	}

	spec := &itemSpecs[item.Kind]
	switch {
	case spec.health > 0:
		gain := min(spec.health, spec.limit-b.vitals.Health)
		worth := float64(gain) / float64(b.vitals.Health+20)
		if b.vitals.Health < b.fleeBelow {
			worth *= 10
		}
		return worth
	case spec.armour > 0:
		return float64(spec.armour) / float64(b.vitals.Armour+fullPoints)
	case item.Kind == WeaponItem && !b.arsenal.Has(item.Weapon):
		return weaponRanges[item.Weapon].worth / float64(weapons[b.arsenal.best()].rank)
	case b.arsenal.Has(item.Weapon) && b.arsenal.Ammo[item.Weapon] < weapons[item.Weapon].rounds/2:
		return 0.4
	}
	return 0
}

// roam keeps to a heading until that is blocked. Where no floor leads anywhere it goes blindly, and jumps.
func (b *bot) roam() game.Steering {
	steering := b.follower.Along(b, b.Self, b.heading)
	blocked := steering.Progress == game.NoWay
	if !blocked {
		b.freeAt = b.now
	}
	lost := b.now-b.freeAt > lostSeconds
	if blocked && !lost || b.Rand.Float64() < b.Seconds { // by chance, about once a second
		b.heading = b.heading.RotateZ(b.Rand.Range(-mostRoamTurnDegrees, mostRoamTurnDegrees)).Normalize()
	}
	if lost {
		steering = game.Steering{Push: b.heading, Jump: b.onGround}
	}
	steering.Look = b.origin.Add(b.heading)
	return steering
}

// fleeing reports whether the bot is badly hurt and on its way to health.
func (b *bot) fleeing() bool { return b.vitals.Health < b.fleeBelow && b.goal != noGoal && b.healing }

// strafe circles an enemy at a distance that suits the weapon. It is false while the bot keeps to its route.
func (b *bot) strafe() (game.Steering, bool) {
	target, fighting := b.Pose(b.enemy)
	if !fighting || b.fleeing() {
		return game.Steering{}, false
	}

	if b.now >= b.circleUntil {
		b.circling = 0
		b.circleUntil = b.now + b.Rand.Range(leastStrafeSeconds, mostStrafeSeconds)
		if b.Rand.Float64() < b.skill.dodge {
			b.circling = float64(2*b.Rand.IntN(2) - 1)
		}
	}
	if b.circling == 0 {
		return game.Steering{}, false
	}

	line := target.Origin.Sub(b.origin)
	line.Z = 0
	ideal := weaponRanges[b.arsenal.Next]
	wantedUnits := min((ideal.nearUnits+ideal.farUnits)/2, halfWorthUnits)
	closing := min(max(line.Len()/wantedUnits-1, -1), 1) // negative to back away

	towards := line.Normalize()
	sideways := towards.Cross(physics.Vec3{Z: b.circling})
	steering := b.follower.Along(b, b.Self, sideways.AddScaled(towards, closing))
	ok := steering.Progress != game.NoWay
	if !ok {
		b.circleUntil = b.now
	}
	return steering, ok
}

// escape throws the grapple when walking has got the bot nowhere.
func (b *bot) escape() {
	if b.origin.Dist(b.anchor) > trappedUnits || !b.enemy.IsZero() {
		b.anchor = b.origin
		b.movedAt = b.now
	}
	if b.now-b.movedAt > trappedSeconds {
		b.movedAt = b.now - trappedSeconds/2
		b.grappleUntil = b.now + grappleSeconds
		b.grappleAim = physics.Angles{Pitch: b.Rand.Range(-70, -20), Yaw: b.Rand.Range(-180, 180)}
	}
}
