package physics

import (
	"math"
	"slices"
)

// A normal rises by more than supportSlope where one solid is on another, and by bearingSlope where it bears that.
const supportSlope, bearingSlope = 0.2, 0.5

// An island's effort is at most maxEffort, and at most contactEfforts over the number of its contacts.
const maxEffort, contactEfforts = 12, 3 * MaxStiffContacts

// support is a manifold by which one solid rests on another.
type support struct {
	*manifold
	upper, lower *solid
	// Supports are sorted by height, and then by order.
	height float64
	order  uint64
}

// bearWeight starts a step's impulses at those that carry each body's weight down to the ground. Other solvers start
// from the impulses of the step before, but those are no part of a body's state; and from none, a stack sags. fall is
// the speed that gravity adds in a substep.
func (is *island) bearWeight(fall float64) {
	is.bearing = is.bearing[:0]
	for _, s := range is.supports {
		if s.bears() && (s.lower.body == nil || s.lower.grounded) && s.resting() {
			s.upper.grounded = true
			s.upper.sink = Vec3{Z: -fall}
			is.bearing = append(is.bearing, s)
		}
	}
	for end := len(is.bearing); end > 0; {
		start := end - 1
		for start > 0 && is.bearing[start-1].upper == is.bearing[start].upper {
			start--
		}
		is.bear(is.bearing[start:end])
		end = start
	}
}

// findSupports lists the manifolds by which one solid may rest on another, from the ground up. How high they go
// sets the effort.
func (is *island) findSupports() {
	is.supports = is.supports[:0]
	for i := range is.manifolds {
		m := &is.manifolds[i]
		s := support{manifold: m, upper: m.a, lower: m.b}
		rise := m.normal.Z
		if m.b.body != nil && rise < 0 {
			s.upper, s.lower = m.b, m.a
			rise = -rise
		}
		if rise > supportSlope {
			s.height = s.upper.center.Z
			s.order = pairOf(s.upper.index, int32(i))
			is.supports = append(is.supports, s)
		}
	}
	slices.SortFunc(is.supports, func(a, b support) int {
		if a.height < b.height || a.height == b.height && a.order < b.order {
			return -1
		}
		return 1
	})

	storeys := 0
	for _, s := range is.supports {
		if s.bears() {
			s.upper.storey = max(s.upper.storey, s.lower.storey+1)
			storeys = max(storeys, s.upper.storey)
		}
	}
	is.effort = 1
	if !is.isHeap() {
		is.effort = max(min(2*storeys-10, maxEffort, contactEfforts/(len(is.manifolds)+1)), 1)
	}
	if len(is.joints) > 0 && len(is.manifolds) > stickyContacts { // a tangle is no tower, however high
		is.effort = min(is.effort, 2)
	}
}

func (s *support) bears() bool { return math.Abs(s.normal.Z) > bearingSlope }

func (m *manifold) resting() bool {
	for i := range m.count {
		if p := &m.points[i]; p.gap <= restGap && math.Abs(m.speed(p)) < bounceSpeed {
			return true
		}
	}
	return false
}

// bear finds the impulses that hold one body up as if its supports were fixed, and then loads those with them. It holds
// back nothing that can roll.
func (is *island) bear(supports []support) {
	f := &is.footing
	f.reset(supports[0].upper)
	for i := range supports {
		s := &supports[i]
		touching := 0
		for j := range s.count {
			if p := &s.points[j]; p.gap <= restGap {
				f.addPoint(s, p, 0)
				touching++
			}
		}
		f.endSupport(s, touching > 2, [2]float64{})
	}
	f.solve(f.body.sink, f.body.tilt, mostPasses*is.effort, settledSpeed/10/float64(is.effort))

	for i := range supports {
		if s := &supports[i]; s.lower.body != nil {
			for j := range s.count {
				s.loadLower(s.normal, &s.points[j].row)
			}
			for j := range s.slides {
				s.loadLower(s.tangents[j], &s.slides[j])
			}
		}
	}
}

func (s *support) loadLower(dir Vec3, r *row) {
	d := s.lower
	twist, impulse := r.twistA, r.impulse
	if d == s.b {
		twist, impulse = r.twistB, -r.impulse
	}
	d.sink, d.tilt = d.sink.AddScaled(dir, impulse*d.inverseMass), d.tilt.AddScaled(twist, impulse)
}
