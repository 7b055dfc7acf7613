package sim

import (
	arche "github.com/mlange-42/arche/ecs"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/history"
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

// Past is the engine's side of a components.History.
type Past = history.Ring[components.Published]

// Past returns nil for an entity with no History.
func (c *Columns) Past(e Entity) *Past { return (*Past)(c.History.Get(e)) }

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
	Shiftable  Column[components.Shiftable]
	History    Column[components.History]
	SavedState Column[components.SavedState]
	Trajectory Column[components.Trajectory]
	Missile    Column[components.Missile]
	Flight     Column[Flight]
	Correction Column[Correction]
	Mover      Column[components.Mover]
	Walker     Column[components.Walker]
	Connection Column[components.Connection]
	Controlled Column[components.Controlled]
	Group      Column[components.Group]
	Spawned    Column[components.Spawned]
	Watching   Column[components.Watching]
	Interest   Column[components.Interest]
}

func (c *Columns) bindAll(world *arche.World) {
	for _, column := range []interface{ bind(*arche.World) }{
		&c.Identity, &c.Transform, &c.Published, &c.Drawn, &c.Eye, &c.Attached, &c.Hitbox, &c.Zones, &c.Shiftable,
		&c.History, &c.SavedState, &c.Trajectory, &c.Missile, &c.Flight, &c.Mover, &c.Walker, &c.Connection,
		&c.Controlled, &c.Group, &c.Spawned, &c.Interest, &c.Correction, &c.Watching,
	} {
		column.bind(world)
	}
}
