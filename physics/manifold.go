package physics

import "math"

const (
	// Solids within restGap of each other count as touching, as do those that overlap by less than slop. Both are
	// wider than the rounding of a replicated origin.
	restGap, slop = 0.02, 0.04
	// Each substep undoes this share of a deeper overlap, at up to pushSpeed.
	pushShare, pushSpeed = 0.2, 120
	// An impact slower than this does not bounce.
	bounceSpeed = 30
)

// row is one direction in which a contact holds its two solids.
type row struct {
	// A lever turns a solid's spin into a speed along the row, and a twist is the spin that a unit impulse gives it.
	leverA, leverB, twistA, twistB Vec3
	mass, impulse                  float64
}

// point is a row that keeps two solids apart.
type point struct {
	row
	gap float64
	// least is the speed at which they must part, and rebound the one that an impact in this substep calls for.
	least, rebound float64
	// radius is how far it is from where friction acts.
	radius float64
}

// manifold is where a body, a, touches another solid, or may within the step. Friction acts once, amid its points.
type manifold struct {
	a, b             *solid
	normal           Vec3 // from b to a
	tangents         [2]Vec3
	friction, bounce float64
	count            int
	slides           [2]row
	points           [4]point
	pivot            row
	middle           Vec3 // on b
}

// set returns the speed that a unit impulse gives along the row.
func (r *row) set(a, b *solid, leverA, leverB Vec3, inverseMass float64) float64 {
	r.leverA = leverA
	r.leverB = leverB
	r.impulse = 0
	r.twistA, r.twistB = a.inverseInertia.times(leverA), b.inverseInertia.times(leverB)
	give := inverseMass + leverA.Dot(r.twistA) + leverB.Dot(r.twistB)
	r.mass = 1 / give
	return give
}

// speed returns how fast two solids part along the row, which runs in some direction.
func (r *row) speed(a, b *solid, dir Vec3) float64 {
	return a.velocity.Sub(b.velocity).Dot(dir) + a.spin.Dot(r.leverA) - b.spin.Dot(r.leverB)
}

// pushApart gives one solid an impulse along a direction, and another the opposite. A twist is the spin that a unit
// impulse gives each.
func pushApart(a, b *solid, dir, twistA, twistB Vec3, impulse float64) {
	a.velocity, b.velocity = a.velocity.AddScaled(dir, impulse*a.inverseMass), b.velocity.AddScaled(dir, -impulse*b.inverseMass)
	a.spin, b.spin = a.spin.AddScaled(twistA, impulse), b.spin.AddScaled(twistB, -impulse)
}

func (m *manifold) set(a, b *solid, found *patch) {
	normal := found.normal
	moved := found.moved
	touches := found.touches[:found.count]
	m.a = a
	m.b = b
	m.normal = normal
	m.count = len(touches)
	inverseMass := a.inverseMass + b.inverseMass
	least := infinity
	for _, t := range touches {
		least = min(least, t.gap)
	}
	var middle Vec3
	var near float64
	for _, t := range touches {
		if t.gap <= least+Gap {
			middle = middle.Add(t.point)
			near = near + 1
		}
	}
	middle = middle.Scale(1 / near)
	m.middle = middle.AddScaled(normal, -least)
	centerA := a.center.Add(moved)
	for i, t := range touches {
		p := &m.points[i]
		p.set(a, b, t.point.Sub(centerA).Cross(normal), t.point.Sub(b.center).Cross(normal), inverseMass)
		p.gap, p.radius = t.gap-moved.Dot(normal), t.point.Dist(middle)
	}
	m.tangents[0] = acrossOf(normal)
	m.tangents[1] = normal.Cross(m.tangents[0])
	armA, armB := middle.Sub(centerA), m.middle.Sub(b.center)
	u, v := &m.slides[0], &m.slides[1]
	give := max(u.set(a, b, armA.Cross(m.tangents[0]), armB.Cross(m.tangents[0]), inverseMass),
		v.set(a, b, armA.Cross(m.tangents[1]), armB.Cross(m.tangents[1]), inverseMass))
	// One mass for both keeps friction opposed to the slide, whichever way that goes.
	u.mass = 1 / (give + math.Abs(u.leverA.Dot(v.twistA)+u.leverB.Dot(v.twistB)))
	if m.count > 1 {
		m.pivot.set(a, b, normal, normal, 0)
	}
}

