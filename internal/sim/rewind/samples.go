package rewind

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/history"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync"
)

// Source is where a view finds samples: a client's receiver, or a server's store.
type Source struct {
	Receiver *snapshot.Receiver
	Store    *snapshot.Store
	// Sender, if there is one, keeps what the viewer is not sent out of the picture. With Exact it also says which
	// samples the viewer holds. Otherwise every tick is a sample.
	Sender *snapshot.Sender
	Exact  bool
	// Occlusions, which may be nil, says what walls hid. The viewer never aimed at that, so it is rewound by time alone.
	Occlusions Occlusions
	// Clamped is set if the stamp was not believed, as one that claims to have lost a change before OldestTick is not.
	Clamped    bool
	OldestTick int64

	// sentOnly leaves out even what walls hid, while a parent is being placed.
	sentOnly bool
	// A shot asks about its target several times in a row.
	last struct {
		id      components.ID
		tick    int64
		bracket snapshot.Bracket
	}
}

// Occlusions remembers what the level has hidden from one player.
type Occlusions interface {
	// OccludedSince reports whether only the level kept an entity from being sent, at a tick or since.
	OccludedSince(id components.ID, tick int64) bool
}

func (s *Source) occluded(id components.ID, tick int64) bool {
	return s.Occlusions != nil && s.Occlusions.OccludedSince(id, tick)
}

// Samples returns the two samples of an entity that the view has on either side of a tick.
func (v *View) Samples(id components.ID, tick int64) snapshot.Bracket {
	switch {
	case v.Receiver != nil:
		return v.Receiver.Around(uint32(id), tick, v.Held)
	case v.Exact && v.findHeld(id, tick):
		return v.last.bracket
	case !v.Exact && v.withheld(id, tick):
		return snapshot.Bracket{}
	default:
		return v.Store.Around(uint32(id), tick)
	}
}

// findHeld names the samples that the viewer held, and reports whether the rewind should go by them.
func (v *View) findHeld(id components.ID, tick int64) bool {
	held := &v.last.bracket
	if v.last.id != id || v.last.tick != tick {
		v.last.id = id
		v.last.tick = tick
		*held = v.Sender.Around(uint32(id), tick, v.Held)
	}
	if !held.Older.Shows(uint32(id)) && !v.sentOnly && v.occluded(id, tick) {
		return false
	}
	if held.SkippedTick != 0 && held.SkippedTick < v.OldestTick {
		v.Clamped = true
		return false
	}
	return true
}

func (v *View) withheld(id components.ID, tick int64) bool {
	return v.Sender != nil && !v.Sender.Shows(uint32(id)) && v.Store.Holds(uint32(id)) && !v.occluded(id, tick)
}

// Expects reports whether the view has yet to reach a sample of an entity.
func (v *View) Expects(id components.ID) bool {
	b := v.Samples(id, v.View.Tick())
	return b.Newer.Shows(uint32(id))
}

// blend is an entity's two samples around the view time, and how to mix them.
type blend struct {
	snapshot.Bracket
	fraction   float64      // towards Newer
	overrun    netsync.Time // past Older, when there is no Newer
	gapTooLong bool         // Newer is too far off to blend with
}

func (v *View) blend(id components.ID) (b blend, shown bool) {
	b.Bracket = v.Samples(id, v.View.Tick())
	switch {
	case !b.Older.Shows(uint32(id)):
		return b, false
	case b.Newer.Tick == 0:
		b.overrun = v.View - netsync.AtTick(b.Older.Tick)
		b.Newer = b.Older
	case !b.Newer.Shows(uint32(id)):
		b.Newer = b.Older
	default:
		from := max(b.Older.Tick, b.Newer.RestTick())
		b.gapTooLong = b.Newer.Tick-from > v.Space.World.Ticks(world.MaxBlendGap)
		if !b.gapTooLong && v.View > netsync.AtTick(from) {
			b.fraction = float64(v.View-netsync.AtTick(from)) / float64(netsync.AtTick(b.Newer.Tick-from))
		}
	}
	return b, true
}

// readBoth finds the poses of a blend's samples. It is false if the entity's History lacks either tick.
func (v *View) readBoth(id components.ID, b *blend, from, to *history.Pose) bool {
	var past *history.Ring
	if e, alive := v.Space.World.Entity(id); alive && v.Store != nil {
		past = (*history.Ring)(v.Space.World.History.Get(e))
	}
	if !v.read(past, id, &b.Older, from) {
		return false
	}
	if b.fraction == 0 {
		*to = *from
		return true
	}
	return v.read(past, id, &b.Newer, to)
}

// read finds the pose of a sample. A server reads the entity's History, and the sample itself only if that is older
// than the ring. A client has no History.
func (v *View) read(past *history.Ring, id components.ID, sample *snapshot.Sample, pose *history.Pose) bool {
	if past != nil && sample.Class != schema.Owner {
		tick := v.lastTickOf(id, sample)
		if past.At(tick, pose) {
			return true
		}
		if past.Lacks(tick) {
			return false
		}
	}
	v.decode(sample, pose)
	return true
}

// lastTickOf returns a sample's tick or, for an entity that has been at rest since, the view's.
func (v *View) lastTickOf(id components.ID, sample *snapshot.Sample) int64 {
	if now := v.View.Tick(); sample.Tick < now {
		if still := v.Store.Around(uint32(id), now).Older; still.Version == sample.Version {
			return still.Tick
		}
	}
	return sample.Tick
}

func (v *View) decode(sample *snapshot.Sample, pose *history.Pose) {
	w := v.Space.World
	record := &sample.Version.Record
	var hitbox components.Hitbox
	w.Hitbox.Decode(record, &hitbox)

	var published components.Published
	if sample.Class == schema.Owner { // the viewer controlled the entity then
		var transform components.Transform
		w.Transform.Decode(record, &transform)
		published = space.PublishedOf(&transform)
	} else {
		w.Published.Decode(record, &published)
	}
	*pose = history.Pose{
		Origin: published.Origin, Velocity: published.Velocity, Angles: published.Angles, Shape: hitbox.Shape,
		Parent: uint32(published.Parent), Life: published.Life, Teleports: published.Teleports,
	}
}
