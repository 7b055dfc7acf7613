package physics

const (
	// rebound is the share of the speed into a surface that is given back, so
	// that rounding cannot carry the player into it again.
	rebound = 0.001
	// grazeSpeed away from a surface still counts as touching it.
	grazeSpeed = 0.1
	maxSweeps  = 4
	// lowestStair is the least rise that is reported as a step.
	lowestStair = 2
)

// deflect returns velocity along a surface, leaning very slightly away from it.
// A zero normal changes nothing.
func deflect(velocity, normal Vec3) Vec3 {
	away := velocity.Dot(normal)
	if away < 0 {
		return velocity.AddScaled(normal, -away*(1+rebound))
	}
	return velocity.AddScaled(normal, -away/(1+rebound))
}

// motion is a player's travel through one move.
type motion struct {
	origin Vec3
	// Under gravity, position advances by the mean velocity and the move ends with the final one.
	mean, final Vec3
}

func (m motion) deflect(normal Vec3) motion {
	return motion{m.origin, deflect(m.mean, normal), deflect(m.final, normal)}
}

// travel carries the player along its velocity. If something is in the way, it
// goes the same way one step higher and comes down again.
func (w *walker) travel(falling bool) {
	start := motion{w.Origin, w.Velocity, w.Velocity}
	if falling {
		start.final.Z -= float64(w.Gravity * w.seconds)
		start.mean = deflect(start.mean.Lerp(start.final, 0.5), w.slope)
	}
	w.travelBy(start)
}

func (w *walker) travelBy(start motion) {
	low, blocked := w.slide(start)
	w.Origin = low.origin
	w.Velocity = low.final

	if !blocked || w.StepHeight <= 0 {
		return
	}

	step := Vec3{Z: w.StepHeight}
	if low.final.Z > 0 && w.sweep(start.origin, start.origin.Sub(step)).Normal.Z < w.WalkableNormalZ {
		return // rising, with nothing to step from
	}

	raised := w.sweep(start.origin, start.origin.Add(step))
	if raised.AllSolid {
		return
	}

	high, _ := w.slide(motion{raised.End, start.mean, start.final})
	landing := w.sweep(high.origin, high.origin.Sub(Vec3{Z: raised.End.Z - start.origin.Z}))
	if landing.AllSolid {
		return
	}

	w.Origin = landing.End
	w.Velocity = deflect(high.final, landing.Normal)
	if rise := w.Origin.Z - max(start.origin.Z, low.origin.Z); rise >= lowestStair {
		w.result.StepUp = rise
		w.result.Bump = Bump{}
	}
}

// slide moves m for the whole command, along whatever it meets.
func (w *walker) slide(m motion) (end motion, blocked bool) {
	// The first heading counts as a surface, so that no deflection turns the player back.
	var surfaces [maxSweeps + 2]Vec3
	touching := surfaces[:0]
	heading := m.mean
	seconds := w.seconds

	for sweeps := range maxSweeps {
		hit := w.sweep(m.origin, m.origin.AddScaled(m.mean, seconds))
		if hit.AllSolid {
			m.final.Z = 0 // or the speed of a fall would build up while stuck
			return m, true
		}

		m.origin = hit.End
		if hit.Fraction == 1 {
			return m, sweeps > 0
		}

		if hit.Body != 0 && w.result.Bump.Body == 0 && hit.Normal.Z < w.WalkableNormalZ {
			w.result.Bump = Bump{hit.Body, hit.Normal, m.mean}
		}
		if sweeps == 0 {
			if !w.slope.IsZero() {
				touching = append(touching, w.slope)
			}
			touching = append(touching, heading.Normalize())
		}

		seconds -= float64(seconds * hit.Fraction)
		if hasNormal(touching, hit.Normal) {
			// Deflecting did not clear this surface, so push off it.
			m.mean = m.mean.Add(hit.Normal)
			continue
		}

		touching = append(touching, hit.Normal)
		m = m.along(touching)
		if m.mean.IsZero() {
			break
		}
	}
	return m, true
}

func hasNormal(normals []Vec3, normal Vec3) bool {
	const sameSurfaceCosine = 0.99
	for _, known := range normals {
		if known.Dot(normal) > sameSurfaceCosine {
			return true
		}
	}
	return false
}

// pressed returns the index of the first of normals that m presses on, or -1. It passes over skip and skipToo.
func (m motion) pressed(normals []Vec3, skip, skipToo int) int {
	for i, normal := range normals {
		if i != skip && i != skipToo && m.mean.Dot(normal) < grazeSpeed {
			return i
		}
	}
	return -1
}

// along turns m so that it enters none of the surfaces: along one of them, or
// along the crease between two, or to rest in a corner of three.
func (m motion) along(normals []Vec3) motion {
	first := m.pressed(normals, -1, -1)
	if first < 0 {
		return m
	}

	turned := m.deflect(normals[first])
	for second, normal := range normals {
		if second == first || turned.mean.Dot(normal) >= grazeSpeed {
			continue
		}
		turned = turned.deflect(normal)
		if turned.mean.Dot(normals[first]) >= 0 {
			continue
		}

		crease := normals[first].Cross(normal).Normalize()
		turned.mean, turned.final = crease.Scale(crease.Dot(m.mean)), crease.Scale(crease.Dot(m.final))
		if turned.pressed(normals, first, second) >= 0 {
			return motion{origin: m.origin}
		}
	}
	return turned
}
