package arena

import (
	"slices"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

const (
	maxGoals = 96
	// goalSpacingUnits keeps a row of small items from using up the goals.
	goalSpacingUnits = 96
	// reachUnits is how far from walkable floor a goal may be.
	reachUnits = 56
	noItem     = -1
)

// goal is a place that bots go to.
type goal struct {
	origin physics.Vec3
	// item is an index in the map's Items, or noItem.
	item int
}

// knownGoals is those of the map that a world played last.
type knownGoals struct {
	level *maps.Map
	goals []goal
}

func goalsOf(w *game.World) []goal {
	known := game.Local[knownGoals](w)
	if known.level != w.Map() {
		*known = knownGoals{w.Map(), chooseGoals(w)}
	}
	return known.goals
}

// chooseGoals takes the items that lie by a floor, and then the spawns. If there are too many, it takes an even share.
func chooseGoals(w *game.World) (chosen []goal) {
	level := w.Map()
	var goals []goal
	add := func(origin physics.Vec3, item int) {
		standing, found := w.NearestWalkable(origin)
		repeats := func(other goal) bool {
			alike := item == noItem || other.item != noItem && level.Items[other.item].Class == level.Items[item].Class
			return alike && other.origin.Dist(origin) < goalSpacingUnits
		}
		if found && standing.Dist(origin) < reachUnits && !slices.ContainsFunc(goals, repeats) {
			goals = append(goals, goal{standing, item})
		}
	}
	for i, item := range level.Items {
		add(item.Origin, i)
	}
	for _, spawn := range level.Spawns {
		add(spawn.Origin, noItem)
	}
	count := min(len(goals), maxGoals)
	for i := range count {
		chosen = append(chosen, goals[i*len(goals)/count])
	}
	return chosen
}
