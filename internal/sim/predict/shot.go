package predict

import (
	"math"

	"github.com/hindsight/hindsight/components"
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
	// Flown is set for a missile. Its Ray is the line from the muzzle to where it hit, or came nearest to Target.
	Flown bool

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

// Fired is a shot, with the query that it was made with.
type Fired struct {
	*Shot
	Query space.Query
}

// Cast is Query.Cast, and is evidence of the shot in progress if there is one.
func (r *Runner) Cast(q *space.Query, cast *space.Cast) (space.Hit, bool) {
	hit, met := q.Cast(cast)
	if r.isDisplacedCamera(cast.Ray.From) && !hit.Entity.IsZero() && !r.eyeReaches(q, *cast, &hit) {
		hit = space.Hit{Point: hit.Point, Normal: hit.Normal, Distance: hit.Distance}
	}
	r.noteShot(q, cast.Ray, &hit)
	return hit, met
}

// Overlap is Query.Overlap. A touch is evidence too.
func (r *Runner) Overlap(q *space.Query, overlap space.Overlap, visit func(world.Entity, float64) bool) {
	if r.isDisplacedCamera(overlap.Center) { // an overlap has no aim that a camera could keep true
		overlap.Center = r.run.camera.eye
	}
	q.Overlap(overlap, func(e world.Entity, distance float64) bool {
		if r.run.shot.open {
			pose, _ := q.Pose(e)
			r.noteShot(q, space.RayBetween(overlap.Center, pose.Origin), &space.Hit{Entity: e, Distance: distance})
		}
		return visit(e, distance)
	})
}

func (r *Runner) noteShot(q *space.Query, ray physics.Ray, hit *space.Hit) {
	shot := &r.run.shot
	if !shot.open {
		return
	}
	id := r.world.ID(hit.Entity)
	isTarget := r.space.IsTarget(hit.Entity)
	if !shot.cast {
		shot.cast = true
		shot.Ray = ray
		shot.Ray.Length = hit.Distance
		if !isTarget {
			shot.Blocker = id
		}
	}
	if shot.Hit == 0 && isTarget {
		lostLayers := q.Layers(hit.Entity) &^ r.space.Layers(hit.Entity)
		shot.Hit = id
		shot.Zone = hit.Zone
		shot.Late = lostLayers&physics.LayerTarget != 0
	}
}

// reportShot runs while the world is still shifted.
func (r *Runner) reportShot(q space.Query) {
	run := &r.run
	if !run.shot.cast || run.Replay {
		return
	}
	if r.WantsMisses(run.Set) {
		r.describeShot(&q, &run.shot)
	}
	r.Shots.Raise(Fired{&run.shot, q})
	r.side.Report(run, &run.shot)
}

func (r *Runner) describeShot(q *space.Query, shot *Shot) {
	w := r.world
	run := &r.run
	shot.Tick = run.Tick
	shot.Claimed = netsync.AtTick(shot.Command)
	shot.Rewound = shot.Claimed
	seen := q.Present
	if !run.Bot {
		drawn := &r.eyeView
		r.LookAsDrawn(drawn)
		shot.Claimed = drawn.View
		shot.Rewound = r.view.View
		seen = func(e world.Entity) (components.Pose, bool) { return drawn.PoseOf(w.ID(e), 0) }
	}

	shot.Target = shot.Hit
	if shot.Hit == 0 {
		shot.Target = r.nearestTarget(shot.Ray, q.Asker, seen)
	}
	if e, alive := w.Entity(shot.Target); alive {
		shot.Seen, shot.SeenOK = seen(e)
		shot.Tested, shot.TestedOK = q.Pose(e)
		shot.Present, _ = r.shifter.Present(q, e)
	}
	shot.Clamped = !run.Bot && r.view.Clamped
}

func (r *Runner) nearestTarget(ray physics.Ray, shooter world.Entity, seen func(world.Entity) (components.Pose, bool)) (target components.ID) {
	nearest := math.Inf(1)
	for _, slot := range r.world.Slots {
		e, alive := r.world.Entity(slot.ID)
		if !alive || e == shooter || !r.space.IsTarget(e) {
			continue
		}
		pose, shown := seen(e)
		if !shown {
			continue
		}
		along := min(max(pose.Origin.Sub(ray.From).Dot(ray.Dir), 0), ray.Length)
		if distance := pose.Shape.Distance(pose.Origin, pose.Angles, ray.At(along)); distance < nearest {
			nearest = distance
			target = slot.ID
		}
	}
	return target
}
