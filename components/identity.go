package components

import (
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// ID names an entity on the server and on every client. Use it wherever a component, event or request refers to
// an entity: Arche's own handles differ from world to world. Zero is no entity.
type ID uint32

// Identity holds an entity's ID. The engine sets it; an entity without one is not replicated.
type Identity struct{ ID ID }

// Connection is on the entity that stands for a player, whose ID is the player's for as long as the player
// stays or rejoins. A game adds its own per-player components to that entity.
type Connection struct {
	_          struct{} `net:"copy"`
	Name       netsync.Name
	PingMillis uint16
	Bot        bool
	// Interrupted is the connection flag: the player's commands are too late to extrapolate any further.
	Interrupted bool
	// Away marks, on the server, a player whose link failed and who may yet rejoin. Clients do not see one.
	Away bool `net:"-"`
}

// Controlled is on an entity that a player's commands drive. Change it with game.Server.Control.
type Controlled struct {
	Player ID
	// Order ranks a player's entities by when they were given. Commands run for them in that order.
	Order uint8
}

// Group puts a player or an entity in a group, such as a team, whose players are sent its `group` fields. An
// entity without one is in the group of the player who controls it. Zero is no group.
type Group struct{ Number uint16 }

// Spawned is on an entity that a command made. It pairs the server's entity with the predicted one.
type Spawned struct {
	Player  ID
	Command uint16 // the low bits of its number
	Index   uint8
}

// Watching, on a player's entity, says where the player's relevancy is judged from. Without it, that is the first
// entity that the player controls, or else the place where that entity last was. It stays on the server.
type Watching struct {
	// Entity is where to look from, such as a teammate.
	Entity ID
	// Everything lifts the view distance and the line of sight, for a spectator.
	Everything bool
	// Secrets also sends the `owner` and `group` fields of Entity and of the player who controls it. With Everything, it
	// sends those of all entities.
	Secrets bool
}

// Occluder makes Game.LineOfSight treat a box as a wall, as for a smoke. It stops nothing else.
// Draw the entity as opaque over the whole box. It stays on the server.
type Occluder struct {
	// Box is relative to the entity's origin, and does not turn.
	Box physics.Box
}

// Interest tunes how an entity is sent. It stays on the server.
type Interest struct {
	// Priority weighs the entity against others when a snapshot cannot hold all. Zero means 1.
	Priority float32
	// MaxRate limits its updates a second. Zero means every snapshot.
	MaxRate float32
	// Everywhere sends it whatever the distance and the walls between.
	Everywhere bool
}
