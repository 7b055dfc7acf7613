package nav

import "math"

// straight reports whether a walker can safely go straight between two points, through no door, pad or lift, and past no
// obstacle. It crosses open cells at a stride, and probes the rest.
func (f *Finder) straight(from, to vec) bool {
	const maxStrides = 4096
	p := prober{level: f.level}
	at := from
	last := none
	heading := flat(to.Sub(from)).Normalize()
	for range maxStrides {
		n := f.at(at)
		way := flat(to.Sub(at))
		if way.Len() < 1 {
			return math.Abs(to.Z-at.Z) <= p.move.StepHeight
		}

		var next vec
		var ok bool
		if n != none && f.nodes[n].open {
			next, ok = p.crossOpen(&f.nodes[n], at, to, heading)
		} else {
			if last != none && f.nodes[last].onTerrain { // probes need the very height
				standing, _ := p.standIn(&f.nodes[last], at)
				at = standing.origin
			}
			next, ok = p.crossCluttered(at, at.AddScaled(heading, min(way.Len(), cellUnits)))
			ok = ok && (n == none || at == from || f.nodes[n].plain() && !f.nodes[n].brink)
		}
		if !ok || f.obstructed(n, at, next) || n == none && f.obstructedNear(at, next) {
			return false
		}
		at = next
		last = n
	}
	return false
}

func (p *prober) crossOpen(n *node, from, to, heading vec) (vec, bool) {
	const pastUnits = 0.5
	square := n.square()
	if _, leave := spanOnPlan(from, to.Sub(from), &square); leave < 1 {
		to = from.Lerp(to, leave).AddScaled(heading, pastUnits)
	}
	rest, ok := p.passThrough(n, to)
	return rest.origin, ok
}

func (p *prober) crossCluttered(from, to vec) (vec, bool) {
	rest, end := p.walk(from, to)
	return rest.origin, end == safe && !p.passes(from, rest.origin, doorLayer|triggerLayer|hurtLayer|moverLayer)
}

// furthest returns the index of the last of some steps that a walker can skip to from a point, or zero. It gallops and then
// bisects, so it may miss one that only comes back into line later.
func (f *Finder) furthest(from vec, steps []step, limitUnits float64) int {
	// So many are tried even beyond the limit, or a walker would go by the middle of each large cell.
	const leastSteps = 16
	end := 0
	for end < len(steps) && steps[end].travel == walk && steps[end].lift == 0 {
		if end >= leastSteps && steps[end].place().Dist(from) >= limitUnits {
			break
		}
		end++
	}
	good, bad := 0, end
	for reach := 2; bad-good > 1; reach *= 2 {
		try := min(good+reach, bad-1)
		if bad < end {
			try = (good + bad) / 2
		}
		if f.straight(from, steps[try].place()) {
			good = try
		} else {
			bad = try
		}
	}
	return good
}
