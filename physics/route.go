package physics

import "math"

// Leg is one part of a [Route]. One that neither moves nor turns is a wait.
type Leg struct {
	Move Vec3 `net:"step=0.015625"`
	// Turn is about the world's axes, as [QuatAbout] reads it. It may be a whole turn, or more.
	Turn    Vec3
	Seconds float64
	// Eased starts and ends it at rest, as half of a pendulum's swing does.
	Eased bool
}

// Route is a motion of many legs that can be evaluated at any time, as a [Path] can.
type Route struct {
	Start Angles
	Legs  []Leg
	// Loops starts it again when it ends, so its legs should come back to the start. Otherwise it stays at its end.
	Loops bool
}

// At returns how far the route has moved some seconds after its start, its velocity, and its orientation.
func (r *Route) At(seconds float64) (offset, velocity Vec3, angles Angles) {

	if r.Loops && seconds > 0 {
		lap := 0.0
		for i := range r.Legs {
			lap += max(r.Legs[i].Seconds, 0)
		}
		seconds = math.Mod(seconds, lap)
	}

	var turned Quat
	for i := 0; i < len(r.Legs) && seconds > 0; i++ {
		leg := &r.Legs[i]
		share := 1.0
		if seconds < leg.Seconds {
			rate := 1 / leg.Seconds
			share = seconds / leg.Seconds
			if leg.Eased {
				sin, cos := sinCos(float64(share * 180))
				share = float64((1 - cos) * 0.5)
				rate = float64(rate * sin * (math.Pi / 2))
			}
			velocity = leg.Move.Scale(rate)
		}
		offset = offset.AddScaled(leg.Move, share)
		seconds -= max(leg.Seconds, 0)
		if !leg.Turn.IsZero() {
			turned = QuatAbout(leg.Turn.Scale(share)).Mul(turned)
		}
	}

	if turned == (Quat{}) {
		return offset, velocity, r.Start
	}
	return offset, velocity, turned.Mul(r.Start.Quat()).Angles()
}
