package nav

import "github.com/hindsight/hindsight/physics"

const (
	// A flight is followed in steps of this length, for at most so many.
	flightStepSeconds = 0.06
	maxFlightSteps    = 120
	// floatUnits is how far below the surface a swimmer's origin floats.
	floatUnits = 8
	// teleportSpeed is that at which a walker leaves a teleporter.
	teleportSpeed = 400
)

// prober sweeps a standing walker through a level.
type prober struct {
	*level
	// raised is one more than the index of the lift that is at the top of its trip, or zero.
	raised int16
	traces int
}

func (p *prober) sweep(from, to vec) physics.Hit { return p.sweepBox(from, to, p.move.Standing) }

// sweepBox's hit has as its Body one more than the index of the mover that it met.
func (p *prober) sweepBox(from, to vec, box physics.Box) physics.Hit {
	p.traces++
	sweep := physics.Sweep{From: from, To: to, Box: box, Layers: p.blocking}
	hit := p.tracer.Trace(sweep)
	hit.Body = 0
	if len(p.fixed) == 0 || !p.hasFeature(sweep.Bounds(), moverLayer) {
		return hit
	}
	for _, i := range p.fixed {
		mover := &p.Movers[i]
		offset := mover.Rest
		if int(p.raised) == i+1 {
			offset = mover.Active
		}
		met := mover.Collision.TraceAt(offset, physics.Angles{}, sweep)
		met.Body = uint32(i + 1)
		hit = hit.First(met)
	}
	return hit
}

// footing is where a walker comes to rest.
type footing struct {
	origin, normal vec
	mover          int16
	wet            bool
}

// outcome is how a walk, a fall or a flight ends.
type outcome uint8

const (
	safe outcome = iota
	deadly
	slippery // on a slope too steep to stand on, or inside something
	blocked
	walled  // blocked, by more than can be climbed
	falling // off a ledge
)

// settle lets a walker fall straight down, to a floor or the surface of water.
func (p *prober) settle(from vec) (footing, outcome) {
	hit := p.sweep(from, from.Sub(vec{Z: 3 * p.move.StepHeight}))
	if hit.Fraction == 1 {
		hit = p.sweep(from, vec{X: from.X, Y: from.Y, Z: min(p.bounds.Min.Z, hit.End.Z)})
	}
	if hit.StartSolid {
		return footing{}, slippery
	}
	return p.land(from, &hit)
}

// land says what comes of a fall from a point that has ended in a hit.
func (p *prober) land(from vec, hit *physics.Hit) (footing, outcome) {
	rest := footing{origin: hit.End, normal: hit.Normal, mover: int16(hit.Body)}
	water := p.tracer.Trace(physics.Sweep{From: from.Add(vec{Z: p.move.StandingEye}), To: hit.End, Layers: physics.LayerWater})
	if !water.StartSolid && water.Fraction < 1 {
		rest = footing{origin: vec{X: from.X, Y: from.Y, Z: min(max(water.End.Z-floatUnits, hit.End.Z), from.Z)}, wet: true}
	}
	switch passed := p.move.Standing.Translate(rest.origin).Union(p.move.Standing.Translate(from)); {
	case !rest.wet && hit.Fraction == 1 || p.hurtsWithin(passed):
		return rest, deadly
	case !rest.wet && hit.Normal.Z < p.move.WalkableNormalZ:
		return rest, slippery
	}
	return rest, safe
}

// supported reports whether there is walkable floor under a walker's middle. A hull can stand on a ledge by its rim alone, but the
// least drift would then make it fall.
func (p *prober) supported(origin vec) bool {
	const footUnits = 4
	foot := physics.Box{Min: vec{X: -footUnits, Y: -footUnits}, Max: vec{X: footUnits, Y: footUnits, Z: footUnits}}
	reach := vec{Z: p.move.Standing.Min.Z - p.move.StepHeight - p.halfWidth()}
	return p.sweepBox(origin, origin.Add(reach), foot).Normal.Z >= p.move.WalkableNormalZ
}

