// Package systems holds the engine's systems, one to a file. A game uses their names to place its own:
//
//	g.Server.Add("Patrol", patrol, ecs.Before(systems.MissileThink))
package systems

import (
	"github.com/hindsight/hindsight/ecs"
	"github.com/hindsight/hindsight/internal/sim"
)

// The systems of a server's tick, in order. A game's own run before SmoothClients unless it says otherwise.
const (
	ReceiveCommands = "ReceiveCommands" // admits and drops players, and reads their packets
	ThinkBots       = "ThinkBots"       // asks each bot for its input
	RunCommands     = "RunCommands"     // runs the command schedule for every command that is due
	MoveMovers      = "MoveMovers"      // gives the map's doors and lifts their trajectories
	MissileThink    = "MissileThink"    // flies every missile under one shift, and lists their impacts
	SmoothClients   = "SmoothClients"   // writes Published, extrapolating late players
	StoreHistory    = "StoreHistory"    // copies Published into History
	SendSnapshots   = "SendSnapshots"   // sends entities and events
)

// The systems of a client's frame, in order. A game's own run last unless it says otherwise.
const (
	ReceiveSnapshots = "ReceiveSnapshots" // brings the world to the newest server state
	SampleInput      = "SampleInput"      // makes and sends zero or more commands
	PredictReplay    = "PredictReplay"    // runs the commands that the server has not yet
	Interpolate      = "Interpolate"      // writes Drawn, and nothing else
	SmoothErrors     = "SmoothErrors"     // fades corrections out of Drawn
)

func init() {
	sim.ServerFrame = []sim.System[*sim.Server]{
		{Name: ReceiveCommands, Run: receiveCommands},
		{Name: ThinkBots, Run: thinkBots, Options: after(ReceiveCommands, "bots see who has joined")},
		{Name: RunCommands, Run: runCommands, Options: append(after(ThinkBots, "it needs every player's input"), ecs.Shifts())},
		{Name: MoveMovers, Run: moveMovers, Options: after(RunCommands, "players set off doors and lifts")},
		{Name: MissileThink, Run: missileThink, Options: append(after(MoveMovers, "missiles fly after all other movement"), ecs.Shifts())},
		{Name: SmoothClients, Run: smoothClients, Options: after(MissileThink, "it publishes the tick's final poses")},
		{Name: StoreHistory, Run: storeHistory, Options: after(SmoothClients, "history must hold what is published")},
		{Name: SendSnapshots, Run: sendSnapshots, Options: after(StoreHistory, "a pose is stored before anyone can aim at it")},
	}
	sim.ClientFrame = []sim.System[*sim.Client]{
		{Name: ReceiveSnapshots, Run: receiveSnapshots},
		{Name: SampleInput, Run: sampleInput, Options: after(ReceiveSnapshots, "a packet acknowledges the newest snapshot")},
		{Name: PredictReplay, Run: predictReplay, Options: append(after(SampleInput, "it runs the new commands"), ecs.Shifts())},
		{Name: Interpolate, Run: interpolate, Options: after(PredictReplay, "one's own entities are drawn from prediction")},
		{Name: SmoothErrors, Run: smoothErrors, Options: after(Interpolate, "it adds to the drawn pose")},
	}
}

func after(system, reason string) []ecs.Option {
	return []ecs.Option{ecs.After(system).Because(reason)}
}
