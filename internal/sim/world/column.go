package world

import (
	"cmp"
	"reflect"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/internal/wire/schema"
)

// Entity is Arche's handle.
type Entity = arche.Entity

// Column reaches one component type in one world.
type Column[T any] struct {
	World *arche.World
	ID    arche.ID
}

// Get returns nil if the entity, which must be alive, lacks the component.
func (c Column[T]) Get(e Entity) *T { return (*T)(c.World.GetUnchecked(e, c.ID)) }

// In returns the component of the entity that a query is at, or nil.
func (c Column[T]) In(query *arche.Query) *T { return (*T)(query.Get(c.ID)) }

// Has reports whether the entity, which must be alive, has the component.
func (c Column[T]) Has(e Entity) bool { return c.World.HasUnchecked(e, c.ID) }

// Ensure adds a zero component if the entity lacks it. That moves the entity: earlier pointers go stale.
func (c Column[T]) Ensure(e Entity) *T {
	if !c.Has(e) {
		c.World.Add(e, c.ID)
	}
	return c.Get(e)
}

// Remove takes the component away, if the entity has it.
func (c Column[T]) Remove(e Entity) {
	if c.Has(e) {
		c.World.Remove(e, c.ID)
	}
}

func (c *Column[T]) register(r *Registry, _ string) { r.AddLocal(reflect.TypeFor[T]()) }

func (c *Column[T]) bind(w *World) arche.ID {
	c.World = w.Arche
	c.ID = arche.ComponentID[T](w.Arche)
	return c.ID
}

// Private registers a component that one part of the engine keeps for itself, before the world first runs.
func Private[T any](w *World) (c Column[T]) {
	c.bind(w)
	w.types.count = len(arche.ComponentIDs(w.Arche))
	return c
}

// Replicated is the column of a component that is sent. It also reads the component out of a replicated state.
type Replicated[T any] struct {
	Column[T]
	// Index is its place in the schema, and Bit that place in a mask of components.
	Index int
	Bit   uint64
	world *World
}

// Decode writes the component of a record into value, and reports whether the record has it.
func (c *Replicated[T]) Decode(record *schema.Record, value *T) bool {
	return c.world.decode(record, c.Index, unsafe.Pointer(value))
}

// Encode writes a value into a record that has the component.
func (c *Replicated[T]) Encode(value *T, record *schema.Record) {
	types := &c.world.Def.Schema
	c.world.CheckRange(types.Types[c.Index].Capture(unsafe.Pointer(value), types.Part(record, c.Index)))
}

// Round moves a value onto the nearest that the wire carries.
func (c *Replicated[T]) Round(value *T) {
	c.world.CheckRange(c.world.Def.Schema.Types[c.Index].Snap(unsafe.Pointer(value)))
}

func (c *Replicated[T]) register(r *Registry, demoName string) {
	r.AddComponent(reflect.TypeFor[T]())
	added := r.Schema.Types[len(r.Schema.Types)-1]
	added.Name = cmp.Or(demoName, added.Name)
}

func (c *Replicated[T]) bind(w *World) arche.ID {
	c.world = w
	c.Index = IndexOf(w.Def.Schema.Types, reflect.TypeFor[T]())
	c.Bit = 1 << c.Index
	return c.Column.bind(w)
}
