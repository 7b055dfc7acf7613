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
	// One that has stayed within trappedUnits for trappedSeconds tries the grapple.
	trappedUnits   = 200
	trappedSeconds = 10
	// Below fleeHealth a bot breaks off a fight to run for health.
	fleeHealth = 50
)

// journey is a bot's state of travel.
type journey struct {
	follower      nav.Follower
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
	if goal := &b.follower.Goals[b.goal]; !routed {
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

func (b *bot) giveUp() { b.goal, b.shunned, b.planAt = noGoal, b.goal, b.now }

// plan picks the goal that is worth most for its distance.
func (b *bot) plan() {
	best := noGoal
	bestWorth := 0.0
	stocked := game.Single[Match](b).hasItems()
	for i := range b.follower.Goals {
		units := b.follower.Distance(b.follower.Node, i)
		if i == b.shunned || units > furthestGoalUnits {
			continue
		}
		// Any far place is worth a visit, for the enemies on the way.
		worth := b.Rand.Float64() * min(units/(4*halfWorthUnits), 1) / 20
		if index := b.follower.Goals[i].Item; stocked && index >= 0 {
			worth += b.appetite(index) * b.Rand.Range(0.7, 1.3) * halfWorthUnits / (halfWorthUnits + units)
		}
		if i == b.goal {
			worth = 1.5*worth + 0.05
		}
		if worth > bestWorth {
			best = i
			bestWorth = worth
		}
	}
	if best != b.goal {
		b.goal, b.nearestUnits, b.setbacks = best, math.Inf(1), 0
	}
	b.healing = false
	if stocked && best != noGoal && b.follower.Goals[best].Item >= 0 {
		b.healing = itemSpecs[itemClasses[b.level.Items[b.follower.Goals[best].Item].Class].Kind].health > 0
	}
	b.planAt = b.now + b.Rand.Range(1.5, 2.5)
}

// appetite says how much the bot wants one of the map's items, where a new weapon is about 1.
func (b *bot) appetite(index int) float64 {
	var item *Item
	if at := spotOf(b.World, index); at != nil {
		item = at.item(b.World)
	}
	if item == nil || item.BackTick > b.Tick() || !item.useful(b.vitals, b.arsenal) {
		return 0
	}
	switch spec := &itemSpecs[item.Kind]; {
	case spec.health > 0:
		worth := float64(min(spec.health, spec.limit-b.vitals.Health)) / float64(b.vitals.Health+20)
		if b.vitals.Health < b.fleeBelow {
			worth *= 10
		}
		return worth
	case spec.armour > 0:
		return float64(spec.armour) / float64(b.vitals.Armour+fullPoints)
	case item.Kind == WeaponItem && !b.arsenal.Has(item.Weapon):
		return tastes[item.Weapon].worth / float64(weapons[b.arsenal.best()].rank)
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
	b.nearestUnits, b.detourUntil = math.Inf(1), b.now+b.Rand.Range(0.3, 0.6)
	b.heading = physics.Angles{Yaw: b.Rand.Range(0, 360)}.Forward()
	b.setbacks++
	if b.setbacks > 2 {
		b.giveUp()
	}
}

// roam keeps to a heading until that is blocked. Off the graph it goes blindly, and jumps.
func (b *bot) roam() nav.Steering {
	steering, ok := b.follower.Along(b.heading, &b.body)
	if !ok && !b.body.OnGround && !b.body.Swimming {
		return nav.Steering{}
	}
	lost := b.follower.Node == nav.None || len(b.follower.Edges(b.follower.Node)) == 0
	if !ok && !lost || b.Rand.Float64() < b.Seconds {
		b.heading = b.heading.RotateZ(b.Rand.Range(-120, 120)).Normalize()
	}
	if !ok && (lost || b.follower.Nodes[b.follower.Node].Trigger) {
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
		b.circling, b.circleUntil = 0, b.now+b.Rand.Range(0.4, 1.1)
		if b.Rand.Float64() < b.skill.dodge {
			b.circling = float64(2*b.Rand.IntN(2) - 1)
		}
	}
	if b.circling == 0 {
		return nav.Steering{}, false
	}
	line := target.Origin.Sub(b.body.Origin)
	taste := tastes[b.arsenal.Next]
	line.Z = 0
	closing := min(max(line.Len()/min((taste.nearUnits+taste.farUnits)/2, halfWorthUnits)-1, -1), 1)
	line = line.Normalize()
	steering, ok := b.follower.Along(line.Cross(physics.Vec3{Z: b.circling}).AddScaled(line, closing).Normalize(), &b.body)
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
		b.grappleUntil = b.now + 2
		b.grappleAim = physics.Angles{Pitch: b.Rand.Range(-70, -20), Yaw: b.Rand.Range(-180, 180)}
	}
}
