// Package tactical is a shooter for two teams of five, played in rounds with one life each. It has no netcode of its
// own: prediction, lag compensation, hiding enemies and the kill-cam all come from the engine.
//
//	go run ./examples/tactical/cmd/tactical --rtt 150ms
//	go run ./examples/tactical/cmd/tactical-server --bots 9
//
// Start with [New], which lists every part of the game. Then read the files in this order:
//
//	soldier.go     a player's body: spawning, walking and leaning
//	guns.go        lag-compensated bullets that drop and pass through wood
//	damage.go      health, armour, death and the kill-cam
//	grenades.go    frag grenades, and smoke that hides enemies
//	teams.go       joining a team
//	rounds.go      the phases of a round, and who wins it
//	shop.go        money, and a request from client to server
//	spectating.go  what a dead player sees
//	level.go       the walls
//	door.go        a door that swings
//	trooper.go     the animated model
//	bot.go         computer players
//
// This package holds the rules, which the server and every client share. The drawing is in cmd/tactical.
package tactical

import (
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

type (
	vec     = physics.Vec3
	command = game.Command[Input]
)

// Input is what a player holds. A client sends it to the server once a tick.
type Input struct {
	// Each of these is -1, 0 or 1. Up jumps at 1 and crouches at -1, and Lean is positive to the right.
	Forward, Right, Up, Lean float64        `net:"range=-1:1,step=1"`
	Aim                      physics.Angles `net:"aim"`
	Fire, Use, Frag, Smoke   netsync.Button
}

const killCamTime = 3 * time.Second

// New returns the game.
func New() *game.Game[Input] {
	g := game.New[Input]("tactical")

	// State that the server keeps up to date on the clients.
	game.Replicate[Soldier](g)
	game.Replicate[Kit](g)
	game.Replicate[Grenade](g)
	game.Replicate[Smoke](g)
	game.ReplicateSingle[Round](g)

	// Things that happen once. Shots and blasts wait until the picture reaches their tick, so that they match the bodies.
	game.DefineEvent[Fired](g, game.AtViewTime)
	game.DefineEvent[Blast](g, game.AtViewTime)
	game.DefineEvent[Killed](g, game.Reliably)
	game.DefineEvent[Bought](g, game.OnArrival)
	game.DefineEvent[Refused](g, game.OnArrival)
	game.DefineEvent[Struck](g, game.OnArrival)
	game.DefineEvent[Wounded](g, game.OnArrival)
	game.DefineRequest(g, buy)

	g.AddModel(trooper())
	g.Collision = levelCollision()
	g.Movement.Speed = runUnitsPerSecond
	g.ShootFromCamera = true
	g.ReplayLength = killCamTime

	// A client is not sent an enemy that it cannot see, so a wallhack has nothing to show. The radar needs team-mates.
	g.LineOfSight = true
	g.ThroughWalls = isTeamMate

	g.OnLevel = startRound
	g.OnJoin = join
	g.Idle = watchNextOnClick
	g.NewBot = newBot

	// These run for each command: on the server, and ahead of it on the player's own client.
	g.Command.Add("Move", move)
	g.Command.Add("Shoot", shoot)
	g.Command.Add("Throw", throw)
	g.Command.Add("OpenDoor", openDoor)

	// These run once a tick, on the server alone.
	g.Server.Add("Grenades", updateGrenades)
	g.Server.Add("Deploy", deploy)
	g.Server.Add("Spectate", spectate)
	g.Server.Add("Referee", referee)
	return g
}
