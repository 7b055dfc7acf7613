package space

import (
	"github.com/hindsight/hindsight/physics"
)

const maxExitUnits = 1024

// Exit returns where a ray that has met something comes out of it, if that is within a depth.
func (q *Query) Exit(hit *Hit, dir physics.Vec3, depthUnits float64) (physics.Vec3, bool) {
	depthUnits = min(depthUnits, maxExitUnits)
	if level := q.Space.World.Level.Collision; hit.Entity.IsZero() && level != nil {
		return physics.Exit(level, physics.Ray{From: hit.Point, Dir: dir, Length: depthUnits}, hit.Layers)
	}
	return q.exitEntity(hit, dir, depthUnits)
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