// acrossOf returns some unit vector at a right angle to another.
func acrossOf(normal Vec3) Vec3 {
	across := Vec3{X: 1}
	if math.Abs(normal.X) > 0.7 {
		across = Vec3{Y: 1}
	}
	across = normal.Cross(across)
	return across.Scale(1 / across.Len())
}

// followTurn moves the contact on round an obstacle that turns, by some seconds. Without that a body would leave a
// turntable along the tangent.
func (m *manifold) followTurn(seconds float64) {
	moved := m.b.spin.Cross(m.a.start.Sub(m.b.center)).Scale(seconds)
	for i := range m.count {
		m.points[i].leverB = m.points[i].leverB.Add(moved.Cross(m.normal))
	}
	for i := range m.slides {
		m.slides[i].leverB = m.slides[i].leverB.Add(moved.Cross(m.tangents[i]))
	}
}

// load returns the impulse with which it holds its solids apart.
func (m *manifold) load() (sum float64) {
	for i := range m.count {
		sum += m.points[i].impulse
	}
	return sum
}

// speed returns how fast a point parts.
func (m *manifold) speed(p *point) float64 { return p.speed(m.a, m.b, m.normal) }

// aim sets the speeds that close each gap or undo each overlap in a substep. It reports whether any is such that the
// solids must not keep it.
func (m *manifold) aim(seconds, gravity float64) (passing bool) {
	for i := range m.count {
		p := &m.points[i]
		p.least = 0
		switch {
		case p.gap > restGap:
			p.least = -p.gap / seconds
		case p.gap < -slop:
			p.least = min((-p.gap-slop)*pushShare/seconds, pushSpeed)
			passing = true
		}
		p.rebound = 0
		if m.bounce > 0 {
			if speed := m.speed(p); speed < -bounceSpeed {
				fall := 0.0
				if m.b.body == nil { // one that falls on something fixed gains speed over what is left of the gap
					fall = float64(2 * gravity * m.normal.Z * max(p.gap, 0))
				}
				p.rebound = float64(m.bounce * math.Sqrt(max(float64(speed*speed)+fall, 0)))
			}
		}
	}
	return passing
}

// advance moves the gaps through a substep, and sets the speeds that the solids go on with. It reports whether any
// point has met the other solid.
func (m *manifold) advance(seconds float64) (struck bool) {
	for i := range m.count {
		p := &m.points[i]
		arriving := p.gap > restGap
		p.gap += float64(m.speed(p) * seconds)
		if p.impulse == 0 {
			p.rebound = 0
		}
		p.least = p.rebound
		if p.gap > restGap && p.rebound == 0 {
			p.least = -MaxBodySpeed * 2 // the next substep sees to it
		}
		struck = struck || p.impulse > 0 && (arriving || p.rebound > 0)
	}
	return struck
}

// forgetImpact keeps the impulses of a bounce from being given again.
func (m *manifold) forgetImpact() {
	rebound := 0.0
	for i := 0; i < m.count && m.bounce > 0; i++ {
		rebound += m.points[i].rebound
	}
	if rebound == 0 {
		return
	}
	for i := range m.count {
		m.points[i].impulse = 0
		m.points[i].rebound = 0
	}
	m.slides[0].impulse, m.slides[1].impulse, m.pivot.impulse = 0, 0, 0
}

