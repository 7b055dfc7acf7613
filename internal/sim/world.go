package sim

import (
	"errors"
	"log/slog"
	"slices"
	"time"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/netsync/control"
	"github.com/hindsight/hindsight/internal/netsync/schema"
	"github.com/hindsight/hindsight/internal/netsync/snapshot"
	"github.com/hindsight/hindsight/internal/spatial"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// MatchID is the entity that holds a match's singletons.
const MatchID components.ID = 1

// World is what a server and a client have in common.
type World struct {
	Arche *arche.World
	Columns
	Def *Definition
	control.Rules
	Level *Level
	Log   *slog.Logger
	// Tick is the server's tick; during a command, that command's number.
	Tick int64
	// Exactly one of these is set.
	Server *Server
	Client *Client

	// Run is the command that is running.
	Run Run
	// Self is the entity that queries pass through: whoever is asking.
	Self Entity
	// RunSystems and RunRequest call the game, for w.Run.
	RunSystems func()
	RunRequest func(requestType int, words []int32)
	// OnShot, if set, hears of every shot in full.
	OnShot func(*Shot)
	// OnShift, if set, hears of the start and end of every time shift.
	OnShift func(started bool)
	// Steer, if set, replaces the input of every Walk, so that a lab can move any game's walkers.
	Steer func(physics.MoveInput) physics.MoveInput
	// AfterFrame, if set, follows every tick or frame.
	AfterFrame func()
	// Faults holds the first of each kind of mistake that the game has made and survived.
	Faults []error

	Slots  []Slot
	Movers []components.ID
	bodies spatial.Index

	replicated []arche.ID // by schema index
	types      typeTable
	locals     []local
	registered int
	faultKinds map[string]bool
	doomed     []Entity
	shift      shift
	solids     solids
	movement   physics.MoveConfig
	bodyIDs    []uint32
	zones      components.Zones // decoded from zoneWords
	zoneWords  []int32
	found      [][]uint32 // scratch lists, one for each query in progress
}

// Slot is the present tenant of a slot.
type Slot struct {
	ID     components.ID
	Entity Entity
}

func (w *World) init(def *Definition, log *slog.Logger) {
	world := arche.NewWorld(16)
	w.Arche, w.Def, w.Log = &world, def, log
	w.faultKinds = map[string]bool{}
	for _, t := range def.Schema.Types {
		w.replicated = append(w.replicated, w.register(t.Go))
	}
	for _, goType := range def.Local {
		w.register(goType)
	}
	w.bindAll(w.Arche)
	w.registered = len(arche.ComponentIDs(w.Arche))
	w.Level, w.bodyIDs, w.solids.near = def.BareLevel(), make([]uint32, 0, 128), make([]solid, 0, 32)
	arche.AddResource(w.Arche, w)
}

// Of returns the engine's state behind an Arche world.
func Of(world *arche.World) *World { return arche.GetResource[World](world) }

// Entity returns the entity with an id, if this world has it.
func (w *World) Entity(id components.ID) (Entity, bool) {
	slot := snapshot.Slot(uint32(id))
	if id == 0 || slot >= len(w.Slots) || w.Slots[slot].ID != id || !w.Arche.Alive(w.Slots[slot].Entity) {
		return Entity{}, false
	}
	return w.Slots[slot].Entity, true
}

// Alive is false for the zero entity too.
func (w *World) Alive(e Entity) bool { return !e.IsZero() && w.Arche.Alive(e) }

// ID returns zero for an entity that is dead, local or only predicted.
func (w *World) ID(e Entity) components.ID {
	if w.Alive(e) {
		if identity := w.Identity.Get(e); identity != nil {
			return identity.ID
		}
	}
	return 0
}

// Bind gives an entity its id.
func (w *World) Bind(e Entity, id components.ID) {
	slot := snapshot.Slot(uint32(id))
	for slot >= len(w.Slots) {
		w.Slots = append(w.Slots, Slot{})
	}
	w.Slots[slot] = Slot{id, e}
	w.Identity.Ensure(e).ID = id
}

// Unbind frees an id, and removes its entity if that is still alive.
func (w *World) Unbind(id components.ID) {
	if e, alive := w.Entity(id); alive {
		w.Arche.RemoveEntity(e)
	}
	w.Slots[snapshot.Slot(uint32(id))] = Slot{}
	w.Unindex(id)
	if w.Server != nil {
		w.Server.release(id)
	}
}

// Unindex hides an entity from queries and movement.
func (w *World) Unindex(id components.ID) {
	w.bodies.Remove(uint32(id))
	if at, found := slices.BinarySearch(w.Movers, id); found {
		w.Movers = slices.Delete(w.Movers, at, at+1)
	}
}

// indexMarginUnits lets an entity move within a tick and still be found.
const indexMarginUnits = 16

// Index tells queries and movement where an entity now is.
func (w *World) Index(e Entity, id components.ID) {
	if w.Mover.Has(e) && w.Trajectory.Has(e) {
		if at, found := slices.BinarySearch(w.Movers, id); !found {
			w.Unindex(id)
			w.Movers = slices.Insert(w.Movers, at, id)
		}
		return
	}
	transform, hitbox := w.Transform.Get(e), w.Hitbox.Get(e)
	if transform == nil || hitbox == nil || hitbox.Layers == 0 {
		w.bodies.Remove(uint32(id))
		return
	}
	w.bodies.Set(uint32(id), around(transform.Origin, hitbox.Shape.Reach()+indexMarginUnits))
}

func around(center physics.Vec3, radius float64) physics.Box {
	return physics.Box{Min: center, Max: center}.Grow(radius)
}

// Despawn removes an entity once the running system has ended. A client removes only what it made itself.
func (w *World) Despawn(e Entity) { w.doomed = append(w.doomed, e) }

// Settle follows every system: it catches what the system left wrong, and removes what it despawned.
func (w *World) Settle(system string) {
	if w.Arche.IsLocked() {
		panic(system + " left an Arche query open: run it to its end, Close it, or loop over ecs.Query or game.Each")
	}
	if len(w.doomed) > 0 && (!w.Run.Active || w.Client != nil) {
		w.RemoveDoomed()
	}
}

// RemoveDoomed carries out Despawn.
func (w *World) RemoveDoomed() {
	for _, e := range w.doomed {
		switch id := w.ID(e); {
		case !w.Alive(e):
		case id == 0:
			w.Arche.RemoveEntity(e)
		case id == MatchID || w.Connection.Has(e):
			w.Fault("despawn", errors.New("a player's entity or the match's cannot be despawned: use Kick, or remove components"))
		case w.Server != nil:
			w.Unbind(id)
		}
	}
	w.doomed = w.doomed[:0]
}

// Fault reports, once for each kind, a mistake of the game's that need not stop a match.
func (w *World) Fault(kind string, err error) {
	if !w.faultKinds[kind] {
		w.faultKinds[kind] = true
		w.Faults = append(w.Faults, err)
		w.Log.Error("mistake in the game", "error", err)
	}
}

// CheckRange reports the error of a capture, if there was one.
func (w *World) CheckRange(err error) {
	if err == nil {
		return
	}
	if outside, ok := errors.AsType[*schema.RangeError](err); ok {
		w.Fault(outside.Field, err)
	}
}

// Ticks returns the nearest whole number of ticks.
func (w *World) Ticks(d time.Duration) int64 {
	return (int64(d)*int64(w.TickRate) + int64(time.Second)/2) / int64(time.Second)
}

// Span returns a duration of at most a few hours in ticks and fractions.
func (w *World) Span(d time.Duration) netsync.Time {
	return netsync.Time(d.Microseconds() * int64(w.TickRate) * int64(netsync.OneTick) / 1e6)
}

// IntervalTicks is the time between two snapshots.
func (w *World) IntervalTicks() int64 { return int64(w.TickRate / w.SnapshotRate) }

// Format is what the two halves of replication share.
func (w *World) Format() snapshot.Format {
	keep := w.Ticks(max(w.MaxRewind, w.MaxViewDelay) + LagAllowance)
	return snapshot.Format{Schema: &w.Def.Schema, Events: w.Def.Events, TickRate: w.TickRate, KeepTicks: keep}
}
