package physics

import "math"

// PathKind says how a [Path] moves.
type PathKind uint8

// The kinds of path.
const (
	PathStationary   PathKind = iota // stays at Base
	PathInterpolated                 // stays at Base; the engine blends samples instead
	PathLinear                       // moves at the velocity Rate
	PathLinearStop                   // moves at the velocity Rate, and stops after Seconds
	PathSine                         // swings about Base with amplitude Rate and period Seconds
	PathGravity                      // is thrown at the velocity Rate, and falls with Gravity
)

// Path is a motion that can be evaluated at any time without stepping through
// it. Before time 0 it rests at Base.
type Path struct {
	Kind       PathKind
	Base, Rate Vec3
	Seconds    float64
	Gravity    float64 // downwards, in units a second squared
}

// At returns the position some seconds after the start.
func (p Path) At(seconds float64) Vec3 {
	if seconds <= 0 {
		return p.Base
	}
	switch p.Kind {
	case PathLinear:
		return p.Base.AddScaled(p.Rate, seconds)
	case PathLinearStop:
		return p.Base.AddScaled(p.Rate, min(seconds, max(p.Seconds, 0)))
	case PathSine:
		if p.Seconds > 0 {
			return p.Base.AddScaled(p.Rate, Sin(seconds/p.Seconds*360))
		}
	case PathGravity:
		at := p.Base.AddScaled(p.Rate, seconds)
		at.Z -= float64(0.5 * p.Gravity * seconds * seconds)
		return at
	case PathStationary, PathInterpolated:
	}
	return p.Base
}

// VelocityAt returns the velocity some seconds after the start.
func (p Path) VelocityAt(seconds float64) Vec3 {
	if seconds < 0 {
		return Vec3{}
	}
	switch p.Kind {
	case PathLinear:
		return p.Rate
	case PathLinearStop:
		if seconds < p.Seconds {
			return p.Rate
		}
	case PathSine:
		if p.Seconds > 0 {
			return p.Rate.Scale(2 * math.Pi / p.Seconds * Cos(seconds/p.Seconds*360))
		}
	case PathGravity:
		return p.Rate.AddScaled(Vec3{Z: -p.Gravity}, seconds)
	case PathStationary, PathInterpolated:
	}
	return Vec3{}
}
