package pose

import (
	"math"

	"github.com/hindsight/hindsight/physics"
)

const (
	// LookSnapshots is how often a Tracker looks at its entity.
	LookSnapshots = 4
	// Motion is steady if the middle of three looks is this near to half way, in steps.
	steadySteps = 0.15
	// A steady entity gets a new anchor once its old one is this far off, and any other loses it at lostSteps.
	driftSteps, lostSteps = 0.25, 1.5
	// An anchor costs as much as a dozen poses, so it waits for this many steady looks in a row.
	originLooks, angleLooks = 2, 1
	// Beyond these an anchor's numbers would not fit.
	farthestSteps, fastestSteps = 1 << 26, 1 << 12
	originStepsPerUnit          = 8
)

// Tracker keeps an entity's Course.
type Tracker struct {
	tick  int64
	parts [2]struct {
		older, newer  physics.Vec3 // in steps
		looks, steady int
	}
}

// Look takes an entity's pose before it is rounded, every so many ticks, and brings its course up to date.
func (t *Tracker) Look(course *Course, origin physics.Vec3, angles physics.Angles, tick, everyTicks int64) {
	if tick-t.tick != everyTicks {
		*t = Tracker{}
	}
	t.tick = tick

	turn := physics.Vec3{X: math.Remainder(angles.Pitch, 360), Y: math.Remainder(angles.Yaw, 360), Z: math.Remainder(angles.Roll, 360)}
	for place, now := range [...]physics.Vec3{origin.Scale(originStepsPerUnit), turn.Scale(1 / degreesPerStep)} {
		part := &t.parts[place]
		anchor := &course.Anchors[place]
		off := math.Inf(1)
		if anchor.Kind != none {
			off = largest(between(place, anchor.Kind, anchor.at(tick), now))
		}

		part.looks++
		if off > driftSteps && part.looks > 2 {
			kind := straight
			if place == ofAngles && (now.Z != part.newer.Z || now.Z != part.older.Z) {
				kind = spinning
			}
			first, second := between(place, kind, part.older, part.newer), between(place, kind, part.newer, now)
			rate := first.Add(second).Scale(0.5 / float64(everyTicks))
			fits := largest(now) < farthestSteps && largest(rate) < fastestSteps && largest(second) > 1
			part.steady++
			if !fits || !(largest(second.Sub(first)) <= 2*steadySteps) {
				part.steady = 0
			}
			if part.steady >= [...]int{originLooks, angleLooks}[place] {
				*anchor = Anchor{kind, int32(tick), stepsOf(now, 1<<atBits), stepsOf(rate, 1<<rateBits)}
				off = 0
				if place == ofAngles {
					anchor.At = wrapped(anchor.At, angleBits+atBits)
				}
			}
		}

		part.older, part.newer = part.newer, now
		if !(off <= lostSteps) {
			*anchor = Anchor{}
		}
	}
}

// between returns the change from one value to another, measured as an anchor of some kind measures its rate.
func between(place int, kind Kind, from, to physics.Vec3) physics.Vec3 {
	way := to.Sub(from)
	switch {
	case place == ofOrigin:
		return way
	case kind == spinning:
		return turnOf(to).Mul(turnOf(from).Inverse()).Turn().Scale(1 / degreesPerStep)
	default:
		const turn = 1 << angleBits
		return physics.Vec3{X: math.Remainder(way.X, turn), Y: math.Remainder(way.Y, turn), Z: math.Remainder(way.Z, turn)}
	}
}

func largest(v physics.Vec3) float64 { return max(math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z)) }
