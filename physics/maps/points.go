package maps

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/physics"
)

var spawnTeams = map[string]int{
	"info_player_deathmatch": 0, "info_player_start": 0,
	"team_ctf_redplayer": 1, "team_ctf_redspawn": 1, "info_player_team1": 1,
	"team_ctf_blueplayer": 2, "team_ctf_bluespawn": 2, "info_player_team2": 2,
}

func isItem(class string) bool {
	family, _, _ := strings.Cut(class, "_")
	return class != "item_botroam" && (family == "item" || family == "weapon" || family == "ammo" || family == "holdable")
}

// addPoint reports whether e is a light, or a spawn or item that settle will place.
func (b *builder) addPoint(e *entity) bool {
	if e.Class == "light" || strings.HasPrefix(e.Class, "light_") {
		b.addLight(e)
		return true
	}
	_, spawn := spawnTeams[e.Class]
	return spawn || isItem(e.Class)
}

func (b *builder) addLight(e *entity) {
	const usualIntensity = 300
	light := Light{Origin: b.origin(e), Color: physics.Vec3{X: 1, Y: 1, Z: 1}, Intensity: usualIntensity}
	for _, key := range []string{"_light", "light"} {
		if values := b.numbers(e, key, 1); len(values) == 4 {
			light.Color = vec(values)
			light.Intensity = values[3]
		} else if len(values) == 1 {
			light.Intensity = cmp.Or(values[0], light.Intensity)
		}
	}
	for _, key := range []string{"color", "_color"} {
		if values := b.numbers(e, key, 3); values != nil {
			light.Color = vec(values)
		}
	}

	// Editors write colours up to 1 or up to 255.
	if brightest := max(light.Color.X, light.Color.Y, light.Color.Z); brightest > 1 {
		light.Color = light.Color.Scale(1 / max(brightest, 255))
	}
	light.Color = physics.Box{Max: physics.Vec3{X: 1, Y: 1, Z: 1}}.Nearest(light.Color)
	if light.Intensity > 0 {
		b.Lights = append(b.Lights, light)
	}
}

// settle places what depends on the finished collision.
func (b *builder) settle() {
	teams := map[string]bool{}
	for _, e := range b.entities {
		if isItem(e.Class) {
			b.addItem(e, teams)
		} else if team, ok := spawnTeams[e.Class]; ok {
			origin, free := b.freeSpot(b.origin(e))
			if !free {
				b.warn(e.place, "skipped: this %s is inside a solid", e.Class)
				continue
			}
			b.addGifts(e)
			b.Spawns = append(b.Spawns, Spawn{origin, b.angles(e).Yaw, team})
		}
	}

	for i := range b.Teleporters {
		t := &b.Teleporters[i]
		var free bool
		t.Destination, free = b.freeSpot(t.Destination)
		if !free {
			b.warn(b.exits[i], "this destination is inside a solid")
		}
	}
}

// addItem places an item, unless it waits to be set off, or takes turns with one that is already placed.
func (b *builder) addItem(e *entity, teams map[string]bool) {
	switch team := e.word("team"); {
	case b.dialect != quake1 && e.word("targetname") != "":
		b.warn(e.place, "not placed: this %s waits for something to set it off", e.Class)
	case team != "" && teams[team]:
		b.warn(e.place, "not placed: this %s takes turns with the first of its team", e.Class)
	default:
		teams[team] = true
		b.Items = append(b.Items, Item{b.itemClass(e), b.itemSpot(e)})
	}
}

// itemClass gives Quake's medical kits the names that Quake III has for them.
func (b *builder) itemClass(e *entity) string {
	const rotten, mega = 1, 2
	switch {
	case b.dialect != quake1 || e.Class != "item_health":
	case b.flag(e, mega):
		return "item_health_mega"
	case b.flag(e, rotten):
		return "item_health_small"
	}
	return e.Class
}

