package predict

import (
	"time"

	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/physics"
)

// maxUnheard is how long after something has happened a player may still not know of it.
const maxUnheard = 250 * time.Millisecond

// vantage is a command's camera and its eye, once they are found to be apart.
type vantage struct {
	camera, eye physics.Vec3
	apart       bool
}

// Camera returns where the running command's picture was drawn from, as far as that is believed.
func (r *Runner) Camera() physics.Vec3 {
	run := &r.Run
	eye := r.Eye()
	if !r.world.Def.Cameras || run.Instant || run.Self == nil || run.Self.Entity != run.Pilot.First() {
		return eye
	}
	eye = command.CameraAt(eye).Near(eye)
	camera, told := r.Side.Believe(eye)
	if !told {
		return eye
	}
	run.vantage = vantage{camera, eye, camera != eye}
	return camera
}

// fromCamera reports whether a query starts from a camera that is not where its eye is.
func (r *Runner) fromCamera(point physics.Vec3) bool {
	return r.Run.Active && r.Run.vantage.apart && point == r.Run.vantage.camera
}

// eyeReaches reports whether the eye could have made a cast to the point of an entity that the camera's has met. The
// entity itself is not in the way, as another part of it would then have been hit.
func (r *Runner) eyeReaches(cast space.Cast, target world.Entity, point physics.Vec3) bool {
	eye := r.Run.vantage.eye
	if point.Dist(eye) > cast.Ray.Length {
		return false
	}
	cast.Ray = physics.Ray{From: eye, Dir: point.Sub(eye).Normalize(), Length: point.Dist(eye)}
	hit, met := r.space.Cast(&cast)
	return !met || hit.Entity == target || hit.Distance >= cast.Ray.Length-physics.Gap
}

// Muzzle returns where a missile may start: not at a camera that is beyond a wall from its eye.
func (r *Runner) Muzzle(base physics.Vec3) physics.Vec3 {
	if r.fromCamera(base) && !r.space.Clear(r.Run.vantage.eye, base, world.Entity{}) {
		return r.Run.vantage.eye
	}
	return base
}

// Unheard reports whether the running command was made before its player could have heard of a tick.
func (r *Runner) Unheard(tick int64) bool {
	run := &r.Run
	return !run.Instant && !run.Neutral && run.HeardTick < tick && r.world.Tick-tick <= r.world.Ticks(maxUnheard)
}

// ToldCamera returns the camera that the running command has been believed about, if it has.
func (r *Run) ToldCamera() (physics.Vec3, bool) { return r.vantage.camera, r.vantage != vantage{} }