// repeat gives the impulses of the substep before, which are nearly those that this one needs.
func (m *manifold) repeat() {
	a := m.a
	b := m.b
	u := &m.slides[0]
	v := &m.slides[1]
	spinA := a.spin
	spinB := b.spin
	load := 0.0
	for i := range m.count {
		p := &m.points[i]
		spinA, spinB, load = spinA.AddScaled(p.twistA, p.impulse), spinB.AddScaled(p.twistB, -p.impulse), load+p.impulse
	}
	if m.count > 1 {
		spinA, spinB = spinA.AddScaled(m.pivot.twistA, m.pivot.impulse), spinB.AddScaled(m.pivot.twistB, -m.pivot.impulse)
	}
	a.spin = spinA.AddScaled(u.twistA, u.impulse).AddScaled(v.twistA, v.impulse)
	b.spin = spinB.AddScaled(u.twistB, -u.impulse).AddScaled(v.twistB, -v.impulse)
	push := m.normal.Scale(load).AddScaled(m.tangents[0], u.impulse).AddScaled(m.tangents[1], v.impulse)
	a.velocity, b.velocity = a.velocity.AddScaled(push, a.inverseMass), b.velocity.AddScaled(push, -b.inverseMass)
}

// solve corrects each impulse once, and returns the sum of the squares of the changes of speed that it made.
func (m *manifold) solve() (change float64) {
	a, b := m.a, m.b
	spinA := a.spin
	spinB := b.spin
	apart := a.velocity.Sub(b.velocity)
	inverseMass := a.inverseMass + b.inverseMass
	parting := apart.Dot(m.normal)
	added := 0.0
	load := 0.0
	grip := 0.0
	for i := range m.count {
		p := &m.points[i]
		impulse := float64((p.least - parting - spinA.Dot(p.leverA) + spinB.Dot(p.leverB)) * p.mass)
		if impulse < -p.impulse {
			impulse = -p.impulse
			if impulse == 0 {
				continue
			}
		}
		p.impulse += impulse
		spinA, spinB = spinA.AddScaled(p.twistA, impulse), spinB.AddScaled(p.twistB, -impulse)
		parting = parting + float64(impulse*inverseMass)
		added = added + impulse
		change = change + float64(impulse*impulse)
		load = load + p.impulse
		grip = grip + float64(p.impulse*p.radius)
	}
	if change == 0 && load == 0 {
		return 0
	}
	if r := &m.pivot; m.count > 1 {
		impulse := clampTo(r.impulse-float64(spinA.Sub(spinB).Dot(m.normal)*r.mass), float64(grip*m.friction)) - r.impulse
		r.impulse += impulse
		spinA, spinB = spinA.AddScaled(r.twistA, impulse), spinB.AddScaled(r.twistB, -impulse)
	}
	u, v := &m.slides[0], &m.slides[1]
	alongU := u.impulse - float64((apart.Dot(m.tangents[0])+spinA.Dot(u.leverA)-spinB.Dot(u.leverB))*u.mass)
	alongV := v.impulse - float64((apart.Dot(m.tangents[1])+spinA.Dot(v.leverA)-spinB.Dot(v.leverB))*u.mass)
	if limit, square := float64(load*m.friction), float64(alongU*alongU)+float64(alongV*alongV); square > limit*limit {
		scale := limit / math.Sqrt(square)
		alongU, alongV = float64(alongU*scale), float64(alongV*scale)
	}
	moreU, moreV := alongU-u.impulse, alongV-v.impulse
	u.impulse, v.impulse = alongU, alongV
	a.spin, b.spin = spinA.AddScaled(u.twistA, moreU).AddScaled(v.twistA, moreV), spinB.AddScaled(u.twistB, -moreU).AddScaled(v.twistB, -moreV)
	push := m.normal.Scale(added).AddScaled(m.tangents[0], moreU).AddScaled(m.tangents[1], moreV)
	a.velocity, b.velocity = a.velocity.AddScaled(push, a.inverseMass), b.velocity.AddScaled(push, -b.inverseMass)
	return float64((change + float64(moreU*moreU) + float64(moreV*moreV)) * inverseMass * inverseMass)
}
