package physics

import "math"

const (
	// A tyre gives all its grip when it slips sideways by this share of its rolling speed.
	fullGripSlip = 0.1
	// rollingDrag is the share of its load with which a free wheel holds back.
	rollingDrag = 0.02
	// A tyre's grip acts this share of the way from the height of the centre of mass down to the ground. At 1, as in
	// life, a car with a game's grip would roll over in every bend.
	leanShare = 0.3
	// Near the speed that the throttle asks for, the engine makes up this many times what is missing each second.
	pullPerSecond = 10
)

// tyre is a wheel that is on the ground during a step.
type tyre struct {
	a, b                 *solid
	normal, ahead, aside Vec3
	lift, roll, slip     row
	// squeeze is how far the spring is compressed, of its travel.
	squeeze, travel float64
	// These give the spring's force for each unit of squeeze, and for each unit a second of it.
	stiffness, damping float64
	grip               float64
	// The wheel aims to roll at rollSpeed, with at most rollForce.
	rollSpeed, rollForce float64
}

func (d *solid) wheelRay(w *Wheel) Ray {
	return Ray{From: d.origin.Add(d.axes.toWorld(w.Mount)), Dir: d.axes.z.Scale(-1), Length: w.Travel + w.Radius}
}

func (d *solid) withWheels(bounds Box) Box {
	for i := range d.body.Vehicle.Wheels {
		bounds = bounds.Union(d.wheelRay(&d.body.Vehicle.Wheels[i]).Bounds())
	}
	return bounds
}

// castWheel returns where a vehicle's wheel meets another solid. Wheels pass through walkers, and what is joined to them.
func (s *Solver) castWheel(d *solid, ray Ray, other *solid) contact {
	first := noContact
	if other.obstacle != nil && other.obstacle.Restless || other.rides(d) || s.joined(d, other) {
		return first
	}
	bounds := ray.Bounds()
	near := s.partsNear(other, &bounds)
	for i := range near {
		if met := near[i].cast(ray.From, ray.Dir); met.distance <= ray.Length {
			first = first.earlier(met)
		}
	}
	return first
}

// wheelsReach reports whether a body has a wheel on another solid.
func (s *Solver) wheelsReach(d, other *solid) bool {
	v := d.body.Vehicle
	for i := 0; v != nil && i < len(v.Wheels); i++ {
		if s.castWheel(d, d.wheelRay(&v.Wheels[i]), other) != noContact {
			return true
		}
	}
	return false
}

// setTyres adds those of a vehicle's wheels that are on something.
func (s *Solver) setTyres(d *solid) {
	const leastCosine = 0.2 // between the ground's normal and the spring
	for i := range d.body.Vehicle.Wheels {
		ray := d.wheelRay(&d.body.Vehicle.Wheels[i])
		under := &s.ground
		first := s.castWheel(d, ray, under)
		for _, pair := range s.pairs.of(d) {
			other := &s.solids[int32(pair)]
			if met := s.castWheel(d, ray, other); met.distance < first.distance && (other.inIsland || other.obstacle != nil) {
				first, under = met, other
			}
		}
		if first.normal.Dot(d.axes.z) > leastCosine {
			is := &s.island
			is.tyres = append(is.tyres, tyre{a: d, b: under, normal: first.normal, squeeze: ray.Length - first.distance})
			is.tyres[len(is.tyres)-1].set(i, ray.At(first.distance))
		}
	}
}

