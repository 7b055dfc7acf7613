package nav

import (
	"math"

	"github.com/hindsight/hindsight/physics/maps"
)

const (
	// At dropShare of a run's speed, a walker lands where a straight fall would.
	dropShare = 0.4
	// A leap starts once the run is this share of full speed.
	takeOffShare = 0.8
	// It may start takeOffUnits early, as a slow frame would otherwise carry it over the edge.
	takeOffUnits = 18
	// liftSlackUnits is how far from its end of the trip a lift can be and still be boarded.
	liftSlackUnits = 12
	// lookAheadSteps is how far beyond a near step a walker looks.
	lookAheadSteps = 3
)

func (t turn) speed() float64 { return t.finder.level.move.Speed }

// takeOff finds where the pad that has just thrown the walker should take it.
func (t turn) takeOff() {
	const soonSteps = 4
	t.aside = false
	for i := t.next; i < min(t.next+soonSteps, t.count); i++ {
		if wayOf[t.steps[i].travel] == Pads {
			t.next = i
			return
		}
	}
	t.next, t.count = 0, 0
	for n := range t.finder.within(pointBox(t.body.Origin).Grow(2 * cellUnits)) {
		if edges := t.finder.edgesOf(n); t.finder.nodes[n].trigger && len(edges) > 0 {
			t.steps[0] = stepTo(t.finder.links[edges[0].link].end, edges[0].travel, &node{})
			t.count = 1
			t.whole = false
			return
		}
	}
}

// carriedAlong steers a walker that is in the air, or on a lift that is at neither end of its trip.
func (t turn) carriedAlong() (Steering, bool) {
	body := t.body
	switch {
	case body.Mover != 0 && t.isMidRide(body.Mover-1):
		t.nearerAt = body.Seconds
		return t.ride(body.Mover - 1), true
	case !body.airborne() && !body.OnPad:
		return Steering{}, false
	case !t.hasStep() || t.aside:
		return Steering{Look: body.Origin.Add(body.Velocity)}, true
	}
	to := &t.steps[t.next]
	if to.travel.onFoot() { // a hop, or a crest
		t.advance()
		if t.hasStep() && t.steps[t.next].travel.onFoot() {
			return t.steer(), true
		}
		return Steering{Look: to.place()}, true
	}
	t.flying = true
	return Steering{Push: t.glide(to), Look: to.place()}, true
}

func (t turn) isMidRide(index int) bool {
	mover := &t.finder.level.Movers[index]
	if mover.Kind == maps.Bobbing || mover.Active.Z <= mover.Rest.Z {
		return false
	}
	offset := t.body.Senses.MoverOffset(index)
	return offset.Dist(mover.Rest) > 1 && offset.Dist(mover.Active) > liftSlackUnits
}

// ride keeps to the middle of a lift.
func (t turn) ride(index int) Steering {
	middle := t.finder.level.Movers[index].Bounds.Center()
	way := flat(middle.Sub(t.body.Origin))
	return Steering{Push: t.run(way, min(4*way.Len(), dropShare*t.speed())), Look: middle, Progress: Waiting}
}

// steer takes a walker that has ground under it along its step.
func (t turn) steer() Steering {
	body := t.body
	to := &t.steps[t.next]
	from := t.previous.place()
	way := flat(to.place().Sub(body.Origin))
	steering := Steering{Look: to.place()}
	if way.Len() < 2*strayUnits {
		steering.Look = t.steps[min(t.next+lookAheadSteps, t.count-1)].place()
	}

	switch {
	case wayOf[to.travel] == Pads:
		steering.Push = flat(from.Sub(body.Origin)).Normalize()
	case to.travel == rideLift:
		steering = t.ride(int(to.lift - 1))
	case to.lift != 0 && !to.raised && body.Mover != int(to.lift) && t.liftIsAway(int(to.lift-1)):
		steering.Push = t.run(flat(from.Sub(to.place())), dropShare*t.speed()/4)
		steering.Progress = Waiting
	case to.travel == drop:
		steering.Push = t.run(flat(to.place().Sub(from)).Normalize().Scale(reachedUnits).Add(way), dropShare*t.speed())
	case to.travel == leap:
		line := way.Normalize()
		past := flat(body.Origin.Sub(from)).Dot(line)
		steering.Push = t.run(way, t.speed())
		steering.Jump = body.Velocity.Dot(line) > takeOffShare*t.speed() && past > -takeOffUnits || past > reachedUnits/2
	case to.travel == climb:
		steering.Push = t.run(way, t.speed())
		steering.Jump = true
	default:
		if around, passing := t.passBodies(to.place()); passing {
			way = flat(around.Sub(body.Origin))
		}
		steering.Push = t.run(way, t.approachSpeed(way))
	}
	return steering
}

// approachSpeed slows a walker for its goal, and for a drop that it would overshoot.
func (t turn) approachSpeed(way vec) float64 {
	const brakingPerSecond = 6
	last := t.next == t.count-1
	if last && t.whole || !last && t.steps[t.next+1].travel == drop {
		return min(max(brakingPerSecond*way.Len(), dropShare*t.speed()), t.speed())
	}
	return t.speed()
}

func (t turn) liftIsAway(index int) bool {
	return t.body.Senses.MoverOffset(index).Dist(t.finder.level.Movers[index].Rest) > liftSlackUnits
}

// run pushes along a way at a speed, and against any drift across it.
func (t turn) run(way vec, speed float64) vec {
	line := way.Normalize()
	velocity := flat(t.body.Velocity)
	drift := velocity.AddScaled(line, -velocity.Dot(line))
	return line.AddScaled(drift, -1/t.speed()).Normalize().Scale(speed / t.speed())
}

// glide steers in the air so as to come down on a step. A pad's own throw is left alone until it has peaked.
func (t turn) glide(to *step) vec {
	const leastSeconds = 0.1
	body := t.body
	gravity := t.finder.level.move.Gravity
	way := flat(to.place().Sub(body.Origin))
	rising := body.Velocity.Z > 0
	square := body.Velocity.Z*body.Velocity.Z + 2*gravity*(body.Origin.Z-to.place().Z)
	switch {
	case to.travel == thrown && (rising || square <= 0):
		return vec{}
	case square <= 0 || to.travel == steered && rising || to.travel == climb:
		return way.Normalize()
	}
	seconds := max((body.Velocity.Z+math.Sqrt(square))/gravity, leastSeconds)
	return way.Scale(1 / seconds).Sub(flat(body.Velocity)).Normalize()
}
