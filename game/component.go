package game

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/physics"
)

func column[T any](w *world.World) world.Column[T] {
	return world.Column[T]{World: w.Arche, ID: w.TypeID(reflect.TypeFor[T]())}
}

// Get returns an entity's component, or nil if it lacks one or is dead. The pointer goes stale when any entity
// with the same components is made or removed, or gains or loses one: do not keep it across those.
func Get[T any](scope Scope, e Entity) *T {
	w := scope.world().entities()
	id := w.TypeID(reflect.TypeFor[T]()) // it panics for a type that is not registered, whatever the entity
	return (*T)(w.Lend(e, id, unsafe.Sizeof(*new(T))))
}

// Set adds a component to an entity or overwrites it.
func Set[T any](scope Scope, e Entity, value T) {
	w := scope.world().entities()
	if !w.Alive(e) {
		panic(fmt.Sprintf("Set[%T] on an entity that is dead or zero: check the result of Entity, or Get, first", value))
	}
	*column[T](w).Ensure(e) = value
	w.Changes.Note(e)
}

// Remove takes a component from an entity, if it has one.
func Remove[T any](scope Scope, e Entity) {
	if w := scope.world().entities(); w.Alive(e) {
		column[T](w).Remove(e)
		w.Changes.Note(e)
	}
}

// Each visits every entity with a component, in an order that is the same on the server and its clients. Unlike
// in an Arche query, the loop may spawn entities and add or remove components.
func Each[T any](scope Scope) iter.Seq2[Entity, *T] {
	return func(yield func(Entity, *T) bool) { each(scope.world(), yield) } // small enough to inline, so it allocates nothing
}

func each[T any](w *World, yield func(Entity, *T) bool) {
	state := w.state()
	entities := state.World
	c := column[T](entities)
	list := listOf(state, c.ID)
	for _, e := range list {
		if value := (*T)(entities.Lend(e, c.ID, unsafe.Sizeof(*new(T)))); value != nil && !yield(e, value) {
			break
		}
	}
	state.Lists = append(state.Lists, list[:0])
}

// listOf lists the entities with a component: the replicated ones in the order of their slots, and then any others in Arche's.
func listOf(state *engine.State, component arche.ID) (list []Entity) {
	w := state.World
	if last := len(state.Lists) - 1; last >= 0 {
		list = state.Lists[last]
		state.Lists = state.Lists[:last]
	}
	state.Wanted = arche.All(component)
	slots := state.Order[:0]
	for query := w.Arche.Query(&state.Wanted); query.Next(); {
		if identity := w.Identity.In(&query); identity != nil && identity.ID != 0 {
			slots = append(slots, uint16(identity.ID))
		} else {
			list = append(list, query.Entity())
		}
	}
	state.Order = slots

	slices.Sort(slots)
	list = slices.Grow(list, len(slots))[:len(list)+len(slots)]
	copy(list[len(slots):], list)
	for i, slot := range slots {
		list[i] = w.Slots[slot].Entity
	}
	return list
}

// Seen returns a replicated component as the caller sees it, with its `blend` fields interpolated. Inside a
// rewind that is what the shooter saw of a shiftable entity, while [Get] still gives the present. On a client,
// outside its commands, it is what to draw. It is false if that picture holds no such component.
func Seen[T any](scope Scope, e Entity) (value T, ok bool) {
	w := scope.world().entities()
	index := world.IndexOf(w.Def.Schema.Types, reflect.TypeFor[T]())
	if index < 0 {
		panic(fmt.Sprintf("Seen needs a replicated component: call game.Replicate[%T](g) before the game starts", value))
	}
	q := scope.world().query()
	if seen := q.Seen(e, index); seen != nil {
		return *(*T)(seen), true
	}
	return value, false
}

// Single returns the match's one component of a type that [ReplicateSingle] registered, such as the state of a
// round. It starts as zero and outlasts maps. Only the server should change it.
func Single[T any](scope Scope) *T {
	w := scope.world().entities()
	if value := w.Single(reflect.TypeFor[T]()); value != nil {
		return (*T)(value)
	}
	return new(T) // a client that has not been sent it yet
}

// Local returns this world's one value of a type, which starts as zero. It may hold pointers, and is never sent
// or rolled back. It is an Arche resource.
func Local[T any](scope Scope) *T {
	w := scope.world().entities()
	place := w.Local(reflect.TypeFor[T]())
	if *place == nil {
		if id := arche.ResourceID[T](w.Arche); !w.Arche.Resources().Has(id) {
			w.Arche.Resources().Add(id, new(T))
		}
		*place = unsafe.Pointer(arche.GetResource[T](w.Arche))
	}
	return (*T)(*place)
}

// MakeShiftable gives an entity a hitbox that shots and missiles meet where their shooter saw it. The hitbox replaces any
// that the entity had, and is on physics.LayerTarget alone, so walkers pass through it.
func (w *World) MakeShiftable(e Entity, shape physics.Shape) {
	Set(w, e, components.Shiftable{})
	Set(w, e, components.Hitbox{Shape: shape, Layers: physics.LayerTarget})
}