// stride rises by up to some height, and goes as far as it can towards a point on the plan.
func (p *prober) stride(from, target vec, rise float64) (over vec, arrived bool) {
	top := from.Add(vec{Z: rise})
	target.Z = top.Z
	hit := p.sweep(top, target)
	if hit.Fraction == 1 && !hit.StartSolid {
		return target, true
	}
	if ceiling := p.sweep(from, top); ceiling.Fraction < 1 {
		target.Z = ceiling.End.Z
		hit = p.sweep(ceiling.End, target)
	}
	if hit.StartSolid {
		return from, false
	}
	// What is just low enough to walk under stops a raised hull.
	target.Z = from.Z
	if hit.Fraction < 1 && p.sweep(from, target).Fraction == 1 {
		return target, true
	}
	return hit.End, hit.Fraction == 1
}

// walk goes straight to a nearby point on the plan, up and down stairs and slopes. It returns the last firm footing. One
// that ends early on a pad or in a teleporter has arrived too.
func (p *prober) walk(from, target vec) (footing, outcome) {
	const (
		longestStrideUnits, shortestStrideUnits = 48, 4
		maxStrides                              = 24
	)
	at := footing{origin: from}
	strideUnits := float64(longestStrideUnits)
	for range maxStrides {
		way := flat(target.Sub(at.origin))
		last := way.Len() <= strideUnits
		strideUnits = min(strideUnits, way.Len())
		over, arrived := p.stride(at.origin, at.origin.AddScaled(way.Normalize(), strideUnits), p.move.StepHeight)
		if !arrived && flat(over.Sub(at.origin)).Len() < 1 {
			return at, blocked
		}

		lowest := at.origin.Z - p.move.StepHeight - 2*strideUnits
		ground := p.sweep(over, vec{X: over.X, Y: over.Y, Z: lowest})
		next, end := p.land(over, &ground)
		if ground.Fraction == 1 && !next.wet {
			return at, falling
		}
		if end == safe && !p.follows(&at, &next) {
			end = falling
		}
		switch {
		case end == safe && (last && arrived || p.triggers(next.origin)):
			return next, safe
		case end == safe:
			at = next
			strideUnits = longestStrideUnits
		case end == deadly || strideUnits <= shortestStrideUnits:
			return at, end
		default:
			strideUnits /= 2
		}
	}
	return at, blocked
}

// follows reports whether a walker gets from one footing to the next without a fall.
func (p *prober) follows(at, next *footing) bool {
	if next.wet {
		return at.origin.Z-next.origin.Z <= floorUnits
	}
	// On a slope, the drop that its own plane explains is no fall.
	way := next.origin.Sub(at.origin)
	fall := min(-way.Z, -way.Dot(next.normal)/next.normal.Z)
	return fall <= p.move.StepHeight && (p.supported(next.origin) || p.triggers(next.origin))
}

// fly follows a walker through the air, and through any pads and teleporters, while it pushes in a direction. It
// returns where it lands and how long that took.
func (p *prober) fly(origin, velocity, push vec) (rest footing, seconds float64, ok bool) {
	for range maxFlightSteps {
		if gate, pad := p.triggerAt(origin); gate != nil {
			origin, velocity = gate.Destination, physics.Angles{Yaw: gate.Yaw}.Forward().Scale(teleportSpeed)
		} else if pad != nil {
			velocity = pad.Launch(p.move.Gravity)
		}
		before := velocity
		velocity.Z -= float64(p.move.Gravity * flightStepSeconds)
		if velocity.Dot(push) < p.move.Speed {
			velocity = velocity.AddScaled(push, p.move.AirAcceleration*p.move.Speed*flightStepSeconds)
		}
		stride := before.Lerp(velocity, 0.5).Scale(flightStepSeconds)
		hit := p.sweep(origin, origin.Add(stride))
		origin = hit.End
		seconds += flightStepSeconds
		switch {
		case hit.StartSolid || origin.Z < p.bounds.Min.Z || p.hurtsWithin(p.move.Standing.Translate(origin)):
			return rest, 0, false
		case hit.Fraction == 1:
		case hit.Normal.Z >= p.move.WalkableNormalZ && !p.triggers(origin):
			rest, end := p.settle(origin)
			return rest, seconds, end == safe
		default:
			velocity, stride = along(velocity, hit.Normal), along(stride, hit.Normal)
			origin = p.sweep(origin, origin.AddScaled(stride, 1-hit.Fraction)).End
		}
	}
	return rest, 0, false
}

// along returns the part of a motion that slides along a surface.
func along(motion, normal vec) vec { return motion.AddScaled(normal, -1.001*motion.Dot(normal)) }