func (t *tyre) set(wheel int, ground Vec3) {
	a, b := t.a, t.b
	body := a.body
	v := body.Vehicle
	share := body.Mass / float64(len(v.Wheels))
	radians := float64(v.SpringHertz * 360 * radiansPerDegree)
	t.stiffness = float64(share * radians * radians)
	t.damping = float64(float64(share*radians) * float64(2*v.Damping))
	t.travel = v.Wheels[wheel].Travel
	t.grip = v.Grip

	speed := a.velocity.Sub(b.velocity).Dot(a.axes.x)
	heading := a.axes.toWorld(unitAxes[0].RotateZ(v.Yaw(wheel, body.Controls, speed)))
	t.aside = t.normal.Cross(heading).Normalize()
	t.ahead = t.aside.Cross(t.normal)

	inverseMass := a.inverseMass + b.inverseMass
	armA, armB := ground.Sub(a.center), ground.Sub(b.center)
	t.lift.set(a, b, armA.Cross(t.normal), armB.Cross(t.normal), inverseMass)
	armA = armA.AddScaled(a.axes.z, armA.Dot(a.axes.z)*(leanShare-1))
	t.roll.set(a, b, armA.Cross(t.ahead), armB.Cross(t.ahead), inverseMass)
	t.slip.set(a, b, armA.Cross(t.aside), armB.Cross(t.aside), inverseMass)

	switch controls := body.Controls; {
	case controls.Brake > 0:
		t.rollForce = float64(share * v.Braking * controls.Brake)
	case controls.Throttle != 0 && v.Wheels[wheel].Driven:
		// Each wheel pulls alike, however fast it turns, as through a differential.
		wanted := max(float64(controls.Throttle*v.TopSpeed), 0) + min(float64(controls.Throttle*v.ReverseSpeed), 0)
		t.rollForce = body.Mass * min(math.Abs(wanted-speed)*pullPerSecond, v.Acceleration) / v.drivenWheels()
		t.rollSpeed = math.Copysign(MaxBodySpeed, wanted-speed)
	}
}

func (v *Vehicle) drivenWheels() (count float64) {
	for _, w := range v.Wheels {
		if w.Driven {
			count++
		}
	}
	return count
}

func (t *tyre) speed(dir Vec3, r *row) float64 { return r.speed(t.a, t.b, dir) }

func (t *tyre) push(dir Vec3, r *row, impulse float64) {
	pushApart(t.a, t.b, dir, r.twistA, r.twistB, impulse)
}

// correct changes a row's impulse, and returns the square of the change of speed that it made.
func (t *tyre) correct(dir Vec3, r *row, impulse float64) float64 {
	more := impulse - r.impulse
	r.impulse = impulse
	t.push(dir, r, more)
	return more * more / (r.mass * r.mass)
}

func (t *tyre) repeat() {
	t.push(t.normal, &t.lift, t.lift.impulse)
	t.push(t.ahead, &t.roll, t.roll.impulse)
	t.push(t.aside, &t.slip, t.slip.impulse)
}

// solve corrects each impulse once, and returns the square of the change of speed that it made. The spring and the
// sideways grip are soft constraints, which are stable at any stiffness.
func (t *tyre) solve(seconds float64) (change float64) {
	rising := t.speed(t.normal, &t.lift)
	resistance := float64(seconds * (float64(seconds*t.stiffness) + t.damping))
	missing := float64(seconds*t.stiffness*t.squeeze) - float64(resistance*rising) - t.lift.impulse
	more := missing / (1 + resistance/t.lift.mass)
	if t.squeeze >= t.travel { // the bump stop
		more = max(more, float64(-rising*t.lift.mass))
	}
	change = t.correct(t.normal, &t.lift, max(t.lift.impulse+more, 0))

	most := float64(t.grip * t.lift.impulse)
	rolling := t.speed(t.ahead, &t.roll)
	pull := max(float64(t.rollForce*seconds), float64(rollingDrag*t.lift.impulse))
	roll := clampTo(t.roll.impulse+float64((t.rollSpeed-rolling)*t.roll.mass), pull)
	slip := 0.0
	if most > 0 {
		softness := math.Abs(rolling) * fullGripSlip / most
		slip = t.slip.impulse - (t.speed(t.aside, &t.slip)+float64(softness*t.slip.impulse))/(1/t.slip.mass+softness)
	}
	if both := (Vec2{roll, slip}).Len(); both > most {
		roll, slip = roll*most/both, slip*most/both
	}
	return change + t.correct(t.ahead, &t.roll, roll) + t.correct(t.aside, &t.slip, slip)
}

// advance moves the spring through a substep.
func (t *tyre) advance(seconds float64) { t.squeeze -= float64(t.speed(t.normal, &t.lift) * seconds) }
