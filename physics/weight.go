package physics

import (
	"cmp"
	"math"
	"slices"
)

// support is a manifold by which one solid rests on another.
type support struct {
	*manifold
	upper, lower *solid
}

// bearWeight starts a step's impulses at those that carry each body's weight down to the ground. Other solvers start
// from the impulses of the step before, but those are no part of a body's state; and from none, a stack sags. fall is
// the speed that gravity adds in a substep.
func (is *island) bearWeight(fall float64) {
	const leastSlope = 0.5
	is.supports = is.supports[:0]
	for i := range is.manifolds {
		if m := &is.manifolds[i]; m.normal.Z > leastSlope && m.a.body != nil {
			is.supports = append(is.supports, support{m, m.a, m.b})
		} else if m.normal.Z < -leastSlope && m.b.body != nil {
			is.supports = append(is.supports, support{m, m.b, m.a})
		}
	}
	slices.SortStableFunc(is.supports, func(a, b support) int { return cmp.Compare(a.upper.center.Z, b.upper.center.Z) })
	grounded := is.supports[:0]
	storeys := 0
	for _, s := range is.supports {
		s.upper.storey = max(s.upper.storey, s.lower.storey+1)
		storeys = max(storeys, s.upper.storey)
		if (s.lower.body == nil || s.lower.grounded) && s.resting() {
			s.upper.grounded, s.upper.sink, grounded = true, Vec3{Z: -fall}, append(grounded, s)
		}
	}
	is.effort = min(max(2*storeys-10, 1), 12)
	for end := len(grounded); end > 0; {
		start := end - 1
		for start > 0 && grounded[start-1].upper == grounded[start].upper {
			start--
		}
		bear(grounded[start:end], mostPasses*is.effort)
		end = start
	}
}

func (m *manifold) resting() bool {
	for i := range m.count {
		if p := &m.points[i]; p.gap <= restGap && math.Abs(m.speed(p)) < bounceSpeed {
			return true
		}
	}
	return false
}

// bear finds the impulses that hold one body up as if its supports were fixed, and then loads those with them.
func bear(supports []support, passes int) {
	for range passes {
		change := 0.0
		for _, s := range supports {
			change += s.hold()
		}
		if change < settledSpeed/100 {
			break
		}
	}
	for _, s := range supports {
		for i := range s.count {
			s.load(s.lower, s.normal, &s.points[i].row, s.points[i].impulse)
		}
		for i := range s.slides {
			s.load(s.lower, s.tangents[i], &s.slides[i], s.slides[i].impulse)
		}
	}
}

// hold corrects each impulse once, and returns the change of speed that it made. It holds back nothing
// that can roll.
func (s support) hold() (change float64) {
	weight := 0.0
	touching := 0
	for i := range s.count {
		if p := &s.points[i]; p.gap <= restGap {
			change += s.holdAlong(s.normal, &p.row, 0, infinity)
			weight = weight + p.impulse
			touching = touching + 1
		}
	}
	for i := 0; i < len(s.slides) && touching > 2; i++ {
		grip := float64(weight * s.friction * math.Sqrt2 * 0.5)
		change += s.holdAlong(s.tangents[i], &s.slides[i], -grip, grip)
	}
	return change
}

func (s support) holdAlong(dir Vec3, r *row, least, most float64) (change float64) {
	d := s.upper
	speed := d.sink.Dot(dir) + d.tilt.Dot(r.leverA)
	give := r.leverA.Dot(r.twistA)
	if d == s.b {
		speed, give = -d.sink.Dot(dir)-d.tilt.Dot(r.leverB), r.leverB.Dot(r.twistB)
	}
	more := min(max(r.impulse-speed/(d.inverseMass+give), least), most) - r.impulse
	r.impulse += more
	s.load(d, dir, r, more)
	return float64(math.Abs(more) * d.inverseMass)
}

func (s support) load(d *solid, dir Vec3, r *row, impulse float64) {
	twist := r.twistA
	if d == s.b {
		twist = r.twistB
		impulse = -impulse
	}
	d.sink, d.tilt = d.sink.AddScaled(dir, impulse*d.inverseMass), d.tilt.AddScaled(twist, impulse)
}
