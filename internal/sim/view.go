package sim

import (
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/netsync/command"
	"github.com/hindsight/hindsight/internal/netsync/schema"
	"github.com/hindsight/hindsight/internal/netsync/snapshot"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// View is one picture of the world. A client draws from a View and a server rewinds to one, through the same
// code and from the same samples, which is why the two agree to the bit.
type View struct {
	World *World
	command.Stamp
	Viewer *Pilot // may be nil
	// Sender, on a server, says which samples the viewer holds. Without it every tick is a sample.
	Sender *snapshot.Sender
	// Sent, when there is no Sender, still keeps what the viewer is not sent out of the picture.
	Sent *snapshot.Sender
	// A stamp that claims to have lost a change older than OldestTick is not believed.
	OldestTick int64
	Clamped    bool

	// A shot asks about its target several times in a row.
	last struct {
		id   components.ID
		tick int64
		snapshot.Bracket
	}
}

// blend is an entity's two samples around a time, and how to mix them.
type blend struct {
	snapshot.Bracket
	fraction float64      // towards Newer
	overrun  netsync.Time // past Older, when there is no Newer
	held     bool         // Newer is too far off to blend with
}

func (v *View) bracket(id components.ID, tick int64) snapshot.Bracket {
	w := v.World
	if w.Client != nil {
		return w.Client.Receiver.Around(uint32(id), tick, v.Held)
	}
	if v.Sender != nil {
		if v.last.id != id || v.last.tick != tick {
			v.last.id, v.last.tick, v.last.Bracket = id, tick, v.Sender.Around(uint32(id), tick, v.Held)
		}
		if v.last.SkippedTick == 0 || v.last.SkippedTick >= v.OldestTick {
			return v.last.Bracket
		}
		v.Clamped = true
	} else if v.Sent != nil && !v.Sent.Shows(uint32(id)) {
		return snapshot.Bracket{}
	}
	return w.Server.Store.Around(uint32(id), tick)
}

func (v *View) blend(id components.ID) (b blend, shown bool) {
	b.Bracket = v.bracket(id, v.View.Tick())
	switch {
	case !b.Older.Shows(uint32(id)):
		return b, false
	case b.Newer.Tick == 0:
		b.overrun, b.Newer = v.View-netsync.AtTick(b.Older.Tick), b.Older
	case !b.Newer.Shows(uint32(id)):
		b.Newer = b.Older
	default:
		from := max(b.Older.Tick, b.Newer.RestTick())
		if b.held = b.Newer.Tick-from > v.World.Ticks(MaxBlendGap); !b.held && v.View > netsync.AtTick(from) {
			b.fraction = float64(v.View-netsync.AtTick(from)) / float64(netsync.AtTick(b.Newer.Tick-from))
		}
	}
	return b, true
}

// decode writes one component of a sample into p, and reports whether the sample has it.
func (w *World) decode(sample *snapshot.Sample, component int, p unsafe.Pointer) bool {
	words := w.Def.Schema.Part(&sample.Version.Record, component)
	if words != nil {
		w.Def.Schema.Types[component].Apply(p, words)
	}
	return words != nil
}

// published returns the pose in a sample. A server reads History, and the sample itself once the ring has lost it.
func (w *World) published(history *Past, sample *snapshot.Sample) (pose components.Published, shape physics.Shape) {
	if history != nil && sample.Class != schema.Owner {
		if pose, shape := history.At(sample.Tick); pose != nil {
			return *pose, *shape
		}
	}
	var hitbox components.Hitbox
	w.decode(sample, HitboxIndex, unsafe.Pointer(&hitbox))
	if sample.Class != schema.Owner {
		w.decode(sample, PublishedIndex, unsafe.Pointer(&pose))
		return pose, hitbox.Shape
	}
	var t components.Transform // the viewer controlled the entity then
	w.decode(sample, TransformIndex, unsafe.Pointer(&t))
	return PublishedOf(&t), hitbox.Shape
}

// PublishedOf returns a transform as a pose with no parent, not yet quantised.
func PublishedOf(t *components.Transform) components.Published {
	return components.Published{Velocity: t.Velocity, Origin: t.Origin, Angles: t.Angles, Life: t.Life, Teleports: t.Teleports}
}

// Draw returns an entity as the view shows it.
func (v *View) Draw(id components.ID) components.Drawn { return v.draw(id, 0) }

func (v *View) draw(id components.ID, depth int) (drawn components.Drawn) {
	w := v.World
	if depth > MaxParents {
		return drawn
	}
	if v.Viewer != nil {
		if seat := v.Viewer.SeatOf(id); seat != nil {
			drawn.Pose, _ = v.ownPose(seat, depth)
			drawn.Visible = true
			return drawn
		}
	}
	var history *Past
	e, alive := w.Entity(id)
	if alive {
		history = w.Past(e)
	}
	b, shown := v.blend(id)
	if !shown {
		return drawn
	}
	from, shape := w.published(history, &b.Older)
	to, toShape := from, shape
	if b.fraction > 0 {
		to, toShape = w.published(history, &b.Newer)
	}
	if (to.Life != from.Life || to.Teleports != from.Teleports) && !w.Off.Has(netsync.Breaks) {
		to, toShape, b.fraction = from, shape, 0
	}
	drawn.Visible = true
	drawn.Life, drawn.Teleports = from.Life, from.Teleports
	drawn.Angles, drawn.Shape = from.Angles.Lerp(to.Angles, b.fraction), shape.Lerp(toShape, b.fraction)
	if b.Older.Version.Has(TrajectoryIndex) && v.followTrajectory(id, &b, &drawn.Pose) {
		return drawn
	}
	limit := w.Span(MaxExtrapolation)
	if w.Off.Has(netsync.Extrapolation) {
		limit = 0
	}
	drawn.Frozen = (b.held || b.overrun > limit) && !from.Velocity.IsZero()
	drawn.Velocity = from.Velocity.Lerp(to.Velocity, b.fraction)
	if from.Parent == to.Parent {
		drawn.Origin = v.place(from.Origin.Lerp(to.Origin, b.fraction), from.Parent, depth, &drawn.Visible)
	} else {
		drawn.Origin = v.place(from.Origin, from.Parent, depth, &drawn.Visible).Lerp(v.place(to.Origin, to.Parent, depth, &drawn.Visible), b.fraction)
	}
	drawn.Origin = drawn.Origin.AddScaled(from.Velocity, min(b.overrun, limit).Seconds(w.TickRate))
	return drawn
}

// place turns an origin that is relative to a parent into the world's frame.
func (v *View) place(origin physics.Vec3, parent components.ID, depth int, visible *bool) physics.Vec3 {
	if parent == 0 {
		return origin
	}
	frame := v.draw(parent, depth+1)
	*visible = *visible && frame.Visible
	return frame.Origin.Add(origin.RotateZ(frame.Angles.Yaw))
}

// followTrajectory places an entity on its path. A shiftable one is at view time, unless the viewer rides it.
// Any other is at the time of the viewer's eye, where the viewer's own movement meets it.
func (v *View) followTrajectory(id components.ID, b *blend, pose *components.Pose) bool {
	w, at, bracket := v.World, v.View, b.Bracket
	if !b.Older.Version.Has(ShiftableIndex) || v.rides(id) {
		if ahead := v.bracket(id, v.Eye.Tick()); ahead.Older.Shows(uint32(id)) {
			bracket = ahead
		}
		at = v.Eye
	}
	var trajectory components.Trajectory
	if !bracket.Newer.Shows(uint32(id)) || !w.decode(&bracket.Newer, TrajectoryIndex, unsafe.Pointer(&trajectory)) ||
		netsync.AtTick(trajectory.StartTick) > at {
		if !w.decode(&bracket.Older, TrajectoryIndex, unsafe.Pointer(&trajectory)) {
			return false
		}
	}
	pose.Origin, pose.Velocity = w.Along(&trajectory, at)
	return trajectory.Kind != physics.PathInterpolated
}

func (v *View) rides(id components.ID) bool {
	if v.Viewer != nil {
		for _, seat := range v.Viewer.Seats {
			if point := v.World.trailAt(seat, v.Eye); point.ground == id || point.attached.Parent == id {
				return true
			}
		}
	}
	return false
}

// Along returns the place and velocity of a trajectory at a time.
func (w *World) Along(t *components.Trajectory, at netsync.Time) (origin, velocity physics.Vec3) {
	seconds, path := (at-netsync.AtTick(t.StartTick)).Seconds(w.TickRate)+t.LeadSeconds, t.Path()
	return path.At(seconds), path.VelocityAt(seconds)
}

// ownPose returns one of the viewer's own entities, and its eye.
func (v *View) ownPose(seat *Seat, depth int) (pose components.Pose, eye physics.Vec3) {
	point := v.World.trailAt(seat, v.Eye)
	pose = poseOf(&point.transform, nil)
	if v.World.Alive(seat.Entity) {
		pose = poseOf(&point.transform, v.World.Hitbox.Get(seat.Entity))
	}
	if parent := point.attached.Parent; parent != 0 {
		visible := true
		if origin := v.place(point.attached.Offset, parent, depth, &visible); visible {
			pose.Origin = origin
		}
	}
	return pose, pose.Origin.Add(point.eye)
}

// EyeOf returns where one of the viewer's own entities looks from.
func (v *View) EyeOf(seat *Seat) physics.Vec3 {
	_, eye := v.ownPose(seat, 0)
	return eye
}

func poseOf(t *components.Transform, hitbox *components.Hitbox) components.Pose {
	pose := components.Pose{Origin: t.Origin, Velocity: t.Velocity, Angles: t.Angles, Life: t.Life, Teleports: t.Teleports}
	if hitbox != nil {
		pose.Shape = hitbox.Shape
	}
	return pose
}

// Component writes a component as the view shows it into p, and reports whether it shows one.
func (v *View) Component(id components.ID, component int, p unsafe.Pointer) bool {
	b, shown := v.blend(id)
	if !shown {
		return false
	}
	s := &v.World.Def.Schema
	older, newer := s.Part(&b.Older.Version.Record, component), s.Part(&b.Newer.Version.Record, component)
	if older == nil {
		return false
	}
	if newer == nil || b.Older.Version == b.Newer.Version || schema.Equal(older, newer) || v.broken(&b) {
		v.World.applyKnown(component, p, older)
	} else {
		s.Types[component].Blend(p, older, newer, b.fraction)
	}
	return true
}

// applyKnown is Type.Apply. Most entities have the same zones, so the last are kept decoded.
func (w *World) applyKnown(component int, p unsafe.Pointer, words []int32) {
	t := w.Def.Schema.Types[component]
	if component != ZonesIndex {
		t.Apply(p, words)
		return
	}
	if !schema.Equal(words, w.zoneWords) {
		w.zoneWords = append(w.zoneWords[:0], words...)
		t.Apply(unsafe.Pointer(&w.zones), words)
	}
	*(*components.Zones)(p) = w.zones
}

// broken reports whether two samples must not be mixed: a new life, or one in which the viewer saw other fields.
func (v *View) broken(b *blend) bool {
	from, _ := v.World.published(nil, &b.Older)
	to, _ := v.World.published(nil, &b.Newer)
	return b.Older.Class != b.Newer.Class || from.Life != to.Life || from.Teleports != to.Teleports
}

// Expects reports whether the view has yet to reach a sample of an entity.
func (v *View) Expects(id components.ID) bool {
	b := v.bracket(id, v.View.Tick())
	return b.Newer.Shows(uint32(id))
}
