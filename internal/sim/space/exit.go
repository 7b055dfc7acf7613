package space

import (
	"github.com/hindsight/hindsight/physics"
)

const (
	// exitStepUnits is the narrowest gap between two walls that is sure to part them.
	exitStepUnits = 1
	maxExitUnits  = 1024
)

// Exit returns where a ray that has met something comes out of it, if that is within a depth.
func (s *Space) Exit(hit *Hit, dir physics.Vec3, depthUnits float64) (physics.Vec3, bool) {
	depthUnits = min(depthUnits, maxExitUnits)
	if !hit.Entity.IsZero() {
		return s.exitEntity(hit, dir, depthUnits)
	}
	entered := false
	for depth := float64(exitStepUnits); depth <= depthUnits; depth += exitStepUnits {
		point := hit.Point.AddScaled(dir, depth)
		inside := s.World.Level.Trace(physics.Sweep{From: point, To: point, Layers: hit.Layers}).StartSolid
		entered = entered || inside
		if inside {
			continue
		}
		// At a shallow angle the ray is some way from the wall where it stopped, and may not have reached it yet.
		if back := s.World.Level.Cast(point, hit.Point, 0, hit.Layers); back.Fraction < 1 || entered {
			return back.End, true
		}
	}
	return physics.Vec3{}, false
}

func (s *Space) exitEntity(hit *Hit, dir physics.Vec3, depthUnits float64) (physics.Vec3, bool) {
	var c Collider
	var back Hit
	cast := Cast{Ray: physics.Ray{From: hit.Point.AddScaled(dir, depthUnits), Dir: dir.Scale(-1), Length: depthUnits}}
	if !s.meet(&c, s.Picture, hit.Entity, hit.Layers, nil) || !s.castParts(&c, &cast, cast.Ray, hit.Layers, &back) || back.Distance <= 0 {
		return physics.Vec3{}, false
	}
	return cast.Ray.At(back.Distance - physics.Gap), true
}
