package game

import (
	"cmp"

	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/physics"
)

// Boom holds a third-person camera away from an eye, and turns with the aim.
type Boom struct {
	// The camera is this many units behind the eye, to its right and above it.
	Back, Right, Up float64
	// Radius is the room that the camera keeps from walls: 8 if zero.
	Radius float64
}

// Reach returns how far from the eye the camera can be, for Game.CameraReach.
func (b Boom) Reach() float64 { return physics.Vec3{X: b.Back, Y: b.Right, Z: b.Up}.Len() }

// BoomCamera returns where a boom's camera is. The level and its movers shorten the boom at once, with no easing, so that
// the server can work out the very same point from a command's eye and aim.
func (w *World) BoomCamera(eye physics.Vec3, aim physics.Angles, boom Boom) physics.Vec3 {
	const usualRadius = 8
	forward, right, up := aim.Axes()
	q := w.query()
	cast := space.Cast{
		Ray:    space.RayBetween(eye, eye.AddScaled(forward, -boom.Back).AddScaled(right, boom.Right).AddScaled(up, boom.Up)),
		Radius: cmp.Or(boom.Radius, usualRadius), Layers: physics.LayerSolid,
	}
	hit, _ := q.Cast(&cast)
	// A sphere that starts in a wall passes through it, and an eye can be that near a low ceiling.
	cast.Ray.Length = hit.Distance
	cast.Radius = 0
	hit, _ = q.Cast(&cast)
	return hit.Point
}

// Crosshair returns the point in the middle of a boom's picture: the first thing within some range that a shot would
// meet along the camera's line. What is between the camera and the player is passed through.
//
// To shoot in third person, call it inside [Command.Rewind], and there cast from the muzzle towards the point. Use the
// command's eye as the muzzle, or a point that cannot be beyond a wall from it.
func (w *World) Crosshair(eye physics.Vec3, aim physics.Angles, boom Boom, rangeUnits float64) physics.Vec3 {
	camera := w.BoomCamera(eye, aim, boom)
	forward := aim.Forward()
	abreast := camera.AddScaled(forward, max(eye.Sub(camera).Dot(forward), 0))
	q := w.query()
	hit, _ := q.Cast(&space.Cast{Ray: physics.Ray{From: abreast, Dir: forward, Length: rangeUnits}})
	return hit.Point
}
