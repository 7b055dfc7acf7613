package server

import (
	"sync"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/sight"
	"github.com/hindsight/hindsight/internal/sim/spatial"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

// Audiences is what decides who is sent each entity. SurveyAudiences writes it, apart from the Arche world, as several
// cores read it.
type Audiences struct {
	Subjects []Subject // by slot
	// Places holds every entity that is sent by distance, and Everywhere the rest.
	Places     spatial.Index
	Everywhere []components.ID
	// Changed lists the entities whose audience may have changed in this tick.
	Changed []components.ID
	// Strays lists the lone entities that have left a volume, which matters only to those whom walls hid them from.
	Strays []Stray
	Scene  sight.Scene
	// Filling guards the subjects' volumes, which workers fill when they first need them.
	Filling sync.Mutex
}

// Stray is an entity, and where it is.
type Stray struct {
	ID     components.ID
	Origin physics.Vec3
}

// Subject is one entity as its audience is decided.
type Subject struct {
	Standing
	// Origin is that of its tree's root, and SpanUnits how far from there the rest of the tree lies.
	Origin      physics.Vec3
	SpanUnits   float64
	HasChildren bool
	Interest    components.Interest
	// Player is the one that it stands for.
	Player    *Player
	SpawnTick int64
	// Of a root that walls may hide: the radius that holds its attachments, and where it may get to.
	RadiusUnits float64
	Volumes     *Volumes
}

// Standing is the part of a Subject whose change cannot wait for a player's next refresh.
type Standing struct {
	Controller, Spawner components.ID
	// Parent is what it is attached to or rides. Root is the top of its chain of attachments, as far as that is placed.
	Parent, Root components.ID
	Group        uint16
	Teleports    uint8
	Surveyed     bool
	// Placed is set if it is sent by distance, and Hideable if walls may hide it too.
	Placed, Hideable bool
}

// Subject returns the row of an id's slot.
func (a *Audiences) Subject(id components.ID) *Subject { return &a.Subjects[world.SlotOf(id)] }

// Reconsider makes every player's view take an entity in afresh in this tick.
func (a *Audiences) Reconsider(id components.ID) { a.Subject(id).Surveyed = false }

// Outlook is where a player looks from.
type Outlook struct {
	// Refresh asks for the player's view to be worked out afresh.
	Refresh   bool
	Viewer    world.Entity // or zero
	Viewpoint physics.Vec3
	// Teleports is the viewer's count of them.
	Teleports uint8
	Roams     bool // it is sent everything
	// Confidant is the player whose secrets it is sent. With Confided it is sent those of Viewer, or if it roams of all.
	Confidant components.ID
	Confided  bool
	Sight     sight.Viewer
	// Relies is set if something is withheld by a proof from Sight.
	Relies bool
	Walled rewind.Walled
}

// Volumes are the last few that a tree was expected to stay in, newest first.
type Volumes [3]sight.Volume

// Drop makes volumes, which may be nil, unfit for any more proofs.
func (v *Volumes) Drop() {
	if v != nil {
		v[0].Tick, v[1].Tick, v[2].Tick = 0, 0, 0
	}
}
