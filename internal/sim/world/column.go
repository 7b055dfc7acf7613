package world

import (
	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/components"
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

func (c *Column[T]) bind(world *arche.World) { c.World, c.ID = world, arche.ComponentID[T](world) }

// Columns are the engine's components.
type Columns struct {
	Identity   Column[components.Identity]
	Transform  Column[components.Transform]
	Published  Column[components.Published]
	Drawn      Column[components.Drawn]
	Eye        Column[components.Eye]
	Attached   Column[components.Attached]
	Hitbox     Column[components.Hitbox]
	Zones      Column[components.Zones]
	Animation  Column[components.Animation]
	OnJoint    Column[components.OnJoint]
	Shiftable  Column[components.Shiftable]
	History    Column[components.History]
	SavedState Column[components.SavedState]
	Trajectory Column[components.Trajectory]
	Missile    Column[components.Missile]
	Mover      Column[components.Mover]
	Walker     Column[components.Walker]
	Route      Column[components.Route]
	Prop       Column[components.Prop]
	Exact      Column[Exact]
	Foresight  Column[Foresight]
	Connection Column[components.Connection]
	Controlled Column[components.Controlled]
	Group      Column[components.Group]
	Spawned    Column[components.Spawned]
	Watching   Column[components.Watching]
	Occluder   Column[components.Occluder]
	Interest   Column[components.Interest]
}

func (c *Columns) bindAll(world *arche.World) {
	for _, column := range []interface{ bind(*arche.World) }{
		&c.Identity, &c.Transform, &c.Published, &c.Drawn, &c.Eye, &c.Attached, &c.Hitbox, &c.Zones, &c.Shiftable,
		&c.Animation, &c.OnJoint,
		&c.History, &c.SavedState, &c.Trajectory, &c.Missile, &c.Mover, &c.Walker, &c.Connection,
		&c.Controlled, &c.Group, &c.Spawned, &c.Interest, &c.Watching, &c.Occluder, &c.Route, &c.Prop, &c.Exact, &c.Foresight,
	} {
		column.bind(world)
	}
}

// Private registers a component that one part of the engine keeps for itself, before the world first runs.
func Private[T any](w *World) (c Column[T]) {
	c.bind(w.Arche)
	w.types.count = len(arche.ComponentIDs(w.Arche))
	return c
}

// Filter returns a filter for this world's queries, which Arche keeps up to date.
func (w *World) Filter(filter arche.Filter) *arche.CachedFilter {
	cached := w.Arche.Cache().Register(filter)
	return &cached
}

// With returns a filter of the entities that have all of some components.
func (w *World) With(ids ...arche.ID) *arche.CachedFilter {
	all := arche.All(ids...)
	return w.Filter(&all)
}

// Lacking returns a filter of the entities that have all of some components, but not another.
func (w *World) Lacking(absent arche.ID, ids ...arche.ID) *arche.CachedFilter {
	filter := arche.All(ids...).Without(absent)
	return w.Filter(&filter)
}

// Collect lists a filter's entities in the storage of list, for a system that adds or removes components, which no
// open query allows.
func (w *World) Collect(filter *arche.CachedFilter, list []Entity) []Entity {
	list = list[:0]
	for query := w.Arche.Query(filter); query.Next(); {
		list = append(list, query.Entity())
	}
	return list
}
