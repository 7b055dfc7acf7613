package nav

import (
	"math"

	"github.com/hindsight/hindsight/physics"
)

const (
	// A follower holds this many steps, and searches again when those run out.
	heldSteps = 128
	// pullUnits is how far it looks for a straight way among small cells.
	pullUnits = 640
	// A goal that has moved by movedGoalUnits is sought afresh, but no more often than every replanSeconds.
	movedGoalUnits = 48
	replanSeconds  = 0.5
	// retrySeconds is the time between searches for a goal with no way.
	retrySeconds = 1
	// strayUnits from its line, a walker has left its path.
	strayUnits = 64
	// A step is reached within reachedUnits, and the goal within arrivedUnits.
	reachedUnits, arrivedUnits = 8, 12
	// A walker is held up once it has got no nearer for stuckSeconds, or has waited for patientSeconds. It is stuck after
	// mostSetbacks of those with no progress between.
	stuckSeconds, patientSeconds = 0.7, 8
	mostSetbacks                 = 3
)

// Body is what a follower knows of its walker and the world.
type Body struct {
	Origin, Velocity                    vec
	OnGround, OnPad, Swimming, JumpHeld bool
	// Mover is one more than the index of the map's mover that it stands on, or zero.
	Mover int
	// Jumps changes whenever it is teleported or respawns.
	Jumps uint16
	// Seconds is the time, on any clock.
	Seconds float64
	Senses  Senses
}

func (b *Body) airborne() bool { return !b.OnGround && !b.Swimming }

// Senses is what a follower asks of its world, when it needs to.
type Senses interface {
	// MoverOffset says where one of the map's movers is now.
	MoverOffset(index int) vec
	// BodyAhead returns the bounds of the first entity that the walker would run into between two points, unless that
	// is an obstacle.
	BodyAhead(from, to vec) (physics.Box, bool)
	// SurveyObstacles brings the finder's obstacles up to date.
	SurveyObstacles()
}

// Progress is game.Progress.
type Progress uint8

// The kinds of progress.
const (
	Moving Progress = iota
	Waiting
	Arrived
	NoWay
	Stuck
)

// Steering is game.Steering.
type Steering struct {
	Push     vec
	Jump     bool
	Look     vec
	Progress Progress
}

// Follower steers one walker. It holds no pointer, and its zero value is ready.
type Follower struct {
	graph uint32
	jumps uint16
	goal  vec
	// steps[next] is the one that it is making for, from previous. They end at the goal if whole is set.
	steps       [heldSteps]step
	next, count int
	previous    step
	whole       bool
	additions   uint64
	plannedAt   float64
	hasNoWay    bool
	// aside is set once Along has taken it off its steps.
	aside bool

	// flying is set from when it leaves the ground on a jump, a drop or a pad, and thrown for a pad alone.
	flying, thrown bool
	// nearestUnits is the nearest that it has been to its step, as of nearerAt.
	nearestUnits, nearerAt float64
	setbacks               int
	setbackPlace           vec
	sidestep               sidestep
	// Along keeps to heading until headingUntil.
	heading      vec
	headingUntil float64
}

// turn is one decision of a follower.
type turn struct {
	*Follower
	finder *Finder
	body   *Body
}

func (f *Follower) begin(finder *Finder, body *Body) turn {
	if f.graph != finder.serial || f.jumps != body.Jumps {
		*f = Follower{graph: finder.serial, jumps: body.Jumps, plannedAt: math.Inf(-1)}
	}
	t := turn{f, finder, body}
	if body.OnPad && !f.thrown {
		t.takeOff()
	}
	f.thrown = body.OnPad || f.thrown && body.airborne()
	return t
}

// Towards steers along the way to a goal.
func (f *Follower) Towards(finder *Finder, body *Body, goal vec, avoid Way) Steering {
	t := f.begin(finder, body)
	if steering, busy := t.carriedAlong(); busy {
		return t.finish(steering)
	}

	if f.aside {
		t.rejoin()
	}
	t.advance()
	if !t.keepsPath(goal) {
		t.plan(goal, avoid)
	}
	if f.hasNoWay {
		return Steering{Look: goal, Progress: NoWay}
	}
	if f.whole && f.next == f.count-1 && t.isAt(f.steps[f.next].place(), arrivedUnits) {
		f.nearerAt = body.Seconds
		f.setbacks = 0
		return Steering{Look: goal, Progress: Arrived, Jump: body.Swimming}
	}

	steering := t.steer()
	t.watchProgress(&steering)
	return t.finish(steering)
}

// finish lets go of a jump after a landing, as a held one does not repeat. Swimming needs it held.
func (t turn) finish(steering Steering) Steering {
	steering.Jump = t.body.Swimming || steering.Jump && !t.body.JumpHeld
	return steering
}

func (t turn) isAt(point vec, units float64) bool {
	way := point.Sub(t.body.Origin)
	return way.X*way.X+way.Y*way.Y < units*units && math.Abs(way.Z) < floorUnits
}

func (t turn) hasStep() bool { return t.next < t.count }

// keepsPath reports whether the steps in hand still lead to a goal.
func (t turn) keepsPath(goal vec) bool {
	sincePlan := t.body.Seconds - t.plannedAt
	moved := goal.Dist(t.goal)
	// A goal that has jumped is another goal, and is not kept waiting.
	if moved > pullUnits/4 || moved > arrivedUnits && sincePlan >= replanSeconds && (moved > movedGoalUnits || t.next >= t.count-1) {
		return false
	}
	if t.hasNoWay {
		return sincePlan < retrySeconds
	}
	return t.hasStep() && (t.whole || t.count-t.next > heldSteps/16) && !t.hasStrayed() && !t.isWalledOff()
}

