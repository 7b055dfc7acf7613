package rewind

import (
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/history"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/netsync"
)

// showsPresent returns the trail of an entity whose components the view shows as they are now, or nil. Those are the
// entities that the viewer controls or has just changed.
func (v *View) showsPresent(id components.ID) *Trail {
	trail := v.trailOf(id)
	if trail == nil || !v.Space.World.Alive(trail.Entity) {
		return nil
	}
	if trail.Controlled || v.shareSince(trail.ChangedCommand) > 0 {
		return trail
	}
	return nil
}

// Component writes a component as the view shows it, and reports whether it shows one. The cache may be nil for a
// component that is not bulky.
func (v *View) Component(id components.ID, component int, into unsafe.Pointer, cache *BulkCache) bool {
	w := v.Space.World
	if trail := v.showsPresent(id); trail != nil {
		return v.Space.Component(trail.Entity, component, into)
	}
	b, shown := v.blend(id)
	if !shown {
		return false
	}
	types := &w.Def.Schema
	older, newer := types.Part(&b.Older.Version.Record, component), types.Part(&b.Newer.Version.Record, component)
	switch {
	case older == nil:
		return false
	case component == w.Animation.Index:
		v.blendAnimation(&b, (*components.Animation)(into), older, newer)
	case newer == nil || b.Older.Version == b.Newer.Version || schema.Equal(older, newer) || v.broken(&b):
		cache.apply(types, component, into, older)
	default:
		types.Types[component].Blend(into, older, newer, b.fraction)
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

// blendAnimation takes the clips from the newer sample, in which those that have yet to start count for nothing. So a
// clip is seen to start on its own tick, not on the next snapshot's.
func (v *View) blendAnimation(b *blend, into *components.Animation, older, newer []int32) {
	const modelWord = 0
	w := v.Space.World
	t := w.Def.Schema.Types[w.Animation.Index]
	unchanged := b.fraction == 0 || newer == nil || schema.Equal(older, newer)
	if unchanged || older[modelWord] != newer[modelWord] || v.broken(b) {
		t.Apply(unsafe.Pointer(into), older)
	} else {
		t.Blend(unsafe.Pointer(into), newer, older, 1-b.fraction)
	}
}

// Clock returns the time at which the view shows an entity's animation: that of the eye for what the viewer predicts.
func (v *View) Clock(id components.ID) netsync.Time {
	if id == 0 || v.showsPresent(id) != nil {
		return v.Eye
	}
	return v.View
}

// AnimationOf implements space.Moment.
func (v *View) AnimationOf(id components.ID) (animation components.Animation, at netsync.Time) {
	v.Component(id, v.Space.World.Animation.Index, unsafe.Pointer(&animation), nil)
	return animation, v.Clock(id)
}

// BulkCache keeps the last bulky component that a view decoded: most entities have the same, such as their zones.
type BulkCache struct {
	component int
	words     []int32
	value     []byte
}

func (c *BulkCache) apply(types *schema.Schema, component int, into unsafe.Pointer, words []int32) {
	t := types.Types[component]
	if types.Bulky()>>component&1 == 0 {
		t.Apply(into, words)
		return
	}
	value := unsafe.Slice((*byte)(into), t.Bytes)
	if c.component == component && schema.Equal(words, c.words) {
		copy(value, c.value)
		return
	}
	clear(value)
	t.Apply(into, words)
	c.component = component
	c.words = append(c.words[:0], words...)
	c.value = append(c.value[:0], value...)
}
