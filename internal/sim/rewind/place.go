package rewind

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/history"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync"
)

// mountOf returns how a sample's pose hangs on its parent, if it has one. Its origin is the offset.
func (v *View) mountOf(pose *history.Pose, sample *snapshot.Sample) space.Mount {
	if pose.Parent == 0 {
		return space.Mount{Offset: pose.Origin}
	}
	w := v.Space.World
	var attached components.Attached
	w.Attached.Decode(&sample.Version.Record, &attached)
	joint := &components.OnJoint{}
	if !w.OnJoint.Decode(&sample.Version.Record, joint) {
		joint = nil
	}
	return space.NewMount(components.ID(pose.Parent), pose.Origin, &attached, joint)
}

// placeBetween blends two samples on their parent while that stays the same, and in the world across a change of it.
func (v *View) placeBetween(pose *components.Pose, b *blend, older, newer *history.Pose, depth int) bool {
	from, to := v.mountOf(older, &b.Older), v.mountOf(newer, &b.Newer)
	sameMount := from.Parent == to.Parent && from.Kind == to.Kind
	if sameMount || b.fraction == 0 {
		from.Offset = from.Offset.Lerp(to.Offset, b.fraction)
		return v.place(pose, from, depth)
	}

	end := *pose
	anglesAreRelative := from.Kind == space.Turned || to.Kind == space.Turned
	if anglesAreRelative {
		pose.Angles = older.Angles
		end.Angles = newer.Angles
	}
	// One end is enough: the parent that it leaves may have gone, and the one that it joins may be new.
	starts, ends := v.place(pose, from, depth), v.place(&end, to, depth)
	switch {
	case starts && ends:
		pose.Origin = pose.Origin.Lerp(end.Origin, b.fraction)
		if anglesAreRelative {
			pose.Angles = space.BlendAngles(pose.Angles, end.Angles, b.fraction)
		}
	case ends:
		pose.Origin = end.Origin
		pose.Angles = end.Angles
	}
	return starts || ends
}

func (v *View) place(pose *components.Pose, mount space.Mount, depth int) bool {
	pose.Origin = mount.Offset
	return space.Place(v.Space.World, v, pose, space.Placing{Mount: mount}, depth)
}

// pathOf finds an entity's path, the time to draw it at, and the state that holds the path, or nil.
//
// A shiftable entity is drawn at view time, unless the viewer rides it. Any other is drawn at the time of the viewer's
// eye, where the viewer's own movement meets it.
func (v *View) pathOf(id components.ID, b *blend, path *components.Trajectory) (at netsync.Time, record *schema.Record) {
	w := v.Space.World
	if !b.Older.Version.Has(w.Trajectory.Index) {
		return 0, nil
	}
	at = v.View
	bracket := b.Bracket
	if !b.Older.Version.Has(w.Shiftable.Index) || v.Viewer != nil && v.Viewer.Rides(id, v.Eye) {
		at = v.Eye
		if ahead := v.Samples(id, at.Tick()); ahead.Older.Shows(uint32(id)) {
			bracket = ahead
		}
	}

	decode := func(sample *snapshot.Sample) bool {
		return sample.Shows(uint32(id)) && w.Trajectory.Decode(&sample.Version.Record, path)
	}
	sample := &bracket.Newer
	if newerHasBegun := decode(sample) && netsync.AtTick(path.StartTick) <= at; !newerHasBegun {
		sample = &bracket.Older
	}
	if !decode(sample) || !space.OnPath(path) {
		return at, nil
	}
	return at, &sample.Version.Record
}

// placeOnPath puts a pose on a path, and on the route that a state has.
func (v *View) placeOnPath(pose *components.Pose, record *schema.Record, path *components.Trajectory, at netsync.Time) bool {
	w := v.Space.World
	var mover components.Mover
	w.Mover.Decode(record, &mover)
	var route *components.Route
	if record.Has(w.Route.Index) {
		route = &components.Route{}
		w.Route.Decode(record, route)
	}
	return space.Place(w, v, pose, space.Placing{Path: path, At: at, Route: space.NewRoute(w, route, &mover)}, 0)
}
