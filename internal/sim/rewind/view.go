// Package rewind rebuilds a picture of the past from a stamp. A client draws from a View and a server rewinds to
// one, through the same code and from the same samples, which is why the two agree to the bit.
package rewind

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/history"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/netsync"
)

// View is one picture of the world. It is a space.Moment.
type View struct {
	Space *space.Space
	command.Stamp
	Viewer Viewer // may be nil
	Source
	// PresentTick is where a server tests an entity whose History lacks the view's tick.
	PresentTick int64
}

// Viewer is the player whose picture a view is. What it predicts is drawn from its own commands.
type Viewer interface {
	// TrailOf returns nil for an entity that the viewer does not predict.
	TrailOf(components.ID) *Trail
	// AppendPredicted appends the entities that have a trail.
	AppendPredicted([]world.Entity) []world.Entity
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
	switch trail := v.trailOf(id); {
	case trail == nil:
		return v.DrawSampled(id, depth)
	case trail.Drawer != nil:
		return trail.Drawer.Draw(v, trail, depth)
	default:
		return v.DrawTowards(trail, v.predictedShare(trail), depth)
	}
}

// DrawTowards draws an entity a share of the way from the server's states to its trail.
func (v *View) DrawTowards(trail *Trail, share float64, depth int) components.Drawn {
	if share == 0 {
		return v.DrawSampled(trail.ID, depth)
	}
	drawn := components.Drawn{Pose: v.trailPose(trail, depth), Visible: true}
	if share == 1 {
		return drawn
	}
	if sampled := v.DrawSampled(trail.ID, depth); sampled.Visible && sampled.Teleports == drawn.Teleports {
		drawn.Origin = sampled.Origin.Lerp(drawn.Origin, share)
		drawn.Angles = space.BlendAngles(sampled.Angles, drawn.Angles, share)
	}
	return drawn
}

// DrawSampled draws an entity from the server's states alone.
func (v *View) DrawSampled(id components.ID, depth int) (drawn components.Drawn) {
	w := v.Space.World
	b, shown := v.blend(id)
	if !shown {
		return drawn
	}
	var from, to history.Pose
	if !v.readBoth(id, &b, &from, &to) {
		e, _ := w.Entity(id)
		drawn.Pose, drawn.Visible = v.Space.PoseAt(e, netsync.AtTick(v.PresentTick))
		return drawn
	}
	if breaks(&from, &to) && !w.Off.Has(netsync.Breaks) {
		to = from
		b.fraction = 0
	}
	drawn.Life = from.Life
	drawn.Teleports = from.Teleports
	drawn.Angles = space.BlendAngles(from.Angles, to.Angles, b.fraction)
	drawn.Shape = from.Shape.Lerp(to.Shape, b.fraction)

	var path components.Trajectory
	if at, record := v.pathOf(id, &b, &path); record != nil {
		drawn.Visible = v.placeOnPath(&drawn.Pose, record, &path, at)
		return drawn
	}
	drawn.Velocity = from.Velocity.Lerp(to.Velocity, b.fraction)

	// An entity that the viewer was sent is drawn only on a parent that it was sent too.
	sentOnly := v.sentOnly
	v.sentOnly = sentOnly || b.Older.Seq != 0
	drawn.Visible = v.placeBetween(&drawn.Pose, &b, &from, &to, depth)
	v.sentOnly = sentOnly

	v.extrapolate(&drawn, &b, &from)
	return drawn
}

func breaks(from, to *history.Pose) bool {
	return from.Life != to.Life || from.Teleports != to.Teleports
}

// extrapolate moves an entity on past its newest sample, for a short while, and then holds it.
func (v *View) extrapolate(drawn *components.Drawn, b *blend, newest *history.Pose) {
	w := v.Space.World
	limit := w.Span(world.MaxExtrapolation)
	if w.Off.Has(netsync.Extrapolation) {
		limit = 0
	}
	drawn.Frozen = (b.gapTooLong || b.overrun > limit) && !newest.Velocity.IsZero()
	seconds := min(b.overrun, limit).Seconds(w.TickRate)
	drawn.Origin = drawn.Origin.AddScaled(newest.Velocity, seconds)

	var prop components.Prop
	if seconds > 0 && newest.Parent == 0 && w.Prop.Decode(&b.Older.Version.Record, &prop) {
		drawn.Angles = space.Spun(drawn.Angles, prop.Spin.Scale(seconds))
	}
}
