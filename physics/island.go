package physics

import (
	"math"
	"slices"
)

// MaxStiffContacts is how many contacts the bodies that touch may have between them, and still be solved to the full
// precision. A larger heap gets fewer passes, so a step's cost only follows the number of contacts.
const MaxStiffContacts = 512

const (
	substepSeconds = 1.0 / 240
	// A substep's impulses are corrected until no constraint changes a speed by more than settledSpeed, or for mostPasses.
	settledSpeed, mostPasses = 0.1, 6
	// A heap gets heapPasses, and heapRelaxPasses more after an impact. Joints get at least jointPasses.
	heapPasses, heapRelaxPasses, jointPasses = 10, 3, 8
	// Bodies are braced if the last pass still changed a speed by braceSpeed.
	braceSpeed = 1
	// A body rests while no point of it is faster than restSpeed, and sleeps after sleepSeconds of that.
	restSpeed, sleepSeconds = 1, 0.5
)

// island is bodies that touch or are joined, and their constraints.
type island struct {
	bodies    []*solid
	manifolds []manifold
	joints    []jointRows
	tyres     []tyre
	blows     []blow
	// supports is in order of height, and bearing holds those of them that rest on the ground or on others that do.
	supports, bearing []support
	footing           footing
	// effort multiplies the passes and the precision of a tall stack, which takes little error to lean.
	effort int
	// worked is set if something gives the island energy, and restless if something keeps it awake.
	worked, restless bool
	// trembles is set if some impulses have not settled.
	trembles bool
}

// progress is what an island keeps of a body.
type progress struct {
	start   Vec3
	inertia tensor // as the step starts
	// plannedUnits is how far its contacts reach, and sunk how deep it has got into something fixed.
	plannedUnits, sunk float64
	inIsland           bool
	// held is set if something pushed it in this substep, and touched if that has happened in the step.
	held, touched bool
	// grounded is set if its weight reaches something fixed as the step starts, and braced if it does in this pass.
	grounded, braced bool
	// storey is 1 for a body on something fixed, 2 for one on that, and so on.
	storey int
	// The velocity and spin that the weight on it would give it in a substep.
	sink, tilt Vec3
}

func (is *island) reset() {
	is.bodies = is.bodies[:0]
	is.manifolds = is.manifolds[:0]
	is.joints = is.joints[:0]
	is.tyres = is.tyres[:0]
	is.blows = is.blows[:0]
}

// queue adds a body, unless it has been.
func (is *island) queue(d *solid) {
	if !d.inIsland {
		d.inIsland = true
		d.inverseInertia = d.body.inverseInertia(d.axes)
		is.bodies = append(is.bodies, d)
	}
}

func (is *island) isHeap() bool { return len(is.manifolds) > MaxStiffContacts }

// isCalm reports whether the bodies only lie in a low pile, or slowly slide, which takes half the substeps.
func (is *island) isCalm() bool {
	const calmUnits = 0.5 // in a step
	fast := func(d *solid) bool { return d.plannedUnits > calmUnits }
	return is.effort == 1 && !is.worked && len(is.joints) == 0 && !is.isHeap() && !slices.ContainsFunc(is.bodies, fast)
}

// begin applies drag, and returns the energy that is left.
func (is *island) begin(gravity, seconds float64) float64 {
	for _, d := range is.bodies {
		d.start = d.center
		d.inertia = d.inverseInertia.inverse()
		d.plannedUnits = float64(d.velocity.Len()*seconds) + d.swing
		d.drag(d.body.Drag, seconds)
	}

	is.worked = len(is.tyres) > 0 // their springs store energy
	is.restless = false
	is.trembles = false
	note := func(other *solid, driven bool) {
		is.worked = is.worked || driven || other.working()
		is.restless = is.restless || driven || other.restless()
	}
	for i := range is.manifolds {
		note(is.manifolds[i].b, false)
	}
	for i := range is.joints {
		note(is.joints[i].b, is.joints[i].joint.driven())
	}
	for i := range is.tyres {
		note(is.tyres[i].b, is.tyres[i].rollSpeed != 0)
	}
	_, energy := is.energy(gravity)
	return energy
}

func (is *island) move(gravity, seconds float64) {
	is.findSupports()
	longest := substepSeconds
	if is.isCalm() {
		longest *= 2
	}
	substeps := int(math.Ceil(seconds/longest - 1e-6))
	span := seconds / float64(substeps)
	is.bearWeight(float64(gravity * span))
	is.followTurns(float64(span * 0.5))
	for i := range substeps {
		is.substep(gravity, float64(float64(i)*span), span)
		is.followTurns(span)
	}

	for i := range is.manifolds {
		if m := &is.manifolds[i]; m.b.body == nil {
			for j := range m.count {
				m.a.sunk = max(m.a.sunk, -m.points[j].gap)
			}
		}
	}
	for _, d := range is.bodies {
		d.rotation = d.rotation.Normalize()
	}
}

func (is *island) followTurns(seconds float64) {
	for i := 0; i < len(is.manifolds) && is.worked; i++ {
		if m := &is.manifolds[i]; m.b.working() && !m.b.spin.IsZero() {
			m.followTurn(seconds)
		}
	}
}

