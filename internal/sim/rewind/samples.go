package rewind

import (
	"unsafe"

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
	// Walled entities are there by time alone, but not while strict is set.
	Walled Walled
	strict bool
	// Clamped is set if the stamp was not believed, as one that claims to have lost a change before OldestTick is not.
	Clamped    bool
	OldestTick int64

	// A shot asks about its target several times in a row.
	last struct {
		id   components.ID
		tick int64
		snapshot.Bracket
	}
}

func (s *Source) bracket(id components.ID, tick int64, held snapshot.Held) snapshot.Bracket {
	switch {
	case s.Receiver != nil:
		return s.Receiver.Around(uint32(id), tick, held)
	case s.Exact:
		if s.last.id != id || s.last.tick != tick {
			s.last.id, s.last.tick, s.last.Bracket = id, tick, s.Sender.Around(uint32(id), tick, held)
		}
		if !s.last.Older.Shows(uint32(id)) && !s.strict && s.Walled.At(id, tick) {
			break
		}
		if s.last.SkippedTick == 0 || s.last.SkippedTick >= s.OldestTick {
			return s.last.Bracket
		}
		s.Clamped = true
	case s.Sender != nil && !s.Sender.Shows(uint32(id)) && s.Store.Holds(uint32(id)) && !s.Walled.At(id, tick):
		return snapshot.Bracket{}
	}
	return s.Store.Around(uint32(id), tick)
}

func (v *View) bracket(id components.ID, tick int64) snapshot.Bracket {
	return v.Source.bracket(id, tick, v.Held)
}

// blend is an entity's two samples around a time, and how to mix them.
type blend struct {
	snapshot.Bracket
	fraction float64      // towards Newer
	overrun  netsync.Time // past Older, when there is no Newer
	held     bool         // Newer is too far off to blend with
}

func (v *View) blend(id components.ID) (b blend, shown bool) {
	b.Bracket = v.bracket(id, v.View.Tick())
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
		b.held = b.Newer.Tick-from > v.Space.World.Ticks(world.MaxBlendGap)
		if !b.held && v.View > netsync.AtTick(from) {
			b.fraction = float64(v.View-netsync.AtTick(from)) / float64(netsync.AtTick(b.Newer.Tick-from))
		}
	}
	return b, true
}

// historyOf returns nil on a client, and for an entity that is not shiftable.
func (v *View) historyOf(id components.ID) *history.Ring {
	if e, alive := v.Space.World.Entity(id); alive && v.Store != nil {
		return (*history.Ring)(v.Space.World.History.Get(e))
	}
	return nil
}

// read finds the pose of a sample. A server reads History, and the sample itself only if that is older than the ring.
// It is false if History lacks the tick.
func (v *View) read(past *history.Ring, id components.ID, sample *snapshot.Sample, pose *history.Pose) bool {
	if past != nil && sample.Class != schema.Owner {
		tick := sample.Tick
		if now := v.View.Tick(); tick < now { // the sample of an entity at rest stands for every tick since
			if still := v.Store.Around(uint32(id), now).Older; still.Version == sample.Version {
				tick = still.Tick
			}
		}
		if past.At(tick, pose) {
			return true
		} else if past.Lacks(tick) {
			return false
		}
	}
	v.decode(sample, pose)
	return true
}

func (v *View) decode(sample *snapshot.Sample, pose *history.Pose) {
	w := v.Space.World
	record := &sample.Version.Record
	var hitbox components.Hitbox
	var published components.Published
	w.Decode(record, world.HitboxIndex, unsafe.Pointer(&hitbox))
	if sample.Class != schema.Owner {
		w.Decode(record, world.PublishedIndex, unsafe.Pointer(&published))
	} else { // the viewer controlled the entity then
		var transform components.Transform
		w.Decode(record, world.TransformIndex, unsafe.Pointer(&transform))
		published = space.PublishedOf(&transform)
	}
	*pose = history.Pose{
		Origin: published.Origin, Velocity: published.Velocity, Angles: published.Angles, Shape: hitbox.Shape,
		Parent: uint32(published.Parent), Life: published.Life, Teleports: published.Teleports,
	}
}