// rejoin goes back to the nearest step that is on foot from where it left off, or else gives the steps up.
func (t turn) rejoin() {
	t.aside = false
	apart := func(i int) float64 { return t.steps[i].place().Dist(t.body.Origin) }
	for i := t.next; i < t.count && t.steps[i].travel == walk; i++ {
		if apart(i) < apart(t.next) {
			t.next = i
		}
	}
	if t.hasStep() && t.steps[t.next].travel == walk && apart(t.next) < pullUnits && t.finder.straight(t.body.Origin, t.steps[t.next].place()) {
		t.startStep(step{})
	} else {
		t.count = 0
	}
}

func (t turn) hasStrayed() bool {
	to := &t.steps[t.next]
	if to.travel == rideLift {
		return t.body.Mover == 0
	}
	from, line := t.previous.place(), flat(to.place().Sub(t.previous.place()))
	if !to.travel.onFoot() {
		line = line.Normalize().Scale(min(line.Len(), 2*cellUnits))
	}
	offset := flat(t.body.Origin.Sub(from))
	share := min(max(offset.Dot(line)/max(line.Dot(line), 1), 0), 1)
	onOtherFloor := flat(to.place().Sub(t.body.Origin)).Len() < reachedUnits && math.Abs(to.place().Z-t.body.Origin.Z) > floorUnits
	return offset.AddScaled(line, -share).Len() > strayUnits || onOtherFloor && to.travel == walk && to.lift == 0
}

// isWalledOff reports whether an obstacle has been put on the steps ahead since the last look.
func (t turn) isWalledOff() bool {
	t.body.Senses.SurveyObstacles()
	added := t.finder.addedSince(t.additions)
	t.additions = t.finder.additions
	for _, o := range added {
		from := t.body.Origin
		for i := t.next; i < t.count; i++ {
			to := t.steps[i].place()
			if o.crosses(from, to) {
				return true
			}
			from = to
		}
	}
	return false
}

func (t turn) plan(goal vec, avoid Way) {
	if goal.Dist(t.goal) > pullUnits/4 {
		t.setbacks = 0
	}
	t.body.Senses.SurveyObstacles()
	t.additions = t.finder.additions
	t.goal = goal
	t.plannedAt = t.body.Seconds
	start, found := t.finder.plan(t.body.Origin, goal, avoid, followerHaste)
	t.hasNoWay = !found
	t.next, t.count = 0, 0
	if !found {
		return
	}
	if flat(start.Sub(t.body.Origin)).Len() > reachedUnits { // it is off the graph
		t.steps[0] = stepTo(start, walk, &node{})
		t.count++
	}
	held := copy(t.steps[t.count:], t.finder.steps)
	t.count += held
	t.whole = held == len(t.finder.steps)
	t.startStep(step{lift: int16(t.body.Mover)})
}

// startStep sets out from where the walker is, for the furthest step that it can go straight to.
func (t turn) startStep(reached step) {
	t.previous = reached
	t.previous.origin = stepTo(t.body.Origin, walk, &node{}).origin
	if t.hasStep() {
		t.next += t.finder.furthest(t.body.Origin, t.steps[t.next:t.count], pullUnits)
		if !t.steps[t.next].travel.onFoot() && reached.origin != [3]float32{} {
			t.previous = reached
		}
	}
	t.nearestUnits = math.Inf(1)
	t.nearerAt = t.body.Seconds
	t.sidestep.active = false
}

// advance moves on from a step that has been reached.
func (t turn) advance() {
	landed := t.flying
	t.flying = false
	if !t.hasStep() || t.whole && t.next == t.count-1 && t.steps[t.next].travel.onFoot() {
		return
	}
	to := t.steps[t.next]
	way := to.place().Sub(t.body.Origin)
	line := flat(to.place().Sub(t.previous.place()))
	var reached bool
	switch {
	case to.travel == rideLift:
		reached = math.Abs(way.Z) < liftSlackUnits
	case to.travel == runUp:
		reached = way.Dot(line.Normalize()) < takeOffUnits && t.isAt(to.place(), cellUnits)
	case to.travel.onFoot():
		reached = t.isAt(to.place(), reachedUnits) || way.Dot(line) <= 0 && t.isAt(to.place(), cellUnits)
	case landed:
		reached = t.isAt(to.place(), 2*strayUnits) && way.Z < t.finder.level.move.StepHeight
		if !reached {
			t.count = 0
		}
	default:
		reached = t.isAt(to.place(), 2*reachedUnits) && way.Z < t.finder.level.move.StepHeight
	}
	if reached {
		t.next++
		t.startStep(to)
	}
}

// watchProgress makes a walker that is held up hop, and then search again.
func (t turn) watchProgress(steering *Steering) {
	to := &t.steps[t.next]
	patience := stuckSeconds
	if steering.Progress == Waiting || to.travel == door {
		patience = patientSeconds
	}
	target := to.place()
	if t.sidestep.active {
		target = t.sidestep.point
	}
	if units := target.Dist(t.body.Origin); units < t.nearestUnits-1 {
		t.nearestUnits = units
		t.nearerAt = t.body.Seconds
	}
	if t.body.Origin.Dist(t.setbackPlace) > 2*strayUnits {
		t.setbacks = 0
	}

	heldSeconds := t.body.Seconds - t.nearerAt
	if heldSeconds > patience {
		t.setbacks++
		t.setbackPlace = t.body.Origin
		t.count = 0
		steering.Jump = t.setbacks > 1
	}
	if t.setbacks >= mostSetbacks {
		steering.Progress = Stuck
	}
}
