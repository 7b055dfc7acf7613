// Package game is what an author touches: define a [Game] once, then run it as a [Server], a [Client] or both.
//
// A game is an input type, components, and systems in three schedules. Systems in Game.Command run for every
// command, on the server and in each client's prediction, so whatever they do to the player's own entities is
// predicted with no more code. Inside one, [Command.Rewind] puts every [components.Shiftable] entity where that
// player saw it.
//
// Package game/gametest plays matches in tests, game/serve runs a dedicated server, game/window a client in a
// window, and game/lab measures any game.
package game

import (
	"flag"
	"io/fs"
	"reflect"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/internal/plumbing/schedule"
	"github.com/hindsight/hindsight/internal/sim/level"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// Game defines a game whose players send an input of type I each tick. Make one with [New], and change nothing in
// it once a server or client runs. Any number of those may share it, so keep state in components or in a [Local],
// not in the systems' closures.
type Game[I any] struct {
	// Server runs once a tick. A system with no options runs after MissileThink and before SmoothClients.
	Server *ecs.Schedule[*Server]
	// Command runs for each command, on the server and in prediction. Each system runs once for every entity that the
	// player controls, so it should check that Command.Self has the component that it works on.
	Command *ecs.Schedule[*Command[I]]
	// Client runs once a frame. A system with no options runs last.
	Client *ecs.Schedule[*Client[I]]

	// OnJoin runs when a player or bot joins. After a failed link it runs again on the same Player.Entity, with
	// the components that were on it; what the player controlled was despawned when it left.
	OnJoin func(*Server, Player)
	// OnLeave runs before a player goes. What the player still controls afterwards is despawned.
	OnLeave func(*Server, Player)
	// OnLevel runs when the server starts, and after ChangeMap or Reset has cleared the world. Those calls despawn the
	// players' bodies too, so hand out new ones here.
	OnLevel func(*Server)
	// Idle, if set, runs in place of Command for each command of a player who controls nothing, such as a spectator.
	Idle func(*Command[I])
	// NewBot makes the mind of one bot. It drives bots on the server, autoplay on a client, and every lab.
	NewBot func() func(*Senses) I

	// Maps holds the game's own .glb, .gltf, .map and .bsp files, and DefaultMap names the one to start on.
	Maps       fs.FS
	DefaultMap string
	// ItemClasses, if set, lists the items of a map that the game places. A server warns of any other.
	ItemClasses []string
	// MapLayers gives the game's own layers the names by which the materials of a glTF map ask for them.
	MapLayers map[string]physics.Layers
	// Level is a map that is made in code, by maps.Make. The engine draws it, and plays it unless a server is given a map
	// file. It is not downloaded, and a client whose own differs from its server's is refused. It has only the spawns that
	// you give it.
	Level *maps.Map
	// Collision is the level of a game that has no Level and no map: a physics.World built in code, a tracer of the game's
	// own, or nil for open space. The engine does not draw it. A client whose world differs from its server's is refused.
	//
	// A game's own tracer is compared only if it has a method Hash() uint64. Rigid props pass through such a tracer, and it
	// hides nothing from LineOfSight.
	Collision physics.Tracer
	// Movement tunes [Command.Walk].
	Movement physics.MoveConfig
	// ShootFromCamera makes [Command.Camera] the point that a player's picture was drawn from, even if its prediction
	// was wrong.
	ShootFromCamera bool
	// Coast says where a late player's entity that is not a walker would be after some seconds without input.
	// Nil goes straight on until its hitbox meets something.
	Coast func(s *Server, e Entity, from components.Transform, seconds float64) components.Transform

	// PropRule, if set, runs once a tick for each entity with a components.Prop, after the tick's commands and before
	// rigid bodies move: on the server, and for each player who predicts that prop. It may change and push the entity,
	// whose hitbox its queries pass through, going by replicated state alone. It must not spawn or despawn.
	PropRule func(w *World, e Entity)
	// OnContact, if set, hears on the server of each rigid prop that has met something at ContactSpeed or faster, once the
	// tick's props have moved. It is the place for damage, and for emitting an event that plays a sound.
	OnContact func(*Server, Contact)
	// ContactSpeed is in units a second, and 120 if it is zero: that of a fall from 9 units.
	ContactSpeed float64

	// ViewDistance is how far from a player entities are sent. Zero is no limit. An entity that it withholds is missing
	// from that player's rewinds too.
	ViewDistance float64
	// LineOfSight withholds the entities that the level and its closed doors are proved to hide from a player. It applies
	// to missiles, to [Near] events, and to entities that are shiftable or controlled.
	LineOfSight bool
	// CameraReach is how far from a player's eye its camera may be, for LineOfSight. In third person, set it to the
	// Reach of the longest [Boom]. At zero, an enemy that only the camera can see is withheld.
	CameraReach float64
	// GroupThroughWalls sends a player the entities of its own components.Group, whatever LineOfSight says.
	GroupThroughWalls bool
	// ThroughWalls, if set, can send a player anything else that LineOfSight would withhold. With it or with Visible, the
	// server decides what to send on one core.
	ThroughWalls func(s *Server, viewer Player, e Entity) bool
	// Visible, if set, can withhold any entity that a player does not control. It is asked every tick. An entity that it
	// withholds is missing from that player's rewinds too. With Visible set, the server decides what to send on one core.
	Visible func(s *Server, viewer Player, e Entity) bool

	// ReplayLength is how much of what each player saw the server keeps for [Server.ShowReplay]: at most 10 s.
	ReplayLength time.Duration

	// Settings are the game's own options. Hosts offer each as a flag, a config key and a console setting.
	Settings []Setting

	name     string
	registry *world.Registry
	handlers []func(*Command[I], []int32)
}

// Setting is one option of a game's server. Set is called before the server starts, or between two ticks.
type Setting struct {
	Name, Help string
	Value      flag.Value
}

// New returns a game with the engine's systems and components. I is a struct; see package netsync for its tags.
func New[I any](name string) *Game[I] {
	g := &Game[I]{
		Server: newSchedule[*Server]("server"), Command: newSchedule[*Command[I]]("command"), Client: newSchedule[*Client[I]]("client"),
		Movement: physics.DefaultMoveConfig(), name: name, registry: world.NewRegistry(reflect.TypeFor[I]()),
	}
	addEngineSystems(g)
	return g
}

func newSchedule[C any](name string) *ecs.Schedule[C] {
	return (*ecs.Schedule[C])(schedule.New[C](name))
}

func inner[C any](s *ecs.Schedule[C]) *schedule.Schedule[C] { return (*schedule.Schedule[C])(s) }

// Name returns the name that servers and clients must share.
func (g *Game[I]) Name() string { return g.name }

// MapNames lists the maps in g.Maps.
func (g *Game[I]) MapNames() []string { return g.definition().MapNames() }

func (g *Game[I]) definition() *world.Definition {
	shelf := level.Shelf{
		Maps: g.Maps, Options: maps.Options{Layers: g.MapLayers}, Made: g.Level, Collision: g.Collision, Move: g.Movement,
		Cache: &g.registry.Levels,
	}
	return &world.Definition{Registry: g.registry, Name: g.name, Cameras: g.ShootFromCamera, Shelf: shelf}
}

// Replicate registers a component that is sent to clients as its `net` tags say (see package netsync). On an entity that a
// player controls it is predicted too. Every field can be rewound: see [Seen].
//
// A game replicates at most 40 types of component. Each holds at most 256 values, and no string, slice, map or pointer. A
// float is rounded to 1/256 unless its tag says otherwise. An entity's replicated state must fit in a datagram of 1,100
// bytes.
func Replicate[T, I any](g *Game[I]) { g.registry.AddComponent(reflect.TypeFor[T]()) }

// ReplicateSingle registers a component that the match has exactly one of, and every client is sent: see [Single].
func ReplicateSingle[T, I any](g *Game[I]) {
	Replicate[T](g)
	g.registry.Singles = append(g.registry.Singles, reflect.TypeFor[T]())
}

// Register registers a component that stays on the side that adds it. Prediction does not roll it back. It cannot hold a
// string, a slice, a map or a pointer: use a [Local] for those. A game has at most 200 types of component, counting the
// replicated ones.
func Register[T, I any](g *Game[I]) { g.registry.AddLocal(reflect.TypeFor[T]()) }
