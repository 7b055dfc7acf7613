package rewind

import (
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/schema"
	"github.com/hindsight/hindsight/netsync"
)

// blendAnimation takes the clips from the newer sample, in which those that have yet to start count for nothing. So a
// clip is seen to start on its own tick, not on the next snapshot's.
func (v *View) blendAnimation(b *blend, into *components.Animation, older, newer []int32) {
	t := v.Space.World.Def.Schema.Types[world.AnimationIndex]
	const modelWord = 0
	if b.fraction == 0 || newer == nil || schema.Equal(older, newer) || older[modelWord] != newer[modelWord] || v.broken(b) {
		t.Apply(unsafe.Pointer(into), older)
	} else {
		t.Blend(unsafe.Pointer(into), newer, older, 1-b.fraction)
	}
}

// Clock returns the time at which the view shows an entity's animation: that of the eye for what the viewer predicts.
func (v *View) Clock(id components.ID) netsync.Time {
	if id == 0 || v.predicted(id) != nil {
		return v.Eye
	}
	return v.View
}

// AnimationOf implements space.Moment.
func (v *View) AnimationOf(id components.ID) (*components.Animation, netsync.Time) {
	if !v.Component(id, world.AnimationIndex, unsafe.Pointer(&v.Space.Scratch), nil) {
		return nil, 0
	}
	return &v.Space.Scratch, v.Clock(id)
}

// Clock implements space.Picture. An entity that is not shiftable still moves its limbs as the shooter saw them.
func (s *Shifter) Clock(e world.Entity) netsync.Time {
	if w := s.space.World; !s.stays(e) && !w.Off.Has(netsync.History) {
		return s.view.Clock(w.ID(e))
	}
	return s.space.Now().Clock(e)
}

// AnimationOf implements space.Moment.
func (s *Shifter) AnimationOf(id components.ID) (*components.Animation, netsync.Time) {
	e, alive := s.space.World.Entity(id)
	if !alive || !s.Component(e, world.AnimationIndex, unsafe.Pointer(&s.space.Scratch)) {
		return nil, 0
	}
	return &s.space.Scratch, s.Clock(e)
}