// addGifts notes what the next spawn hands out through a target_give.
func (b *builder) addGifts(spawn *entity) {
	targets := b.namesakes[spawn.word("target")]
	at := slices.IndexFunc(targets, func(e *entity) bool { return e.Class == "target_give" })
	if at < 0 {
		return
	}
	for _, gift := range b.namesakes[targets[at].word("target")] {
		if isItem(gift.Class) {
			b.SpawnItems[len(b.Spawns)] = append(b.SpawnItems[len(b.Spawns)], b.itemClass(gift))
		}
	}
}

// sweepAtRest sweeps through the level with each mover at rest.
func (b *builder) sweepAtRest(from, to physics.Vec3, box physics.Box) physics.Hit {
	s := physics.Sweep{From: from, To: to, Box: box, Layers: physics.LayerSolid | physics.LayerClip}
	first := b.Collision.Trace(s)
	for i := range b.Movers {
		m := &b.Movers[i]
		s.From, s.To = from.Sub(m.Rest), to.Sub(m.Rest)
		first = first.First(m.Collision.Trace(s))
	}
	first.End = from.Lerp(to, first.Fraction)
	return first
}

// nearbyOffsets are where to look for room, nearest first. Mappers often sink a
// point into the floor, so going up counts as nearer than going sideways.
var nearbyOffsets = func() (offsets []physics.Vec3) {
	steps := []float64{0, 1, -1, 8, -8, 17, -17, 32, -32}
	for _, z := range []float64{0, physics.Gap, 1, 4, 9, 17, 25, 33, 48, -9, -24} {
		for _, x := range steps {
			for _, y := range steps {
				offsets = append(offsets, physics.Vec3{X: x, Y: y, Z: z})
			}
		}
	}

	cost := func(v physics.Vec3) float64 {
		return physics.Vec3{X: v.X, Y: v.Y, Z: min(v.Z, 0)}.Scale(2).Len() + max(v.Z, 0)
	}
	slices.SortStableFunc(offsets, func(a, b physics.Vec3) int { return cmp.Compare(cost(a), cost(b)) })
	return offsets
}()

// freeSpot returns the nearest place where a player can stand, on this side of any wall.
func (b *builder) freeSpot(origin physics.Vec3) (physics.Vec3, bool) {
	// The margin keeps the spot free after an origin is rounded for the network.
	hull := physics.DefaultMoveConfig().Standing.Grow(physics.Gap / 2)
	for _, offset := range nearbyOffsets {
		b.searches += 1 + len(b.Movers)
		if b.searches > maxSpotSearches {
			b.err = errors.New("too many spawns and destinations are inside solids")
			break
		}
		spot := origin.Add(offset)
		if !b.sweepAtRest(spot, spot, hull).StartSolid && b.sweepAtRest(origin, spot, physics.Box{}).Fraction == 1 {
			return spot, true
		}
	}
	return origin, false
}

// itemSpot drops an item to the floor, unless the mapper suspended it.
func (b *builder) itemSpot(e *entity) physics.Vec3 {
	const (
		suspended   = 1 // a spawnflag
		halfSize    = 15
		longestDrop = 1024
	)
	origin := b.origin(e)
	if b.dialect == quake1 {
		// There an origin is at the bottom, and for the small boxes at a corner.
		origin.Z += halfSize + 1
		isArmourOrKey := strings.HasPrefix(e.Class, "item_ar") || strings.HasPrefix(e.Class, "item_key")
		if strings.HasPrefix(e.Class, "item_") && !isArmourOrKey {
			origin = origin.Add(physics.Vec3{X: 16, Y: 16})
		}
	} else if b.flag(e, suspended) {
		return origin
	}

	below := origin.Sub(physics.Vec3{Z: longestDrop})
	if hit := b.sweepAtRest(origin, below, physics.Box{}.Grow(halfSize)); !hit.StartSolid && hit.Fraction < 1 {
		return hit.End
	}
	if hit := b.sweepAtRest(origin.Add(physics.Vec3{Z: 1}), below, physics.Box{}); !hit.StartSolid && hit.Fraction < 1 {
		return hit.End.Add(physics.Vec3{Z: halfSize})
	}
	return origin
}
