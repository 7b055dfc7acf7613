package physics

import (
	"math"
)

const (
	substepSeconds = 1.0 / 240
	// A substep's impulses are corrected until no contact changes a speed by more than settledSpeed, or for mostPasses.
	settledSpeed, mostPasses = 0.1, 6
	// A body rests while no point of it is faster than restSpeed, and sleeps after sleepSeconds of that.
	restSpeed, sleepSeconds = 1, 0.5
)

// island is bodies that touch, and their contacts.
type island struct {
	indices   []int32
	bodies    []*solid
	manifolds []manifold
	supports  []support
	// effort multiplies the passes and the precision of a tall stack, which takes little error to lean.
	effort int
}

// progress is what an island keeps of a body.
type progress struct {
	start    Vec3
	rotation Quat
	// held is set if a contact pushed it in this substep, and grounded if its weight reaches something fixed.
	held, grounded bool
	// storey is 1 for a body on something fixed, 2 for one on that, and so on.
	storey int
	// The velocity and spin that the weight on it would give it in a substep.
	sink, tilt Vec3
}

func (is *island) step(gravity, seconds float64, level *World) {
	substeps := int(math.Ceil(seconds/substepSeconds - 1e-6))
	span := seconds / float64(substeps)
	for _, d := range is.bodies {
		d.start, d.rotation = d.center, d.body.Rotation.Normalize()
		keep := 1 / (1 + float64(d.body.Drag*seconds))
		d.velocity, d.spin = d.velocity.Scale(keep), d.spin.Scale(keep)
	}
	_, before := is.energy(gravity)
	is.bearWeight(float64(gravity * span))
	for range substeps {
		is.substep(gravity, span)
	}
	for _, d := range is.bodies {
		d.stopAtWalls(level)
		d.rotation = d.rotation.Normalize()
		d.inverseInertia = d.body.inverseInertia(d.rotation.frame())
	}
	is.limitEnergy(gravity, before)
	is.finish(seconds)
}

func (is *island) substep(gravity, seconds float64) {
	passing := false
	fall := float64(gravity * seconds)
	for i := range is.manifolds {
		passing = is.manifolds[i].aim(seconds, gravity) || passing
	}
	for _, d := range is.bodies {
		d.velocity.Z = d.velocity.Z - fall
		d.held = false
	}
	for i := range is.manifolds {
		is.manifolds[i].repeat()
	}
	is.solve()
	for i := range is.manifolds {
		m := &is.manifolds[i]
		passing = m.advance(seconds) || passing
		for j := range m.count {
			if m.points[j].impulse > 0 {
				m.a.held, m.b.held = true, true
			}
		}
	}
	for _, d := range is.bodies {
		d.center = d.center.AddScaled(d.velocity, seconds)
		if !d.held { // which makes a flight an exact parabola
			d.center.Z += float64(fall * seconds * 0.5)
		}
		turn := d.spin.Scale(float64(seconds * 0.5))
		q := d.rotation
		v := q.vector().AddScaled(turn, q.W).Add(turn.Cross(q.vector()))
		d.rotation = Quat{v.X, v.Y, v.Z, q.W - turn.Dot(q.vector())}
	}
	if passing {
		is.solve()
		for i := range is.manifolds {
			is.manifolds[i].forgetImpact()
		}
	}
}

func (is *island) solve() {
	tolerance := settledSpeed / float64(is.effort)
	for range mostPasses * is.effort {
		settled := true
		for i := range is.manifolds {
			if is.manifolds[i].solve() > tolerance*tolerance {
				settled = false
			}
		}
		if settled {
			return
		}
	}
}

// stopAtWalls catches a body that was struck so hard that it outran its contacts, by sweeping its core along its way.
func (d *solid) stopAtWalls(level *World) {
	thickness := d.radius
	if !d.round() {
		thickness = min(d.half.X, d.half.Y, d.half.Z)
	}
	if d.center.Dist(d.start) < thickness/4 {
		return
	}
	for _, share := range [...]float64{0.7, 0.01} {
		if hit := level.TraceSphere(d.start, d.center, float64(thickness*share), LayerSolid); !hit.StartSolid {
			d.center = hit.End
			return
		}
	}
}

// energy counts height from the start of the step.
func (is *island) energy(gravity float64) (kinetic, total float64) {
	for _, d := range is.bodies {
		kinetic += float64((float64(d.body.Mass*d.velocity.Dot(d.velocity)) + d.spin.Dot(d.inverseInertia.inverse().times(d.spin))) * 0.5)
		total += float64(d.body.Mass * gravity * (d.center.Z - d.start.Z))
	}
	return kinetic, total + kinetic
}

// limitEnergy takes back what impacts at several points at once have gained, unless an obstacle was doing work.
func (is *island) limitEnergy(gravity, before float64) {
	for i := range is.manifolds {
		if m := &is.manifolds[i]; m.a.state == astir || m.b.state == astir {
			return
		}
	}
	if kinetic, after := is.energy(gravity); after > before && kinetic > 0 && len(is.manifolds) > 0 {
		keep := math.Sqrt(max(1-(after-before)/kinetic, 0))
		for _, d := range is.bodies {
			d.velocity, d.spin = d.velocity.Scale(keep), d.spin.Scale(keep)
		}
	}
}

// finish writes the bodies, and puts them to sleep if all have rested.
func (is *island) finish(seconds float64) {
	sleepy := true
	for _, d := range is.bodies {
		b := d.body
		speed := max(d.velocity.Len(), d.center.Dist(d.start)/seconds) + float64(d.spin.Len()*(d.half.Len()+d.radius))
		b.RestSeconds = min(b.RestSeconds+seconds, sleepSeconds)
		if speed > restSpeed {
			b.RestSeconds = 0
		}
		sleepy = sleepy && b.RestSeconds == sleepSeconds
	}
	for i := range is.manifolds {
		sleepy = sleepy && !is.manifolds[i].a.restless() && !is.manifolds[i].b.restless()
	}
	for _, d := range is.bodies {
		b := d.body
		if sleepy {
			// One that a neighbour woke to no effect stays as it was, to the bit.
			b.Velocity = Vec3{}
			b.Spin = Vec3{}
			b.Asleep = true
			continue
		}
		b.Rotation, b.Origin = d.rotation, d.center.Sub(d.rotation.Rotate(b.Shape.middle()))
		b.Velocity, b.Spin, b.Asleep = d.velocity, d.spin.Scale(degreesPerRadian), false
	}
}

func (d *solid) restless() bool {
	return d.obstacle != nil && (d.state == astir || d.obstacle.Restless)
}