func (is *island) substep(gravity, elapsed, seconds float64) {
	passing := false
	fall := float64(gravity * seconds)
	for i := range is.manifolds {
		passing = is.manifolds[i].aim(seconds, gravity) || passing
	}
	for _, d := range is.bodies {
		d.velocity.Z -= fall
		d.held = false
	}
	for i := range is.manifolds {
		is.manifolds[i].repeat()
	}
	for i := range is.joints {
		j := &is.joints[i]
		j.aim(elapsed, seconds)
		j.repeat(1)
		j.a.held, j.b.held = true, true
	}
	for i := range is.tyres {
		is.tyres[i].repeat()
		is.tyres[i].a.held = true
	}

	is.solve(seconds, heapPasses)
	is.joints = slices.DeleteFunc(is.joints, func(j jointRows) bool { return j.givesWay(seconds) })
	for i := range is.manifolds {
		m := &is.manifolds[i]
		passing = m.advance(seconds) || passing
		if m.load() > 0 {
			m.a.held, m.b.held = true, true
		}
	}
	for i := range is.tyres {
		is.tyres[i].advance(seconds)
	}
	for _, d := range is.bodies {
		d.advance(fall, seconds)
	}

	if passing {
		is.solve(seconds, heapRelaxPasses)
	}
	is.countBlows()
	for i := 0; i < len(is.manifolds) && passing; i++ {
		is.manifolds[i].forgetImpact()
	}
}

// drag takes some times its speed and its spin from a body each second.
func (d *solid) drag(perSecond, seconds float64) {
	keep := 1 / (1 + float64(perSecond*seconds))
	d.velocity, d.spin = d.velocity.Scale(keep), d.spin.Scale(keep)
}

// advance moves a body through a substep in which gravity has added some speed.
func (d *solid) advance(fall, seconds float64) {
	d.center = d.center.AddScaled(d.velocity, seconds)
	d.touched = d.touched || d.held
	if !d.held { // which makes a flight an exact parabola
		d.center.Z += float64(fall * seconds * 0.5)
	}
	turn := d.spin.Scale(float64(seconds * 0.5))
	q := d.rotation
	v := q.vector().AddScaled(turn, q.W).Add(turn.Cross(q.vector()))
	d.rotation = Quat{v.X, v.Y, v.Z, q.W - turn.Dot(q.vector())}
}

// solve corrects the impulses until they settle. If they do not in the passes that it may take, it braces the bodies.
// A heap is left to sink a little instead, as bracing keeps it astir.
func (is *island) solve(seconds float64, passesInHeap int) {
	passes := mostPasses * is.effort
	if is.isHeap() {
		passes = passesInHeap
	}
	if len(is.joints) > 0 {
		passes = max(passes, jointPasses*min(is.effort, 2))
	}
	tolerance := settledSpeed / float64(is.effort)
	left := 0.0
	for range passes {
		left = is.pass(seconds)
		if left <= tolerance*tolerance {
			return
		}
	}
	is.trembles = true
	if left > braceSpeed*braceSpeed && !is.isHeap() {
		is.brace()
	}
}

// pass corrects each impulse, and returns the square of the largest change of speed. Joints are taken both ways, so
// that a pull travels the length of a chain from either end.
func (is *island) pass(seconds float64) (largest float64) {
	note := func(change float64) {
		if change > largest {
			largest = change
		}
	}
	for i := range is.joints {
		note(is.joints[i].solve())
	}
	for i := len(is.joints) - 2; i >= 0; i-- {
		note(is.joints[i].solve())
	}
	for i := range is.tyres {
		note(is.tyres[i].solve(seconds))
	}
	for i := range is.manifolds {
		note(is.manifolds[i].solve())
	}
	return largest
}

// energy counts height from the start of the step.
func (is *island) energy(gravity float64) (kinetic, total float64) {
	for _, d := range is.bodies {
		spin := d.axes.toWorld(d.rotation.Inverse().Rotate(d.spin)) // turned back with the body
		turning := spin.Dot(d.inertia.times(spin))
		kinetic += float64((float64(d.body.Mass*d.velocity.Dot(d.velocity)) + turning) * 0.5)
		total += float64(d.body.Mass * gravity * (d.center.Z - d.start.Z))
	}
	return kinetic, total + kinetic
}

// limitEnergy takes back what impacts at several points at once have gained, unless something was doing work.
func (is *island) limitEnergy(gravity, before float64) {
	if is.worked || len(is.manifolds)+len(is.joints) == 0 {
		return
	}
	if kinetic, after := is.energy(gravity); after > before && kinetic > 0 {
		keep := math.Sqrt(max(1-(after-before)/kinetic, 0))
		for _, d := range is.bodies {
			d.velocity, d.spin = d.velocity.Scale(keep), d.spin.Scale(keep)
		}
	}
}

// finish writes the bodies, and puts them to sleep if all have rested.
func (is *island) finish(seconds float64) {
	sleepy := !is.restless
	sticky := is.trembles && len(is.manifolds) > stickyContacts
	for _, d := range is.bodies {
		b := d.body
		b.RestSeconds = min(b.RestSeconds+seconds, sleepSeconds)
		still := float64(restSpeed)
		if sticky && d.touched {
			d.stick(seconds)
			still = stickyRestSpeed
		}
		if d.surfaceSpeed(seconds) > still {
			b.RestSeconds = 0
		}
		sleepy = sleepy && b.RestSeconds == sleepSeconds
	}
	for _, d := range is.bodies {
		d.inIsland = false
		b := d.body
		if sleepy {
			// One that a neighbour woke to no effect stays as it was, to the bit.
			b.Velocity = Vec3{}
			b.Spin = Vec3{}
			b.Asleep = true
			continue
		}
		b.Rotation, b.Origin = d.rotation, d.center.Sub(d.rotation.Rotate(b.ownCenter()))
		b.Velocity, b.Spin, b.Asleep = d.velocity, d.spin.Scale(degreesPerRadian), false
	}
}
