// Package island is a third-person game for 25 squads of four, on an island 2 km wide. The last squad alive wins. It has no
// netcode, collision, paths or shaders of its own.
//
//	go run ./examples/island/cmd/island
//	go run ./examples/island/cmd/island-server --bots 99 --max-players 100 --snapshot-rate 30
//
// Start with [New], which lists every part of the game. Then read the files in this order:
//
//	terrain.go   the shape of the ground
//	level.go     what covers it, and the houses and trees that stand on it
//	art.go       the models, which art/build.py makes in Blender
//	soldier.go   a body: walking, and riding in a seat
//	rifles.go    bullets that take time, and drop
//	damage.go    health and death
//	loot.go      things to pick up
//	walls.go     cover that players build
//	jeeps.go     a vehicle with four seats
//	storm.go     the circle that closes
//	match.go     squads, landing, spectating, and who wins
//	sentries.go  NPCs, which guard the villages
//	lookout.go   how those and bots find an enemy
//	bot.go       computer players
//
// This package holds the rules, which the server and every client share. The drawing is in cmd/island.
package island

import (
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

type (
	vec     = physics.Vec3
	command = game.Command[Input]
)

// Metre is a metre, in the engine's units.
const Metre = maps.UnitsPerMetre

// Input is what a player holds. A client sends it to the server once a tick.
type Input struct {
	// Each of these is -1, 0 or 1. Up jumps at 1 and crouches at -1.
	Forward, Right, Up float64        `net:"range=-1:1,step=1"`
	Aim                physics.Angles `net:"aim"`
	// Zoom moves the camera, so like Aim it must be that of the picture in which a shot was fired.
	Zoom                   bool `net:"aim"`
	Fire, Use, Build, Swap netsync.Button
}

// New returns the game.
func New() *game.Game[Input] {
	g := game.New[Input]("island")

	// State that the server keeps up to date on the clients.
	game.Replicate[Soldier](g)
	game.Replicate[Record](g)
	game.Replicate[Loot](g)
	game.Replicate[Wall](g)
	game.ReplicateSingle[Match](g)
	game.ReplicateSingle[Storm](g)

	// State that only the server needs.
	game.Register[bullet](g)
	game.Register[corpse](g)
	game.Register[sentry](g)

	// Things that happen once.
	game.DefineEvent[Wounded](g, game.OnArrival)
	game.DefineEvent[Killed](g, game.Reliably)

	g.Level = level()
	g.AddModel(trooper())
	g.AddVehicle(jeepWheels)
	g.Movement = movement()
	g.ShootFromCamera = true

	// A client is sent only what its camera could see, and its squad.
	g.ViewDistance = 450 * Metre
	g.LineOfSight = true
	g.CameraReach = DrivingBoom.Reach()
	g.GroupThroughWalls = true

	g.OnLevel = startMatch
	g.OnJoin = join
	g.OnLeave = leave
	g.OnContact = runOver
	g.NewBot = newBot

	// These run for each command: on the server, and ahead of it on the player's own client. A driver controls a soldier
	// and a jeep, and each system runs once for each.
	g.Command.Add("Drive", drive)
	g.Command.Add("Move", forSoldiers(move))
	g.Command.Add("Shoot", forSoldiers(shoot))
	g.Command.Add("Build", forSoldiers(build))
	g.Command.Add("Use", forSoldiers(use))

	// These run once a tick, on the server alone.
	g.Server.Add("Wound", wound)
	g.Server.Add("Sentries", runSentries)
	g.Server.Add("Storm", runStorm)
	g.Server.Add("ClearCorpses", clearCorpses)
	g.Server.Add("Land", land)
	g.Server.Add("Spectate", spectate)
	g.Server.Add("Referee", referee)
	return g
}
