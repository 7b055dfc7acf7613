package game

import (
	"io/fs"
	"time"

	missiles "github.com/hindsight/hindsight/internal/sim/missile"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// Entity is Arche's handle. It means something in one world only: between worlds, use a components.ID.
type Entity = arche.Entity

// World is the part that a [Server], a [Client], a [Command] and [Senses] have in common.
type World engine.Handle

func newWorld(state *engine.State, ofCommand bool) *World {
	return (*World)(engine.NewHandle(state, ofCommand))
}

func (w *World) state() *engine.State { return (*engine.Handle)(w).State() }

// entities returns the engine's own world.
func (w *World) entities() *world.World { return w.state().World }

// query returns what the calling code asks with: its picture, who it is, and its tick.
func (w *World) query() space.Query { return w.state().Query() }

// Scope is anything that embeds a [World].
type Scope interface{ world() *World }

func (w *World) world() *World { return w }

// Arche returns the Arche world, for its own queries. Build filters for each world, in a [Local]. The engine cannot
// tell what is written through it, so until the running system ends, each Cast, Overlap and Trace checks every entity.
func (w *World) Arche() *arche.World {
	w.entities().Changes.Expose()
	return w.entities().Arche
}

// Tick returns the present: the server's tick, the number of the running command, or on a client its newest.
// A match starts at tick 1024, so zero is free to mean "never".
func (w *World) Tick() int64 { return w.query().Tick }

// TickSeconds returns the length of a tick, and so of a command.
func (w *World) TickSeconds() float64 { return 1 / float64(w.entities().TickRate) }

// Ticks returns a duration as the nearest number of ticks.
func (w *World) Ticks(d time.Duration) int64 { return w.entities().Ticks(d) }

// Map returns the level's map, or nil if it has none.
func (w *World) Map() *maps.Map { return w.entities().Level.Map }

// MapAssets returns the files, such as textures, that came with the map. It may be nil.
func (w *World) MapAssets() fs.FS { return w.entities().Level.Assets }

// ID returns the id by which both sides know an entity, or zero if it is dead or only predicted so far.
func (w *World) ID(e Entity) components.ID { return w.entities().ID(e) }

// Entity returns the entity with an id. It is false if that is gone, or was never sent to this client.
func (w *World) Entity(id components.ID) (Entity, bool) { return w.entities().Entity(id) }

// Spawn makes a replicated entity with a Transform. A server holds at most 65,535 entities, and panics at one more.
//
// Through a [Command], the entity is predicted: it shows at once, then merges with the server's or is withdrawn. So spawn
// through the [Server] whatever only the server decides. An entity that is made through a [Client] stays on that client.
func (w *World) Spawn(origin physics.Vec3) Entity {
	return w.state().Spawn(origin, (*engine.Handle)(w).OfCommand())
}

// SpawnWalker makes a shiftable entity for [Command.Walk] to move: a solid box with an eye. With the default Game.Movement,
// its origin is 24 units above its feet.
func (w *World) SpawnWalker(origin physics.Vec3) Entity {
	e := w.Spawn(origin)
	w.state().Walkers.Equip(e)
	w.entities().Shiftable.Ensure(e)
	return e
}

// SpawnMissile makes an entity that flies along a path from now until [Server.Impacts] reports it. By default it starts 50
// ms along the path: see components.Missile.FromMuzzle.
func (w *World) SpawnMissile(path physics.Path, missile components.Missile) Entity {
	commands := w.state().Commands
	when := missiles.Firing{Tick: w.Tick()}
	if run := commands.Running(); run != nil {
		when = run.Firing()
	}
	q := w.query()
	path.Base = commands.Muzzle(&q, path.Base)
	e := w.Spawn(path.Base)
	missiles.Launch(w.entities(), e, path, missile, when)
	if server := w.state().Server; server != nil {
		server.Events.AnnounceMissile(&q, e)
	}
	return e
}

// Despawn removes an entity once the running system or command has ended, so it is safe in a loop or a rewind. On
// a client it removes only what that client has made, or the command has borrowed: the rest is the server's to remove.
func (w *World) Despawn(e Entity) {
	if state := w.state(); state.Client != nil {
		state.Client.Despawn(e)
	} else {
		state.World.Despawn(e)
	}
}

// Player is someone in the match, or a bot. The zero Player is no one.
type Player struct {
	// ID stays the same through rounds, maps and a rejoin.
	ID components.ID
	// Entity has the player's components.Connection, and is where a game keeps what belongs to the player rather
	// than to a body. Its `owner` fields go to that player alone, and commands and requests predict it.
	Entity Entity
}

// Controller returns the player who controls an entity. It is false if there is none, or this client lacks it.
func (w *World) Controller(e Entity) (Player, bool) {
	if controlled := Get[components.Controlled](w, e); controlled != nil {
		if entity, known := w.Entity(controlled.Player); known {
			return Player{controlled.Player, entity}, true
		}
	}
	return Player{}, false
}

// PlayerName returns a player's name as printable text, or "" for an id that this world does not know.
func (w *World) PlayerName(id components.ID) string {
	e, _ := w.Entity(id)
	if connection := Get[components.Connection](w, e); connection != nil {
		return connection.Name.String()
	}
	return ""
}
