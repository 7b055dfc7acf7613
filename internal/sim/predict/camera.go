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

// believedCamera is a command's camera, once the side has believed it, and the eye that it stands in for.
type believedCamera struct {
	believed    bool
	origin, eye physics.Vec3
}

// Camera returns where the running command's picture was drawn from, as far as that is believed.
func (r *Runner) Camera() physics.Vec3 {
	run := &r.run
	eye := r.Eye()
	looksFromSelf := run.Self != nil && run.Self.Entity == run.Set.First()
	if !r.world.Def.Cameras || run.Bot || !looksFromSelf {
		return eye
	}
	eye = command.CameraAt(eye).Near(eye)
	camera, believed := r.side.Camera(run, eye)
	if !believed {
		return eye
	}
	run.camera = believedCamera{true, camera, eye}
	return camera
}

// BelievedCamera returns the command's camera, if the game has asked for it and the side has believed it.
func (r *Run) BelievedCamera() (physics.Vec3, bool) { return r.camera.origin, r.camera.believed }

// isDisplacedCamera reports whether a query starts from a camera that is not where its eye is.
func (r *Runner) isDisplacedCamera(point physics.Vec3) bool {
	camera := &r.run.camera
	return r.running && camera.believed && point == camera.origin && point != camera.eye
}

// eyeReaches reports whether the eye could have made a hit as good as one that the camera's cast has made: on the same
// point, or for an entity with no parts, on its middle.
func (r *Runner) eyeReaches(q *space.Query, cast space.Cast, hit *space.Hit) bool {
	if r.eyeReachesPoint(q, cast, hit.Entity, hit.Point) {
		return true
	}
	pose, _ := q.Pose(hit.Entity)
	hasParts := r.space.PartsReach(hit.Entity) > 0
	return !hasParts && r.eyeReachesPoint(q, cast, hit.Entity, pose.Shape.Bounds(pose.Origin, pose.Angles).Center())
}

// eyeReachesPoint is for a point of an entity. That itself is not in the way, as another part of it would then be hit.
func (r *Runner) eyeReachesPoint(q *space.Query, cast space.Cast, e world.Entity, point physics.Vec3) bool {
	fromEye := space.RayBetween(r.run.camera.eye, point)
	if fromEye.Length > cast.Ray.Length {
		return false
	}
	cast.Ray = fromEye
	first, met := q.Cast(&cast)
	// An eye is inside a body that has been rewound to where the player has since driven. That is no cover.
	if inside := first.Entity; met && first.Distance == 0 && inside != e && r.space.IsTarget(inside) {
		filter := cast.Filter
		cast.Filter = func(other world.Entity) bool { return other != inside && (filter == nil || filter(other)) }
		first, met = q.Cast(&cast)
	}
	return !met || first.Entity == e || first.Distance >= fromEye.Length-physics.Gap
}

// Muzzle returns where a missile may start: not at a camera that is beyond a wall from its eye.
func (r *Runner) Muzzle(q *space.Query, base physics.Vec3) physics.Vec3 {
	if r.isDisplacedCamera(base) && !q.Clear(r.run.camera.eye, base, world.Entity{}) {
		return r.run.camera.eye
	}
	return base
}

// Unheard reports whether the running command was made before its player could have heard of a tick, and has
// reached the server soon after that.
func (r *Runner) Unheard(tick int64) bool {
	run := &r.run
	recent := max(run.Command.Number, run.Tick)-tick <= r.world.Ticks(maxUnheard)
	return !run.Bot && !run.Neutral && run.HeardTick < tick && recent
}
