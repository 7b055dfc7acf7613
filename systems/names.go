// Package systems holds the engine's systems. A game uses their names to place its own, or to wrap or replace one:
//
//	g.Server.Add("Patrol", patrol, ecs.Before(systems.MissileThink))
//
// Each system is a file: a server's in internal/tick, such as store_history.go, and a client's in internal/frame, such
// as predict_replay.go. server_tick.go and client_frame.go put them in order.
package systems

// The systems of a server's tick, in order. A game's own run after MissileThink unless it says otherwise.
const (
	ReceiveCommands = "ReceiveCommands" // admits and drops players, and reads their packets
	ThinkBots       = "ThinkBots"       // asks each bot for its input
	RunCommands     = "RunCommands"     // runs the command schedule for every command that is due
	MoveMovers      = "MoveMovers"      // gives the map's doors and lifts their trips, and moves every mover
	StepProps       = "StepProps"       // runs the game's PropRule, and moves every rigid body
	MissileThink    = "MissileThink"    // flies every missile under one shift, and lists their impacts
	RetireMissiles  = "RetireMissiles"  // despawns the missiles that have ended
	MeasureLinks    = "MeasureLinks"    // writes each player's ping and connection flag
	EquipEntities   = "EquipEntities"   // adds the components that others call for, such as History
	ShareProps      = "ShareProps"      // chooses who predicts each prop
	SmoothClients   = "SmoothClients"   // writes Published, extrapolating late players
	StoreHistory    = "StoreHistory"    // copies Published into History
	IndexHistory    = "IndexHistory"    // notes where a rewind can put each entity
	PlotCourses     = "PlotCourses"     // finds the steady motions, which are cheap to send
	KeepStates      = "KeepStates"      // copies what has changed into the store that snapshots are coded from
	SurveyAudiences = "SurveyAudiences" // notes what decides who is sent each entity
	SendSnapshots   = "SendSnapshots"   // sends entities and events
)

// The systems of a client's frame, in order. A game's own run last unless it says otherwise.
const (
	ReceiveSnapshots = "ReceiveSnapshots" // brings the world to the newest server state
	SampleInput      = "SampleInput"      // makes zero or more commands
	PredictReplay    = "PredictReplay"    // runs the commands that the server has not yet
	SendCommands     = "SendCommands"     // sends the commands that the server has yet to run
	Interpolate      = "Interpolate"      // writes Drawn, and nothing else
	DrawMissiles     = "DrawMissiles"     // writes Drawn for the missiles, which it flies ahead of the view
	DropDeparted     = "DropDeparted"     // removes the entities whose end the view has reached
	FireEvents       = "FireEvents"       // fires the events that the view has reached
	SmoothErrors     = "SmoothErrors"     // fades corrections out of Drawn
	FollowGround     = "FollowGround"     // measures how far what the player stands on has turned
	FlyBullets       = "FlyBullets"       // works out where to draw each lightweight missile
)
