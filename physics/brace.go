package physics

import "slices"

// brace is for impulses that have not settled, as in a deep heap, or under a body that is far heavier than its support.
// From the ground up, it stops each body against those below it as if they were fixed. So nothing sinks, at the price of
// a little momentum. This is the shock propagation of Guendelman, Bridson and Fedkiw.
func (is *island) brace() {
	for _, d := range is.bodies {
		d.braced = false
	}
	for start := 0; start < len(is.supports); {
		d := is.supports[start].upper
		end := start + 1
		for end < len(is.supports) && is.supports[end].upper == d {
			end++
		}
		if d.joints == 0 {
			is.braceBody(d, is.supports[start:end])
		}
		start = end
	}
}

func (is *island) braceBody(d *solid, supports []support) {
	const passes = 4
	f := &is.footing
	f.reset(d)
	for i := range supports {
		s := &supports[i]
		if s.lower.body != nil && !s.lower.braced {
			continue
		}
		for j := range s.count {
			f.addPoint(s, &s.points[j], s.points[j].least+s.lowerSpeed(s.normal, &s.points[j].row))
		}
		f.endSupport(s, true, [2]float64{s.lowerSpeed(s.tangents[0], &s.slides[0]), s.lowerSpeed(s.tangents[1], &s.slides[1])})
	}
	d.velocity, d.spin = f.solve(d.velocity, d.spin, passes, settledSpeed/10)
	d.braced = slices.ContainsFunc(f.rows, func(r footRow) bool { return *r.impulse != 0 })
}

// lowerSpeed returns how fast the lower solid comes up along a row.
func (s *support) lowerSpeed(dir Vec3, r *row) float64 {
	if s.lower == s.b {
		return s.b.velocity.Dot(dir) + s.b.spin.Dot(r.leverB)
	}
	return -s.a.velocity.Dot(dir) - s.a.spin.Dot(r.leverA)
}
