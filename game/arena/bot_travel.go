package arena

import (
	"math"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/game/arena/internal/nav"
	"github.com/hindsight/hindsight/physics"
)

const (
	noGoal = -1
	// A bot does not set out for anything further than this, so that the bots of a vast map stay spread out.
	furthestGoalUnits = 6000
	// A goal's worth halves at this distance.
	halfWorthUnits = 500
	arrivedUnits   = 24
	// A bot is stuck once it has got no nearer its goal for stuckSeconds, or has waited for patientSeconds.
	stuckSeconds   = 1.2
	patientSeconds = 8
	// After more than mostSetbacks detours it picks another goal.
	mostSetbacks = 2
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
	follower nav.Follower
	// goal is an index in the follower's Goals, and shunned is the last goal that the bot gave up on.
	goal, shunned int
	planAt        float64
	// healing is set if the goal is health.
	healing bool
	// nearestUnits is the nearest that it has been to the goal, as of nearerAt.
	nearestUnits, nearerAt float64
	setbacks               int
	// heading is its way while it has no goal, or until detourUntil.
	heading     physics.Vec3
	detourUntil float64
	// circling is the side that it strafes to: 1 or -1, or 0 to keep to its route.
	circling, circleUntil float64
	// anchor is where it was at movedAt.
	anchor                physics.Vec3
	movedAt, grappleUntil float64
	grappleAim            physics.Angles
}

func (b *bot) travel() nav.Steering {
	b.escape()
	if steering, ok := b.strafe(); ok {
		b.nearestUnits = math.Inf(1)
		return steering
	}
	if b.now < b.detourUntil {
		steering := b.roam()
		steering.Jump = true
		return steering
	}

	if b.now >= b.planAt && b.follower.Node != nav.None {
		b.plan()
	}
	if b.goal == noGoal {
		return b.roam()
	}

	steering, routed := b.follower.Towards(b.goal, &b.body)
	if !routed {
		// From the goal's own node, it walks straight there.
		goal := &b.follower.Goals[b.goal]
		way := goal.Origin.Sub(b.body.Origin)
		way.Z = 0
		if b.follower.Node != goal.Node || way.Len() < arrivedUnits {
			b.giveUp()
			return b.roam()
		}
		steering = nav.Steering{Push: way.Normalize(), Look: goal.Origin}
	}
	b.checkProgress(steering.Waiting)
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
	for i := range b.follower.Goals {
		units := b.follower.Distance(b.follower.Node, i)
		if i == b.shunned || units > furthestGoalUnits {
			continue
		}

		// Any far place is worth a visit, for the enemies on the way.
		farness := min(units/(4*halfWorthUnits), 1)
		worth := b.Rand.Float64() * farness / 20
		if index := b.follower.Goals[i].Item; hasItems && index >= 0 {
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

	if best != b.goal {
		b.goal = best
		b.nearestUnits = math.Inf(1)
		b.setbacks = 0
	}
	b.healing = hasItems && best != noGoal && b.isHealth(b.follower.Goals[best].Item)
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

// checkProgress sends a stuck bot on a detour, and after a few of those to another goal.
func (b *bot) checkProgress(waiting bool) {
	patience := stuckSeconds
	if waiting || !b.body.OnGround {
		patience = patientSeconds
	}
	if b.follower.Node != nav.None {
		if units := b.follower.Distance(b.follower.Node, b.goal); units < b.nearestUnits {
			b.nearestUnits = units
			b.nearerAt = b.now
		}
	}
	if b.now-b.nearerAt < patience {
		return
	}

	b.nearestUnits = math.Inf(1)
	b.detourUntil = b.now + b.Rand.Range(leastDetourSeconds, mostDetourSeconds)
	b.heading = physics.Angles{Yaw: b.Rand.Range(0, 360)}.Forward()
	b.setbacks++
	if b.setbacks > mostSetbacks {
		b.giveUp()
	}
}

// roam keeps to a heading until that is blocked. Off the graph it goes blindly, and jumps.
func (b *bot) roam() nav.Steering {
	steering, wayOpen := b.follower.Along(b.heading, &b.body)
	falling := !b.body.OnGround && !b.body.Swimming
	if !wayOpen && falling {
		return nav.Steering{}
	}

	lost := b.follower.Node == nav.None || len(b.follower.Edges(b.follower.Node)) == 0
	blocked := !wayOpen && !lost
	if blocked || b.Rand.Float64() < b.Seconds { // by chance, about once a second
		b.heading = b.heading.RotateZ(b.Rand.Range(-mostRoamTurnDegrees, mostRoamTurnDegrees)).Normalize()
	}
	if !wayOpen && (lost || b.follower.Nodes[b.follower.Node].Trigger) {
		steering = nav.Steering{Push: b.heading, Jump: true}
	}
	steering.Look = b.body.Origin.Add(b.heading)
	return steering
}

// fleeing reports whether the bot is badly hurt and on its way to health.
func (b *bot) fleeing() bool { return b.vitals.Health < b.fleeBelow && b.goal != noGoal && b.healing }

// strafe circles an enemy at a distance that suits the weapon. It is false while the bot keeps to its route.
func (b *bot) strafe() (nav.Steering, bool) {
	target, fighting := b.Pose(b.enemy)
	if !fighting || b.fleeing() {
		return nav.Steering{}, false
	}

	if b.now >= b.circleUntil {
		b.circling = 0
		b.circleUntil = b.now + b.Rand.Range(leastStrafeSeconds, mostStrafeSeconds)
		if b.Rand.Float64() < b.skill.dodge {
			b.circling = float64(2*b.Rand.IntN(2) - 1)
		}
	}
	if b.circling == 0 {
		return nav.Steering{}, false
	}

	line := target.Origin.Sub(b.body.Origin)
	line.Z = 0
	ideal := weaponRanges[b.arsenal.Next]
	wantedUnits := min((ideal.nearUnits+ideal.farUnits)/2, halfWorthUnits)
	closing := min(max(line.Len()/wantedUnits-1, -1), 1) // negative to back away

	towards := line.Normalize()
	sideways := towards.Cross(physics.Vec3{Z: b.circling})
	steering, ok := b.follower.Along(sideways.AddScaled(towards, closing).Normalize(), &b.body)
	if !ok {
		b.circleUntil = b.now
	}
	return steering, ok
}

// escape throws the grapple when walking has got the bot nowhere.
func (b *bot) escape() {
	if b.body.Origin.Dist(b.anchor) > trappedUnits || !b.enemy.IsZero() {
		b.anchor = b.body.Origin
		b.movedAt = b.now
	}
	if b.now-b.movedAt > trappedSeconds {
		b.movedAt = b.now - trappedSeconds/2
		b.grappleUntil = b.now + grappleSeconds
		b.grappleAim = physics.Angles{Pitch: b.Rand.Range(-70, -20), Yaw: b.Rand.Range(-180, 180)}
	}
}
