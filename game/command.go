package game

import (
	"slices"
	"time"
	"unsafe"

	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/plumbing/schedule"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/space"
	"github.com/hindsight/hindsight/internal/sim/walk"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/netsync"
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
	// Scratch for WalkBy.
	part      I
	partWords []int32
}

// commandGame lets the engine run a game's per-command systems and request handlers.
type commandGame[I any] struct {
	command  *Command[I]
	runner   *schedule.Runner[*Command[I]]
	handlers []func(*Command[I], []int32)
	idle     func(*Command[I])
}

func bindCommands[I any](g *Game[I], state *engine.State, s *Server) error {
	runner, err := inner(g.Command).Build(state.EndSystem)
	if err != nil {
		return err
	}
	state.Runners = append(state.Runners, runner)
	state.Commands.Game = &commandGame[I]{&Command[I]{World: newWorld(state, true), server: s}, runner, g.handlers, g.Idle}

	if g.PropRule != nil {
		w := newWorld(state, false)
		state.Props.Rule = func(q space.Query) {
			before := state.Give(q)
			defer state.Give(before)
			g.PropRule(w, q.Asker)
		}
	}
	return nil
}

func (g *commandGame[I]) RunSystems(q space.Query) {
	before := g.command.begin(q)
	defer g.command.state().Give(before)
	g.runner.Run(g.command)
}

func (g *commandGame[I]) RunIdle(q space.Query) {
	if g.idle != nil {
		before := g.command.begin(q)
		defer g.command.state().Give(before)
		g.idle(g.command)
	}
}

func (g *commandGame[I]) RunRequest(q space.Query, request *command.Request) {
	before := g.command.begin(q)
	defer g.command.state().Give(before)
	g.handlers[request.Type](g.command, request.Words)
}

// begin readies the command for the game's code, and returns the query to give back after that.
func (c *Command[I]) begin(q space.Query) (before space.Query) {
	run := c.run()
	c.entities().Def.Input.Apply(unsafe.Pointer(&c.Input), run.Command.Input)
	c.Player = Player{run.Set.PlayerID(), run.Set.Player.Entity}
	c.Self = q.Asker
	return c.state().Give(q)
}

func (c *Command[I]) run() *predict.Run { return c.state().Commands.Last() }

// Server returns the server, or false in prediction. Whatever only the server may decide goes behind it.
func (c *Command[I]) Server() (*Server, bool) { return c.server, c.server != nil }

// Rand returns random numbers that are the same on both sides, and that a client cannot choose.
func (c *Command[I]) Rand() *physics.Rand { return &c.run().Rand }

// Eye returns where Self looked from in the picture that was on screen when the command was made.
func (c *Command[I]) Eye() physics.Vec3 { return c.state().Commands.Eye() }

// Camera returns where to start a shot. Without Game.ShootFromCamera, that is [Command.Eye]. With it, that is the very
// point that the player's picture was drawn from, which differs from the eye after a knockback, a bump or a lost command.
// The server believes the camera only as far as such a cause explains it.
//
// The server also checks each hit from the real eye. If a wall is in the way from there, or the point is out of range, the
// shot misses. Call Camera only to fire, as it costs the command five bytes.
func (c *Command[I]) Camera() physics.Vec3 { return c.state().Commands.Camera() }

// Unheard reports whether the player made this command before it could have heard of what happened at a tick, such as its
// own death. It is false if the command runs on the server over 250 ms after that tick. Let a dead player fire while it is
// true, and two players can kill each other.
func (c *Command[I]) Unheard(tick int64) bool { return c.state().Commands.Unheard(tick) }

// RoundTrip returns the player's latency, up to the rewind limit. Both sides find the same value.
func (c *Command[I]) RoundTrip() time.Duration {
	return time.Duration(c.run().RoundTripTicks) * time.Second / time.Duration(c.entities().TickRate)
}

// ViewTime returns the server time at which the player's screen showed other entities, when the command was made. It
// is within the server's limits, so it is never older than the rewind limit.
func (c *Command[I]) ViewTime() netsync.Time { return c.run().Trusted.View }

// Rewind runs a function in the past that the player saw: [World.Cast], [World.Overlap], [World.Pose] and [Seen] then
// answer as the player's screen did, so an entity that the player was not sent is not there. It reaches back at most
// ServerConfig.MaxRewind, which is 500 ms by default.
//
// Make all the casts of one shot in one call: a Rewind inside another panics. The function must not spawn entities, add
// components or change a Transform. Everything is restored however it ends.
func (c *Command[I]) Rewind(during func()) { c.RewindFor(0, during) }

// RewindFor is Rewind for a kind of shot, from 0 to 31, that a player can opt out of with [Tuning.OptOut].
func (c *Command[I]) RewindFor(kind uint8, during func()) {
	state := c.state()
	state.Commands.Rewind(state.Query(), kind, func(past space.Query) {
		before := state.Give(past)
		defer state.Give(before)
		during()
	})
}

// Borrow lets prediction change or despawn an entity that the player does not control, such as something to pick up
// or to push. Call it on both sides, before the change, which then stands until the server's answer arrives. The player
// draws the entity as changed, and its shots meet it there.
func (c *Command[I]) Borrow(e Entity) { c.state().Commands.Borrow(e) }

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
func (c *Command[I]) Walk(input physics.MoveInput) Step { return c.walk(input, nil) }

// WalkBy is Walk for an input with `subtick` fields: each change to one counts from the moment at which it was made.
// steer says what the player asks for, and is called for each part of the tick.
func (c *Command[I]) WalkBy(steer func(I) physics.MoveInput) Step {
	running := c.run().Command
	format := c.entities().CommandFormat()
	var storage [command.MaxChanges + 1]walk.Part
	parts := storage[:running.ChangeCount+1]
	if len(parts) == 1 {
		parts[0] = walk.Part{MoveInput: steer(c.Input), Share: 1}
		return c.walk(parts[0].MoveInput, parts)
	}
	c.partWords = slices.Grow(c.partWords[:0], len(running.Input))[:len(running.Input)]
	for i := range parts {
		parts[i].Share = format.Part(running, i, c.partWords)
		format.Input.Apply(unsafe.Pointer(&c.part), c.partWords)
		parts[i].MoveInput = steer(c.part)
	}
	return c.walk(parts[len(parts)-1].MoveInput, parts)
}

func (c *Command[I]) walk(input physics.MoveInput, parts []walk.Part) Step {
	step, walked := c.state().Walkers.Walk(c.Self, c.Tick(), input, parts...)
	if !walked && c.server != nil { // a client gets here only through a dishonest server
		panic("Walk needs a walker: make the entity with SpawnWalker")
	}
	return Step(step)
}
