package island

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
)

// Loot is on something that lies about to be picked up.
type Loot struct {
	Kind LootKind `net:"range=0:2"`
}

// LootKind is what a piece of loot gives.
type LootKind uint8

// The kinds of loot.
const (
	MedicalKit LootKind = iota
	Planks
	MarksmanRifle
	lootKinds
)

const (
	// lootLayer is the game's own, so bullets and walkers pass through loot.
	lootLayer = physics.LayerUser
	// reachUnits is how far a soldier can reach, to pick something up or to board a jeep.
	reachUnits = 2 * Metre

	healthPerKit   = 50
	wallsPerPlanks = 3
	maxWalls       = 9
)

// stockHouses lays loot at each marker that art/build.py has put in a house.
func stockHouses(s *game.Server) {
	for _, item := range s.Map().Items {
		spawnLoot(s, item.Origin, LootKind(s.Rand().IntN(int(lootKinds))))
	}
}

func spawnLoot(s *game.Server, at vec, kind LootKind) {
	loot := s.Spawn(at)
	game.Set(s, loot, Loot{Kind: kind})
	game.Set(s, loot, components.Hitbox{Shape: physics.Sphere(0.2 * Metre), Layers: lootLayer})
}

// LootInReach returns what a soldier would pick up.
func LootInReach(w *game.World, body game.Entity) (game.Entity, bool) {
	pose, _ := w.Pose(body)
	loot, found := nearestLoot(w, body, reachUnits)
	return loot, found && inPlainView(w, pose.Origin, loot)
}

// nearestLoot passes over a medical kit if the soldier is unhurt.
func nearestLoot(w *game.World, body game.Entity, withinUnits float64) (nearest game.Entity, found bool) {
	pose, _ := w.Pose(body)
	unhurt := game.Get[Soldier](w, body).Health == FullHealth
	for loot, distance := range w.Overlap(pose.Origin, withinUnits, lootLayer) {
		useless := unhurt && game.Get[Loot](w, loot).Kind == MedicalKit
		if distance <= withinUnits && !useless {
			nearest, withinUnits = loot, distance
		}
	}
	return nearest, !nearest.IsZero()
}

// pickUp is predicted: the loot goes at once. If another player was first, the engine takes the gift back.
func pickUp(c *command, soldier *Soldier, loot game.Entity) {
	switch game.Get[Loot](c, loot).Kind {
	case Planks:
		soldier.Walls = min(soldier.Walls+wallsPerPlanks, maxWalls)
	case MarksmanRifle:
		soldier.HasMarksman = true
		soldier.Rifle = Marksman
	default:
		if _, onServer := c.Server(); onServer { // health is tagged copy, so prediction leaves it alone
			soldier.Health = min(soldier.Health+healthPerKit, FullHealth)
		}
	}
	c.Borrow(loot)
	c.Despawn(loot)
}
