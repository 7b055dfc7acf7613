package arena

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// touchUnits is how near an item's middle a body's origin must come, along each axis.
const touchUnits = 36

// spot is a place where the map has an item.
type spot struct {
	origin physics.Vec3
	index  uint16
	entity game.Entity
}

// spotCache holds a world's spots, sorted by X so that a body can find those near it by a binary search.
type spotCache struct {
	level *maps.Map
	spots []spot
}

func spotsOf(w *game.World) []spot {
	known := game.Local[spotCache](w)
	if level := w.Map(); known.level != level {
		known.level = level
		known.spots = nil
		for i, placed := range level.Items {
			if _, ok := itemClasses[placed.Class]; ok {
				known.spots = append(known.spots, spot{origin: placed.Origin, index: uint16(i)})
			}
		}
		slices.SortStableFunc(known.spots, func(a, b spot) int { return cmp.Compare(a.origin.X, b.origin.X) })
	}
	return known.spots
}

// spotOf returns the spot of one of the map's items, or nil if the arena has no use for its class.
func spotOf(w *game.World, index int) *spot {
	spots := spotsOf(w)
	x := w.Map().Items[index].Origin.X
	for i := firstSpot(spots, x); i < len(spots) && spots[i].origin.X == x; i++ {
		if int(spots[i].index) == index {
			return &spots[i]
		}
	}
	return nil
}

// firstSpot returns the index of the first spot whose X is at least leastX.
func firstSpot(spots []spot, leastX float64) int {
	i, _ := slices.BinarySearchFunc(spots, leastX, func(s spot, x float64) int { return cmp.Compare(s.origin.X, x) })
	return i
}

// item returns what belongs on the spot, or nil if this world has not been sent it.
func (s *spot) item(w *game.World) *Item {
	if item := game.Get[Item](w, s.entity); item != nil {
		return item
	}
	return s.find(w)
}

func (s *spot) find(w *game.World) *Item {
	for e, item := range game.Each[Item](w) {
		if item.Spot == s.index {
			s.entity = e
			return item
		}
	}
	return nil
}

// hasItems reports whether the map's items are in play.
func (m *Match) hasItems() bool { return m.Mode != Instagib && m.Loadout != MachineGunOnly }

func placeItems(s *game.Server) {
	spots := spotsOf(s.World)
	for i := range spots {
		item := itemClasses[s.Map().Items[spots[i].index].Class]
		item.Spot = spots[i].index
		spots[i].entity = s.Spawn(spots[i].origin)
		game.Set(s, spots[i].entity, item)
	}
}

func pickUp(c *game.Command[Input]) {
	match := game.Single[Match](c)
	inPlay := c.Tick() >= match.StartTick && !match.Over()
	if !inPlay || !match.hasItems() {
		return
	}

	origin := game.Get[components.Transform](c, c.Self).Origin
	spots := spotsOf(c.World)
	for i := firstSpot(spots, origin.X-touchUnits); i < len(spots) && spots[i].origin.X <= origin.X+touchUnits; i++ {
		apart := spots[i].origin.Sub(origin)
		if math.Abs(apart.Y) <= touchUnits && math.Abs(apart.Z) <= touchUnits {
			take(c, &spots[i])
		}
	}
}

func take(c *game.Command[Input], from *spot) {
	item := from.item(c.World)
	vitals := game.Get[Vitals](c, c.Self)
	arsenal := game.Get[Arsenal](c, c.Self)
	available := item != nil && c.Tick() >= item.BackTick
	if !available || vitals.Health == 0 || !item.useful(vitals, arsenal) {
		return
	}

	c.Borrow(from.entity) // so that the client predicts the change to the item
	item.BackTick = c.Tick() + c.Ticks(itemSpecs[item.Kind].absence)
	item.give(vitals, arsenal, c.Input.Fire.Down())
	game.Emit(c, PickedUp{Body: c.ID(c.Self), Kind: item.Kind, Weapon: item.Weapon})
}
