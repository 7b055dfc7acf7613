package sim

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/netsync/snapshot"
	"github.com/hindsight/hindsight/physics"
)

// Facts is what the server's systems remember of one slot's entity from tick to tick.
type Facts struct {
	Audience AudienceFacts
	Origin   physics.Vec3
	Interest components.Interest
	Placed   bool // it has a Transform and is sent by distance
	IsPlayer bool
	// Hideable is set for what walls may hide: a body that can be shot or that a player controls.
	Hideable bool
	Spread   Spread

	SpawnTick, LayersTick int64
	Player                *Player // the one that it stands for

	// As SmoothClients last left them.
	Transform components.Transform
	Hitbox    components.Hitbox
	Settled   bool
	// RoomyOrigin is the last place at which the walker was clear of walls by more than any rounding.
	RoomyOrigin physics.Vec3

	Reach          [4]physics.Box // by quarter of the window
	ReachPart      int64
	UnboundedUntil int64

	quantiser  Quantiser
	generation uint16
}

// AudienceFacts decide who is sent an entity, and which of its fields.
type AudienceFacts struct {
	Controller, Spawner, Parent components.ID
	Group                       uint16
	Teleports                   uint8
	Known                       bool
}

// Facts returns what is remembered of an id's slot.
func (s *Server) Facts(id components.ID) *Facts { return &s.facts[snapshot.Slot(uint32(id))] }
