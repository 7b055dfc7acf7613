// Package screen is the picture that a client drew last. Outside its commands, a client's queries answer from it.
package screen

import (
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/client/replica"
	"github.com/hindsight/hindsight/internal/client/smoothing"
	"github.com/hindsight/hindsight/internal/client/timeline"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// Counts are since the start of the connection.
type Counts struct {
	Frames int64
	// Sightings counts each moving entity in each frame, and FrozenSightings those that were held.
	Sightings, FrozenSightings int64
}

// Screen is a client's picture. It is a space.Picture.
type Screen struct {
	// Counts is kept by the system that draws.
	Counts Counts
	// GroundYaw is how far the ground under the player has turned since the frame before.
	GroundYaw float64

	world    *world.World
	space    *space.Space
	set      *predict.Set
	replica  *replica.Replica
	times    *timeline.Timeline
	smoother *smoothing.Smoother

	view  rewind.View
	drawn *arche.CachedFilter
	cache rewind.BulkCache
}

// New returns the screen of a client that has drawn nothing.
func New(s *space.Space, set *predict.Set, states *replica.Replica, times *timeline.Timeline, smoother *smoothing.Smoother) *Screen {
	w := s.World
	return &Screen{
		world: w, space: s, set: set, replica: states, times: times, smoother: smoother,
		view: rewind.View{Space: s, Viewer: set}, drawn: w.With(w.Drawn.ID),
	}
}

// Start follows that of the replica.
func (s *Screen) Start() { s.view.Receiver = s.replica.Receiver() }

// View returns that of the last frame.
func (s *Screen) View() *rewind.View { return &s.view }

// StampNow returns the recipe of a picture drawn now.
func (s *Screen) StampNow() command.Stamp {
	stamp := command.Stamp{Held: s.replica.Receiver().Held()}
	stamp.View, stamp.Eye = s.times.Times()
	if s.world.Off.Has(netsync.Interpolation) && !s.times.PlayingBack() {
		stamp.View = netsync.AtTick(s.replica.Receiver().NewestTick())
	}
	return stamp
}

// BeginFrame makes the view that of a picture drawn now.
func (s *Screen) BeginFrame() {
	s.Counts.Frames++
	s.view.Stamp = s.StampNow()
}

// Query returns the player's query of the screen.
func (s *Screen) Query() space.Query {
	return space.Query{Space: s.space, Picture: s, Asker: s.set.First(), Tick: s.world.Tick()}
}

// Pose implements space.Picture.
func (s *Screen) Pose(q space.Query, e world.Entity) (components.Pose, bool) {
	if drawn := s.world.Drawn.Get(e); drawn != nil {
		return drawn.Pose, drawn.Visible
	}
	return q.Present(e)
}

// Layers implements space.Picture.
func (s *Screen) Layers(q space.Query, e world.Entity) physics.Layers {
	var seen components.Hitbox
	s.Component(q, e, s.world.Hitbox.Index, unsafe.Pointer(&seen))
	return seen.Layers
}

// Component implements space.Picture.
func (s *Screen) Component(_ space.Query, e world.Entity, component int, into unsafe.Pointer) bool {
	if id := s.world.ID(e); id != 0 && id != s.set.PlayerID() {
		return s.view.Component(id, component, into, &s.cache)
	}
	return s.space.Component(e, component, into)
}

// Clock implements space.Picture.
func (s *Screen) Clock(_ space.Query, e world.Entity) netsync.Time {
	return s.view.Clock(s.world.ID(e))
}

// Near implements space.Picture.
func (s *Screen) Near(_ space.Query, _ *space.Probe, found []world.Entity) []world.Entity {
	return rewind.AllColliders(s.world, s.drawn, found)
}
