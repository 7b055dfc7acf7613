// Package rewind rebuilds a picture of the past from a stamp. A client draws from a View and a server rewinds to
// one, through the same code and from the same samples, which is why the two agree to the bit.
package rewind

import (
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/history"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// View is one picture of the world. It is a space.Moment.
type View struct {
	Space *space.Space
	command.Stamp
	Viewer Viewer // may be nil
	Source
}

// Viewer is the player whose picture a view is. What it predicts is drawn from its own commands.
type Viewer interface {
	// TrailOf returns nil for an entity that the viewer does not predict.
	TrailOf(components.ID) *Trail
	// Predicted appends the entities that have a trail.
	Predicted([]world.Entity) []world.Entity
	// Rides reports whether something that the viewer controls stood or hung on an entity at a time.
	Rides(id components.ID, at netsync.Time) bool
	// PlayerID names the viewer's own entity.
	PlayerID() components.ID
}

// PoseOf implements space.Moment.
func (v *View) PoseOf(id components.ID, depth int) (components.Pose, bool) {
	drawn := v.draw(id, depth)
	return drawn.Pose, drawn.Visible
}

// Draw returns an entity as the view shows it.
func (v *View) Draw(id components.ID) components.Drawn { return v.draw(id, 0) }

func (v *View) trailOf(id components.ID) *Trail {
	if v.Viewer == nil {
		return nil
	}
	return v.Viewer.TrailOf(id)
}

func (v *View) draw(id components.ID, depth int) components.Drawn {
	trail := v.trailOf(id)
	if trail != nil && trail.Foreseen {
		return v.drawForeseen(trail, depth)
	}
	return v.drawShare(id, trail, v.predictedShare(trail), depth)
}

// drawShare draws an entity a share of the way from the server's states to its trail.
func (v *View) drawShare(id components.ID, trail *Trail, share float64, depth int) components.Drawn {
	if share == 0 {
		return v.drawSampled(id, depth)
	}
	drawn := components.Drawn{Pose: v.trailPose(trail, depth), Visible: true}
	if share < 1 {
		sampled := v.drawSampled(id, depth)
		if sampled.Visible && sampled.Teleports == drawn.Teleports {
			drawn.Origin, drawn.Angles = sampled.Origin.Lerp(drawn.Origin, share), space.BlendAngles(sampled.Angles, drawn.Angles, share)
		}
	}
	return drawn
}

// drawSampled draws an entity from the server's states.
func (v *View) drawSampled(id components.ID, depth int) (drawn components.Drawn) {
	w := v.Space.World
	b, shown := v.blend(id)
	if !shown {
		return drawn
	}
	var from, to history.Pose
	past := v.historyOf(id)
	known := v.read(past, id, &b.Older, &from)
	to = from
	if b.fraction > 0 {
		known = v.read(past, id, &b.Newer, &to) && known
	}
	if !known {
		e, _ := w.Entity(id)
		drawn.Pose, drawn.Visible = v.Space.Present(e)
		return drawn
	}
	if breaks(&from, &to) && !w.Off.Has(netsync.Breaks) {
		to = from
		b.fraction = 0
	}
	drawn.Life = from.Life
	drawn.Teleports = from.Teleports
	drawn.Angles, drawn.Shape = space.BlendAngles(from.Angles, to.Angles, b.fraction), from.Shape.Lerp(to.Shape, b.fraction)
	var path components.Trajectory
	if at, record := v.pathOf(id, &b, &path); record != nil {
		drawn.Visible = v.placeOnPath(&drawn.Pose, record, &path, at)
		return drawn
	}
	drawn.Velocity = from.Velocity.Lerp(to.Velocity, b.fraction)
	mounts := [2]space.Mount{v.mountOf(&from, &b.Older), v.mountOf(&to, &b.Newer)}
	// What was sent hangs only on what was sent.
	strict := v.strict
	v.strict = strict || b.Older.Seq != 0
	drawn.Visible = v.placeBetween(&drawn.Pose, mounts[0], mounts[1], [2]physics.Angles{from.Angles, to.Angles}, b.fraction, depth)

	v.strict = strict
	limit := w.Span(world.MaxExtrapolation)
	if w.Off.Has(netsync.Extrapolation) {
		limit = 0
	}
	drawn.Frozen = (b.held || b.overrun > limit) && !from.Velocity.IsZero()
	seconds := min(b.overrun, limit).Seconds(w.TickRate)
	drawn.Origin = drawn.Origin.AddScaled(from.Velocity, seconds)
	var prop components.Prop
	if seconds > 0 && from.Parent == 0 && w.Decode(&b.Older.Version.Record, world.PropIndex, unsafe.Pointer(&prop)) {
		drawn.Angles = space.Spun(drawn.Angles, prop.Spin.Scale(seconds))
	}
	return drawn
}

func breaks(from, to *history.Pose) bool {
	return from.Life != to.Life || from.Teleports != to.Teleports
}

// mountOf returns a published pose's parent, if it has one, and its origin as the offset.
func (v *View) mountOf(pose *history.Pose, sample *snapshot.Sample) space.Mount {
	var attached components.Attached
	if pose.Parent != 0 {
		v.Space.World.Decode(&sample.Version.Record, world.AttachedIndex, unsafe.Pointer(&attached))
	}
	mount := space.PublishedMount(components.ID(pose.Parent), pose.Origin, &attached)
	var joint components.OnJoint
	if pose.Parent != 0 && attached.Parent == mount.Parent && v.Space.World.Decode(&sample.Version.Record, world.OnJointIndex, unsafe.Pointer(&joint)) {
		return mount.On(&joint)
	}
	return mount
}

// placeBetween blends on the parent while that stays the same, and in the world across a change of it.
func (v *View) placeBetween(pose *components.Pose, from, to space.Mount, angles [2]physics.Angles, fraction float64, depth int) bool {
	if fraction == 0 || from.Parent == to.Parent && from.Kind == to.Kind {
		from.Offset = from.Offset.Lerp(to.Offset, fraction)
		return v.place(pose, from, depth)
	}
	// One end is enough: the parent that it leaves may have gone, and the one that it joins may be new.
	end := *pose
	relative := from.Kind == space.Turned || to.Kind == space.Turned
	if relative {
		pose.Angles, end.Angles = angles[0], angles[1]
	}
	switch starts, ends := v.place(pose, from, depth), v.place(&end, to, depth); {
	case starts && ends:
		pose.Origin = pose.Origin.Lerp(end.Origin, fraction)
		if relative {
			pose.Angles = space.BlendAngles(pose.Angles, end.Angles, fraction)
		}
	case ends:
		pose.Origin = end.Origin
		pose.Angles = end.Angles
	default:
		return starts
	}
	return true
}

func (v *View) place(pose *components.Pose, mount space.Mount, depth int) bool {
	pose.Origin = mount.Offset
	return space.Place(v.Space.World, v, pose, space.Placing{Mount: mount}, depth)
}

// pathOf finds an entity's path, the time to draw it at, and its state then, or nil.
// A shiftable one is at view time, unless the viewer rides
// it. Any other is at the time of the viewer's eye, where the viewer's own movement meets it.
func (v *View) pathOf(id components.ID, b *blend, path *components.Trajectory) (at netsync.Time, record *schema.Record) {
	if !b.Older.Version.Has(world.TrajectoryIndex) {
		return 0, nil
	}
	w := v.Space.World
	bracket := b.Bracket
	at = v.View
	if !b.Older.Version.Has(world.ShiftableIndex) || v.Viewer != nil && v.Viewer.Rides(id, v.Eye) {
		if ahead := v.bracket(id, v.Eye.Tick()); ahead.Older.Shows(uint32(id)) {
			bracket = ahead
		}
		at = v.Eye
	}
	decode := func(sample *snapshot.Sample) bool {
		return sample.Shows(uint32(id)) && w.Decode(&sample.Version.Record, world.TrajectoryIndex, unsafe.Pointer(path))
	}
	sample := &bracket.Newer
	if hasBegun := decode(sample) && netsync.AtTick(path.StartTick) <= at; !hasBegun {
		sample = &bracket.Older
	}
	if !decode(sample) || !space.OnPath(path) {
		return at, nil
	}
	return at, &sample.Version.Record
}

// placeOnPath puts a pose on a path, and on the course that a state has.
func (v *View) placeOnPath(pose *components.Pose, record *schema.Record, path *components.Trajectory, at netsync.Time) bool {
	w := v.Space.World
	var mover components.Mover
	var route *components.Route
	w.Decode(record, world.MoverIndex, unsafe.Pointer(&mover))
	if record.Has(world.RouteIndex) {
		route = &components.Route{}
		w.Decode(record, world.RouteIndex, unsafe.Pointer(route))
	}
	return space.Place(w, v, pose, space.Placing{Path: path, At: at, Course: space.CourseOf(w, route, &mover)}, 0)
}

// predicted returns the trail of an entity whose components are shown as they are now, or nil.
func (v *View) predicted(id components.ID) *Trail {
	if trail := v.trailOf(id); trail != nil && v.Space.World.Alive(trail.Entity) && (trail.Driven || v.shareSince(trail.ChangedCommand) > 0) {
		return trail
	}
	return nil
}

// Component writes a component as the view shows it, and reports whether it shows one.
func (v *View) Component(id components.ID, component int, into unsafe.Pointer, decoded *Decoded) bool {
	w := v.Space.World
	if trail := v.predicted(id); trail != nil {
		return v.Space.Now().Component(trail.Entity, component, into)
	}
	b, shown := v.blend(id)
	if !shown {
		return false
	}
	s := &w.Def.Schema
	older, newer := s.Part(&b.Older.Version.Record, component), s.Part(&b.Newer.Version.Record, component)
	if older == nil {
		return false
	}
	if component == world.AnimationIndex {
		v.blendAnimation(&b, (*components.Animation)(into), older, newer)
	} else if newer == nil || b.Older.Version == b.Newer.Version || schema.Equal(older, newer) || v.broken(&b) {
		decoded.apply(s, component, into, older)
	} else {
		s.Types[component].Blend(into, older, newer, b.fraction)
	}
	return true
}

// broken reports whether two samples must not be mixed: a new life, or one in which the viewer saw other fields.
func (v *View) broken(b *blend) bool {
	var from, to history.Pose
	v.decode(&b.Older, &from)
	v.decode(&b.Newer, &to)
	return b.Older.Class != b.Newer.Class || breaks(&from, &to)
}

// Expects reports whether the view has yet to reach a sample of an entity.
func (v *View) Expects(id components.ID) bool {
	b := v.bracket(id, v.View.Tick())
	return b.Newer.Shows(uint32(id))
}

// Decoded keeps the last bulky component that a view gave: most entities have the same, such as their zones.
type Decoded struct {
	component int
	words     []int32
	value     []byte
}

func (d *Decoded) apply(s *schema.Schema, component int, into unsafe.Pointer, words []int32) {
	t := s.Types[component]
	if s.Bulky()>>component&1 == 0 {
		t.Apply(into, words)
		return
	}
	value := unsafe.Slice((*byte)(into), t.Bytes)
	if d.component == component && schema.Equal(words, d.words) {
		copy(value, d.value)
		return
	}
	clear(value)
	t.Apply(into, words)
	d.component = component
	d.words = append(d.words[:0], words...)
	d.value = append(d.value[:0], value...)
}
