package arena

import (
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/model"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

const (
	// The dead return when they fire after the shortest time, and in any case after the longest.
	shortestDeath = 1200 * time.Millisecond
	longestDeath  = 4 * time.Second
	spawnHealth   = 125
	// A spawn is chosen among spawnChoices, by its distance from the nearest enemy. Any distance beyond safeUnits is
	// as good as another. Up to luckUnits is added at random, so that players cannot predict the choice.
	spawnChoices = 16
	safeUnits    = 1024
	luckUnits    = 256
	// A spawn with anyone within crowdedUnits, friend or enemy, is the last choice.
	crowdedUnits = 40
)

// spawnBody gives a player a body, and starts its first life.
func spawnBody(s *game.Server, p game.Player) {
	body := s.SpawnWalker(physics.Vec3{})
	game.Set(s, body, Fighter{})
	game.Set(s, body, Vitals{})
	game.Set(s, body, Arsenal{})
	game.Set(s, body, Hook{})
	game.Set(s, body, shoves{})
	game.Set(s, body, components.Animation{Model: trooperID})
	game.Set(s, body, components.Group{Number: uint16(TeamOf(s, p.Entity))})
	s.Control(p, body)
	respawn(s, body)
}

// respawnDue gives a body to each player who has finished loading, and revives the dead whose time has come.
func respawnDue(s *game.Server) {
	over := game.Single[Match](s).Over()
	for p := range s.Players() {
		body, hasBody := s.Self(p)
		if !hasBody && !s.Loading(p) && !game.Get[Score](s, p.Entity).Spectating {
			spawnBody(s, p)
		}

		fighter := game.Get[Fighter](s, body)
		dead := fighter != nil && fighter.Dead
		if dead && !over && s.Tick() >= game.Get[Vitals](s, body).RespawnTick {
			respawn(s, body)
		}
	}
}

func respawn(s *game.Server, body game.Entity) {
	match := game.Single[Match](s)
	spawn, spawnItems := chooseSpawn(s, body)
	vitals := Vitals{Health: spawnHealth, RespawnTick: s.Tick(), SpawnYaw: spawn.Yaw}
	arsenal := match.startingArsenal()
	for _, class := range spawnItems {
		item, known := itemClasses[class]
		if known && match.hasItems() && item.useful(&vitals, &arsenal) {
			item.give(&vitals, &arsenal, false)
		}
	}

	transform := game.Get[components.Transform](s, body)
	transform.Respawn(spawn.Origin)
	transform.Angles = physics.Angles{Yaw: spawn.Yaw}

	movement := physics.DefaultMoveConfig()
	game.Set(s, body, components.Walker{})
	game.Set(s, body, components.Eye{Offset: physics.Vec3{Z: movement.StandingEye}})
	game.Set(s, body, components.Hitbox{
		Shape:  physics.AlignedBox(movement.Standing.Min, movement.Standing.Max),
		Layers: physics.LayerBody | physics.LayerTarget,
	})
	s.Animate(body, model.Play{Clip: "run"})

	game.Set(s, body, Fighter{Weapon: arsenal.Next})
	game.Set(s, body, vitals)
	game.Set(s, body, arsenal)
	game.Send(s, game.Near(spawn.Origin), Respawned{Body: s.ID(body), At: spawn.Origin, Yaw: spawn.Yaw})
}

func (m *Match) startingArsenal() (arsenal Arsenal) {
	switch {
	case m.Mode == Instagib:
		arsenal.give(Gauntlet, Endless)
		arsenal.give(Railgun, Endless)
	case m.Loadout == MachineGunOnly:
		arsenal.give(MachineGun, Endless)
	case m.Loadout == AllWeapons:
		for w := Gauntlet; w < weaponCount; w++ {
			arsenal.give(w, Endless)
		}
	default:
		arsenal.give(Gauntlet, Endless)
		arsenal.give(MachineGun, weapons[MachineGun].rounds)
	}
	arsenal.Next = arsenal.best()
	return arsenal
}

// chooseSpawn returns a safe spawn, and the classes of the items that it gives. It prefers the spawns that are for
// anyone or for the body's team. On a map with no spawns, bodies start in the middle.
func chooseSpawn(s *game.Server, body game.Entity) (best maps.Spawn, items []string) {
	spawns := s.Map().Spawns
	if len(spawns) == 0 {
		return maps.Spawn{Origin: s.Map().Collision.Bounds().Center()}, nil
	}

	var bestWorth float64
	for i := range min(len(spawns), spawnChoices) {
		index := i
		if len(spawns) > spawnChoices {
			index = s.Rand().IntN(len(spawns))
		}
		spawn := spawns[index]

		worth := safety(s, body, spawn.Origin) + s.Rand().Range(0, luckUnits)
		forOtherTeam := spawn.Team != 0 && Team(spawn.Team) != TeamOf(s, body)
		if forOtherTeam {
			worth -= safeUnits
		}
		if i == 0 || worth > bestWorth {
			best = spawn
			items = s.Map().SpawnItems[index]
			bestWorth = worth
		}
	}
	return best, items
}

// safety returns the distance from a place to the nearest enemy, up to safeUnits. It is negative if anyone is in the way.
func safety(s *game.Server, body game.Entity, at physics.Vec3) float64 {
	nearest := float64(safeUnits)
	for other, distance := range s.Overlap(at, safeUnits, physics.LayerBody) {
		switch {
		case other == body:
		case distance < crowdedUnits:
			return -2 * safeUnits
		case !allied(s, body, other):
			nearest = min(nearest, distance)
		}
	}
	return nearest
}
