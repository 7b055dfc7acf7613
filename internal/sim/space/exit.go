package space

import (
	"github.com/hindsight/hindsight/internal/sim/level"
	"github.com/hindsight/hindsight/physics"
)

const (
	// exitStepUnits is the narrowest gap between two walls that is sure to part them.
	exitStepUnits = 1
	maxExitUnits  = 1024
)

// Exit returns where a ray that has met something comes out of it, if that is within a depth.
func (q *Query) Exit(hit *Hit, dir physics.Vec3, depthUnits float64) (physics.Vec3, bool) {
	depthUnits = min(depthUnits, maxExitUnits)
	if hit.Entity.IsZero() {
		return exitLevel(q.Space.World.Level, hit, dir, depthUnits)
	}
	return q.exitEntity(hit, dir, depthUnits)
}

func exitLevel(solid *level.Level, hit *Hit, dir physics.Vec3, depthUnits float64) (physics.Vec3, bool) {
	entered := false
	for depth := float64(exitStepUnits); depth <= depthUnits; depth += exitStepUnits {
		point := hit.Point.AddScaled(dir, depth)
		if solid.Trace(physics.Sweep{From: point, To: point, Layers: hit.Layers}).StartSolid {
			entered = true
			continue
		}
		// At a shallow angle the ray is some way from the wall where it stopped, and may not have reached it yet.
		if back := solid.Cast(point, hit.Point, 0, hit.Layers); back.Fraction < 1 || entered {
			return back.End, true
		}
	}
	return physics.Vec3{}, false
}

// exitEntity casts back at the entity from as deep as the ray may go.
func (q *Query) exitEntity(hit *Hit, dir physics.Vec3, depthUnits float64) (physics.Vec3, bool) {
	var collider Collider
	if !q.meet(&collider, hit.Entity, hit.Layers, nil) {
		return physics.Vec3{}, false
	}
	cast := Cast{Ray: physics.Ray{From: hit.Point.AddScaled(dir, depthUnits), Dir: dir.Scale(-1), Length: depthUnits}}
	var back Hit
	if !q.castParts(&collider, &cast, cast.Ray, hit.Layers, &back) || back.Distance <= 0 {
		return physics.Vec3{}, false
	}
	return cast.Ray.At(back.Distance - physics.Gap), true
}
