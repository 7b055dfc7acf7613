package game

import (
	"time"
	"unsafe"

	"github.com/hindsight/hindsight/physics"
)

// Command is one tick of one player's input, being run for one entity. It runs once on the server, and once or
// more in that player's prediction, so it should depend only on the input and on replicated state.
type Command[I any] struct {
	*World
	Input  I
	Player Player
	// Self is the controlled entity that the command is running for. In a request it is the first, or zero.
	Self Entity

	server *Server
}

// bindCommands lets a world's engine run the game's per-command systems and request handlers.
func bindCommands[I any](g *Game[I], w *World, server *Server) error {
	runner, err := inner(g.Command).Build(w.state.Settle)
	if err != nil {
		return err
	}
	w.runners = append(w.runners, runner)
	c := &Command[I]{World: &World{state: w.state, ofCommand: true}, server: server}
	w.state.RunSystems = func() { runner.Run(c.begin()) }
	w.state.RunRequest = func(requestType int, words []int32) { g.handlers[requestType](c.begin(), words) }
	return nil
}

func (c *Command[I]) begin() *Command[I] {
	run := &c.state.Run
	c.state.Def.Input.Apply(unsafe.Pointer(&c.Input), run.Command.Input)
	c.Player, c.Self = Player{run.Pilot.ID, run.Pilot.Entity}, c.state.Self
	return c
}

// Server returns the server, or false in prediction. Whatever only the server may decide goes behind it.
func (c *Command[I]) Server() (*Server, bool) { return c.server, c.server != nil }

// Rand returns random numbers that are the same on both sides, and that a client cannot choose.
func (c *Command[I]) Rand() *physics.Rand { return &c.state.Run.Rand }

// Eye returns where Self looked from in the picture that was on screen when the command was made.
func (c *Command[I]) Eye() physics.Vec3 { return c.state.RunEye() }

// RoundTrip returns the player's latency, up to the rewind limit. Both sides find the same value.
func (c *Command[I]) RoundTrip() time.Duration {
	return time.Duration(c.state.Run.RoundTripTicks) * time.Second / time.Duration(c.state.TickRate)
}

// Rewind runs a function in the past that the player saw: [World.Cast], [World.Overlap], [World.Pose] and [Seen]
// then answer as the player's screen did, so an entity that the player was not sent is not there. Make all the casts of one shot in one call. The function must not spawn
// entities, add components or change a Transform; everything is restored however it ends.
func (c *Command[I]) Rewind(during func()) { c.RewindFor(0, during) }

// RewindFor is Rewind for a kind of shot, from 0 to 31, that a player can opt out of with [Tuning.OptOut].
func (c *Command[I]) RewindFor(kind uint8, during func()) { c.state.Rewind(kind, during) }

// Borrow lets prediction change an entity that the player does not control, such as something to pick up. Call it
// before the change, which then stands until the server's answer arrives. On the server it does nothing.
func (c *Command[I]) Borrow(e Entity) {
	if c.state.Client != nil {
		c.state.Client.Borrow(e)
	}
}

// Step is what happened in a walk.
type Step struct {
	Jumped bool
	// LandSpeed is that of a fall that ended, or zero.
	LandSpeed float64
	// Launched is set on first touching a jump pad.
	Launched bool
	// Teleported leaves the way to face in the Transform's yaw. Aim is the client's, so it is the host that turns.
	Teleported bool
	// EnteredHurt is set on first touching a hurt volume, and HurtPerSecond for as long as it is touched.
	EnteredHurt   bool
	HurtPerSecond float64
	// Crushed is set while a mover overlaps the walker and there is no room to push it aside.
	Crushed bool
}

// Walk moves Self, which [World.SpawnWalker] made, as Game.Movement says. It rides movers, and obeys the map's
// water, jump pads and teleporters.
func (c *Command[I]) Walk(input physics.MoveInput) Step { return Step(c.state.Walk(c.Self, input)) }
