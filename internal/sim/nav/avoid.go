package nav

import (
	"math"

	"github.com/hindsight/hindsight/physics"
)

const (
	// A walker looks lookUnits ahead for bodies, every lookSeconds.
	lookUnits   = 96
	lookSeconds = 0.1
	// berthUnits is the room that it leaves in passing one.
	berthUnits = 8
)

// sidestep is a detour round a body.
type sidestep struct {
	active   bool
	point    vec
	lookedAt float64
}

// passBodies returns the point to make for, if a body is between the walker and its step.
func (t turn) passBodies(target vec) (vec, bool) {
	s := &t.sidestep
	body := t.body
	if s.active && t.isAt(s.point, reachedUnits) {
		s.active = false
		t.nearestUnits = math.Inf(1)
	}
	if body.Seconds-s.lookedAt < lookSeconds {
		return s.point, s.active
	}
	s.lookedAt = body.Seconds

	way := target.Sub(body.Origin)
	line := flat(way).Normalize()
	other, inTheWay := body.Senses.BodyAhead(body.Origin, body.Origin.AddScaled(way.Normalize(), min(way.Len(), lookUnits)))
	was := s.active
	s.active = inTheWay && t.findSidestep(other, line)
	if s.active != was {
		t.nearestUnits = math.Inf(1)
	}
	// A step that the body stands on is passed by.
	taken := inTheWay && other.Grow(t.finder.level.halfWidth()+berthUnits).Contains(target)
	if taken && t.next+1 < t.count && t.steps[t.next+1].travel == walk {
		t.next++
		t.nearestUnits = math.Inf(1)
	}
	return s.point, s.active
}

// findSidestep makes for the outermost corner of a body, on the side that is nearer. Two who meet head on both keep right.
func (t turn) findSidestep(other physics.Box, line vec) bool {
	const keepRightUnits = 2
	from := t.body.Origin
	other = other.Grow(t.finder.level.halfWidth() + berthUnits)
	right := line.Cross(vec{Z: 1})
	nearer := math.Copysign(1, from.Sub(other.Center()).Dot(right)+keepRightUnits)
	for _, side := range [...]float64{nearer, -nearer} {
		widest := math.Inf(-1)
		var around vec
		for _, corner := range [...]vec{other.Min, other.Max, {X: other.Min.X, Y: other.Max.Y}, {X: other.Max.X, Y: other.Min.Y}} {
			way := flat(corner.Sub(from))
			bearing := math.Atan2(side*way.Dot(right), way.Dot(line))
			if bearing > widest && way.Len() > reachedUnits {
				widest = bearing
				around = from.Add(way)
			}
		}
		p := prober{level: t.finder.level}
		if rest, ok := p.crossCluttered(from, around); ok {
			t.sidestep.point = rest
			return true
		}
	}
	return false
}

// Along steers as near to a direction as firm, harmless floor allows.
func (f *Follower) Along(finder *Finder, body *Body, direction vec) Steering {
	const keepSeconds = 0.08
	t := f.begin(finder, body)
	if !f.thrown && !f.flying && !body.airborne() {
		f.aside = true
		f.hasNoWay = false
	}
	if steering, busy := t.carriedAlong(); busy {
		return t.finish(steering)
	}
	f.flying = false
	if body.Seconds >= f.headingUntil {
		f.heading = t.safeHeading(flat(direction).Normalize())
		f.headingUntil = body.Seconds + keepSeconds
	}
	if f.heading.IsZero() {
		f.headingUntil = body.Seconds
		return Steering{Look: body.Origin.Add(direction), Progress: NoWay}
	}
	return t.finish(Steering{Push: t.run(f.heading, t.speed()), Look: body.Origin.Add(f.heading)})
}

// safeHeading returns zero if no floor leads that way.
func (t turn) safeHeading(direction vec) (heading vec) {
	const roomUnits = 2 * cellUnits
	g := t.finder.Graph
	origin := t.body.Origin
	n := g.nodeNear(origin)
	if n == none {
		return heading
	}
	here := &g.nodes[n]
	ahead := origin.AddScaled(direction, roomUnits)
	if next := g.at(ahead); here.open && next != none && g.nodes[next].open && !g.nodes[next].brink {
		return direction
	}
	best := 0.0
	for _, e := range g.edgesOf(n) {
		to := &g.nodes[e.to]
		if !e.travel.onFoot() || !to.plain() || to.brink && !here.brink {
			continue
		}
		way := flat(to.origin.Sub(origin)).Normalize()
		if worth := way.Dot(direction); worth > best {
			heading = way
			best = worth
		}
	}
	return heading
}
