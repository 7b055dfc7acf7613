package game

import (
	"cmp"
	"fmt"
	"log/slog"
	"runtime"
	"runtime/debug"
	"time"
	"unsafe"

	"github.com/hindsight/hindsight/internal/engine/replay"

	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/engine"
	"github.com/hindsight/hindsight/internal/plumbing/schedule"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// ClientConfig sets up a client. Every zero field has a default.
type ClientConfig struct {
	Name string
	// Password and Token go to the server's Admit.
	Password, Token string
	// RejoinKey is [Client.RejoinKey] from an earlier connection.
	RejoinKey string
	Tuning    Tuning
	// FindMap, if set, looks for a map on this machine. One that is missing or differs is downloaded.
	FindMap func(name string) (maps.Source, bool)
	// Logger is silent if nil.
	Logger *slog.Logger
}

// Tuning is a player's own netcode options. Every zero field has a default.
type Tuning struct {
	// TimeNudge shortens the view delay, at the price of more extrapolation.
	TimeNudge time.Duration
	// ProjectileNudge draws other players' missiles further ahead, up to the ping.
	ProjectileNudge time.Duration
	// A correction fades over SmoothTime (100 ms), unless it is over SnapUnits (64) or, of a heading that the
	// simulation turns, SnapDegrees (45).
	SmoothTime             time.Duration
	SnapUnits, SnapDegrees float64
	// OptOut has a bit set for each kind of shot (see [Command.RewindFor]) that is not to be compensated.
	OptOut uint32
	// GiveUp is a part of the rewind that the player does without.
	GiveUp time.Duration
	// Off switches off techniques that are a client's own, such as netsync.Prediction. The others are ignored.
	Off netsync.Techniques
}

// Phase is how far a connection has got.
type Phase uint8

// The phases, in order. A change of map goes back to Loading.
const (
	Connecting = Phase(client.Connecting)
	Loading    = Phase(client.Loading)
	Playing    = Phase(client.Playing)
	Ended      = Phase(client.Ended)
)

// Client is one player's side of a match. Its host owns the loop: each frame it calls [Client.Advance], draws,
// and calls [Client.Present]. Neither blocks, but for reading a new map. One goroutine owns it.
type Client[I any] struct {
	*World
	side          *client.Client
	engineSystems []func()
	runner        *schedule.Runner[*Client[I]]
	replay        *replay.Player
	stage         *World // the replay's
	senses        Senses
	presented     []int32
	started       bool
	broken        bool
}

// NewClient joins the server at the other end of a connection.
func NewClient[I any](g *Game[I], conn transport.Conn, config ClientConfig) (*Client[I], error) {
	if err := g.registry.Err(); err != nil {
		return nil, err
	}
	definition := g.definition()
	state := client.New(definition, conn, orSilent(config.Logger))
	state.FindMap = config.FindMap
	state.Hello = control.Hello{
		Protocol: control.Protocol, Game: g.name, Types: definition.Hashes(),
		Name: config.Name, Password: config.Password, Token: config.Token, Rejoin: config.RejoinKey,
	}
	c := &Client[I]{World: newWorld(&engine.State{Core: &state.Core, Client: state}, false), side: state, engineSystems: ready(clientFrame, state), presented: make([]int32, len(state.Input))}
	c.Tune(config.Tuning)
	state.Replays.Listen(c.startReplay)
	var err error
	c.runner, err = inner(g.Client).Build(state.EndSystem)
	if err != nil {
		return nil, err
	}
	c.state().Runners = append(c.state().Runners, c.runner)
	if err := bindCommands(g, c.state(), nil); err != nil {
		return nil, err
	}
	return c, nil
}

// Tune replaces the player's options, before or during play.
func (c *Client[I]) Tune(t Tuning) {
	state := c.side
	state.Tuning = client.Tuning{
		OwnOff: t.Off &^ (netsync.Interpolation - 1), TimeNudge: max(t.TimeNudge, 0), ProjectileNudge: max(t.ProjectileNudge, 0),
		SmoothTime: cmp.Or(max(t.SmoothTime, 0), 100*time.Millisecond), SnapUnits: cmp.Or(t.SnapUnits, 64), SnapDegrees: cmp.Or(t.SnapDegrees, 45),
	}
	state.Pilot.OptOut = t.OptOut
	state.Pilot.GiveUp = t.GiveUp
}

// Advance runs a frame: it takes in snapshots, sends commands, predicts, and works out what to draw. now is a time
// on any clock that does not run backwards, and input is what the player holds.
func (c *Client[I]) Advance(now time.Duration, input I) {
	state := c.side
	if c.broken {
		return
	}
	defer c.survive()
	state.Elapsed = 0
	if c.started {
		state.Elapsed = max(now-state.Now, 0)
	}
	state.Now = now
	c.state().CheckRange(c.state().Def.Input.Capture(unsafe.Pointer(&input), state.Input))
	c.runner.Run(c)
	state.EndFrame()
	c.started = true
}

// survive ends the connection, rather than the program, when a game's system trips on the state that a server has
// sent: a system may assume a component that a dishonest server leaves out.
func (c *Client[I]) survive() {
	cause := recover()
	if failure, ok := cause.(runtime.Error); ok {
		c.broken = true
		c.state().Fault("panic", fmt.Errorf("a client system failed: %w\n%s", failure, debug.Stack()))
		c.side.Fail(transport.ReasonProtocol, fmt.Errorf("the game failed on the server's state: %w", failure))
	} else if cause != nil {
		panic(cause)
	}
}

// Present records that the frame of the last Advance is now on screen, drawn with the `aim` fields of input. The
// next commands, and any click made while it shows, are aimed into that picture.
func (c *Client[I]) Present(input I) {
	if state := c.side; state.Phase == client.Playing {
		c.state().CheckRange(c.state().Def.Input.Capture(unsafe.Pointer(&input), c.presented))
		state.Sampler.Present(state.Frame.Stamp, state.Camera(), c.presented)
	}
}

// Phase returns how far the connection has got.
func (c *Client[I]) Phase() Phase { return Phase(c.side.Phase) }

// Err is nil until the connection ends, and then a *transport.Closed that says why in plain words.
func (c *Client[I]) Err() error { return c.side.Conn.Err() }

// Close leaves the match.
func (c *Client[I]) Close() {
	c.side.Conn.Close(transport.ReasonLeft, "")
	c.side.Phase = client.Ended
}

// RejoinKey is a secret that gets the same player back after a failed link, or "" before the server has answered.
func (c *Client[I]) RejoinKey() string { return c.side.Welcome.Rejoin }

// Player returns this client's player. Its Entity is zero until the first snapshot.
func (c *Client[I]) Player() Player {
	return Player{c.side.Pilot.ID, c.side.Pilot.Entity}
}

// Self returns the first entity that the player controls, or zero.
func (c *Client[I]) Self() Entity { return c.side.Pilot.First() }

// Eye returns where to put a camera that looks from an entity.
func (c *Client[I]) Eye(e Entity) physics.Vec3 { return c.side.DrawnEye(e) }

// Aim rounds angles as a command's first `aim` angle is rounded. Turn the camera by the result, so that the crosshair
// is on the very ray that a shot takes.
func (c *Client[I]) Aim(angles physics.Angles) physics.Angles {
	for _, word := range c.state().Def.Input.Words {
		if word.Aim && word.AngleBits != 0 {
			return physics.Angles{Pitch: word.Round(angles.Pitch), Yaw: word.Round(angles.Yaw), Roll: word.Round(angles.Roll)}
		}
	}
	return angles
}

// ViewTime returns the server time at which other entities are drawn.
func (c *Client[I]) ViewTime() netsync.Time { return c.side.Frame.View }
