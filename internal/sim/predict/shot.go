package predict

import (
	"math"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// Shot is the evidence of one Rewind that cast a ray or found an overlap, as one side saw it.
type Shot struct {
	Player  components.ID
	Command int64
	Index   uint8 // among the rewinds of its command
	// Ray is the first cast, cut off where it ended. Hit is the first entity that any cast hit.
	Ray  physics.Ray
	Hit  components.ID
	Zone components.ZoneName
	// Blocker is the mover, if that is no target, that stopped the first cast.
	Blocker components.ID

	// Late is set if Hit can no longer be hit in the present.
	Late bool
	// The rest is filled in only for someone who asks.

	Tick             int64 // when it ran
	Claimed, Rewound netsync.Time
	Clamped          bool
	Target           components.ID   // Hit, or else the entity that the ray came nearest to
	Seen             components.Pose // the target as the shooter drew it, by the shooter's own stamp
	Tested, Present  components.Pose
	SeenOK, TestedOK bool

	open, cast bool
}

// Cast is Space.Cast, and is evidence of the shot in progress if there is one.
func (r *Runner) Cast(cast *space.Cast) (space.Hit, bool) {
	hit, met := r.space.Cast(cast)
	if r.fromCamera(cast.Ray.From) && !hit.Entity.IsZero() && !r.eyeReaches(*cast, hit.Entity, hit.Point) {
		hit = space.Hit{Point: hit.Point, Normal: hit.Normal, Distance: hit.Distance}
	}
	r.noteShot(cast.Ray, &hit)
	return hit, met
}

// Overlap is Space.Overlap. A touch is evidence too.
func (r *Runner) Overlap(center physics.Vec3, radius float64, layers physics.Layers, visit func(world.Entity, float64) bool) {
	if r.fromCamera(center) { // it has no aim that a camera could keep true
		center = r.Run.vantage.eye
	}
	r.space.Overlap(center, radius, layers, true, func(e world.Entity, distance float64) bool {
		if r.Run.shot.open {
			pose, _ := r.space.Pose(e)
			r.noteShot(physics.Ray{From: center, Dir: pose.Origin.Sub(center).Normalize()}, &space.Hit{Entity: e, Distance: distance})
		}
		return visit(e, distance)
	})
}

func (r *Runner) noteShot(ray physics.Ray, hit *space.Hit) {
	shot := &r.Run.shot
	if !shot.open {
		return
	}
	id := r.world.ID(hit.Entity)
	target := r.space.IsTarget(hit.Entity)
	if !shot.cast {
		shot.cast = true
		shot.Ray = ray
		shot.Ray.Length = hit.Distance
		if !target {
			shot.Blocker = id
		}
	}
	if shot.Hit == 0 && target {
		shot.Hit = id
		shot.Zone = hit.Zone
		shot.Late = r.space.Picture.Layers(hit.Entity)&^r.space.Now().Layers(hit.Entity)&physics.LayerTarget != 0
	}
}

// reportShot runs while the world is still shifted.
func (r *Runner) reportShot() {
	run := &r.Run
	shot := &r.Run.shot
	if !shot.cast || run.Replay {
		return
	}
	if r.Shots.Heard() || run.Pilot.DebugShots {
		r.describeShot(shot)
	}
	r.Shots.Raise(shot)
	r.Side.Report(shot)
}

func (r *Runner) describeShot(shot *Shot) {
	w := r.world
	run := &r.Run
	claimed := &r.eyeView
	shot.Tick, shot.Claimed, shot.Rewound = run.Tick, netsync.AtTick(w.Tick), netsync.AtTick(w.Tick)
	seen := r.space.Present
	if !run.Instant {
		*claimed = rewind.View{Space: r.space, Stamp: run.Command.Stamp, Viewer: run.Pilot}
		r.Side.Witness(claimed)
		shot.Claimed = claimed.View
		shot.Rewound = r.view.View
		seen = func(e world.Entity) (components.Pose, bool) { return claimed.PoseOf(w.ID(e), 0) }
	}
	shot.Target = shot.Hit
	if shot.Hit == 0 {
		shot.Target = r.nearestTarget(shot.Ray, seen)
	}
	if e, alive := w.Entity(shot.Target); alive {
		shot.Seen, shot.SeenOK = seen(e)
		shot.Tested, shot.TestedOK = r.space.Pose(e)
		shot.Present, _ = r.shifter.Present(e)
	}
	shot.Clamped = !run.Instant && r.view.Clamped
}

func (r *Runner) nearestTarget(ray physics.Ray, seen func(world.Entity) (components.Pose, bool)) (target components.ID) {
	nearest := math.Inf(1)
	for _, slot := range r.world.Slots {
		e, alive := r.world.Entity(slot.ID)
		if !alive || e == r.space.Self || !r.space.IsTarget(e) {
			continue
		}
		if pose, shown := seen(e); shown {
			along := min(max(pose.Origin.Sub(ray.From).Dot(ray.Dir), 0), ray.Length)
			if distance := pose.Shape.Distance(pose.Origin, pose.Angles, ray.At(along)); distance < nearest {
				nearest = distance
				target = slot.ID
			}
		}
	}
	return target
}
