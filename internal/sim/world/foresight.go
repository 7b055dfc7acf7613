package world

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

const (
	// MaxForeseen bounds the props that one player predicts.
	MaxForeseen = 32
	// ForesightFade is how long an entity takes to go over from the view's time to the player's own, or back.
	ForesightFade = 500 * time.Millisecond
)

// Exact is the Transform of a prop that someone predicts, as Published is too coarse to replay from.
type Exact struct {
	_        struct{}     `net:"others"`
	Velocity physics.Vec3 `net:"step=0.0625"`
	Origin   physics.Vec3 `net:"step=0.015625,rate=Velocity"`
	Angles   physics.Angles
}

// ExactOf returns what Exact holds of a transform.
func ExactOf(t *components.Transform) Exact {
	return Exact{Velocity: t.Velocity, Origin: t.Origin, Angles: t.Angles}
}

// Foresight, on a player's entity, lists what that player draws in its own time without controlling it: the props that
// it predicts, and what it controlled until lately. An entry keeps its place, and a free one is zero.
type Foresight struct {
	_       struct{} `net:"owner,copy"`
	Entries [MaxForeseen]Foreseen
}

// Foreseen is an entity that began at a tick to go over to its player's time, or with Leaving back from it.
type Foreseen struct {
	ID      components.ID
	Leaving bool
	Tick    int64
}

// Find returns an entity's entry, or nil. Zero finds a free one.
func (f *Foresight) Find(id components.ID) *Foreseen {
	for i := range f.Entries {
		if f.Entries[i].ID == id {
			return &f.Entries[i]
		}
	}
	return nil
}

// Share returns how far over to its player's time the entity is in a view, from 0 to 1.
func (f *Foreseen) Share(w *World, view netsync.Time) float64 {
	gone := min(max(float64(view-netsync.AtTick(f.Tick))/float64(netsync.AtTick(w.Ticks(ForesightFade))), 0), 1)
	if f.Leaving {
		return 1 - gone
	}
	return gone
}
