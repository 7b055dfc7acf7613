package game

import (
	"cmp"
	"fmt"
	"iter"
	"log/slog"
	"runtime"
	"runtime/debug"
	"time"
	"unsafe"

	"github.com/hindsight/hindsight/internal/engine/replay"

	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/client/bullets"
	"github.com/hindsight/hindsight/internal/client/session"
	"github.com/hindsight/hindsight/internal/client/smoothing"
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
	Connecting = Phase(session.Connecting)
	Loading    = Phase(session.Loading)
	Playing    = Phase(session.Playing)
	Ended      = Phase(session.Ended)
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
	broken        bool
}

// NewClient joins the server at the other end of a connection.
func NewClient[I any](g *Game[I], conn transport.Conn, config ClientConfig) (*Client[I], error) {
	if err := g.registry.Err(); err != nil {
		return nil, err
	}
	definition := g.definition()
	hello := control.Hello{
		Protocol: control.Protocol, Game: g.name, Types: definition.Hashes(),
		Name: config.Name, Password: config.Password, Token: config.Token, Rejoin: config.RejoinKey,
	}
	side := client.New(definition, conn, hello, orSilent(config.Logger))
	side.Session.Host.FindMap = config.FindMap
	c := &Client[I]{
		World: newWorld(&engine.State{Core: side.Core, Client: side}, false), side: side,
		engineSystems: engine.MakeAll(engineSystems.Client, side), presented: make([]int32, len(side.Controls.Held())),
	}
	c.Tune(config.Tuning)
	side.Session.Replays.Listen(c.startReplay)

	var err error
	c.runner, err = inner(g.Client).Build(side.EndSystem)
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
	const clientsOwn = ^(netsync.Interpolation - 1)
	side := c.side
	*side.Tuning = client.Tuning{Off: t.Off & clientsOwn, ProjectileNudge: max(t.ProjectileNudge, 0)}
	side.Timeline.Nudge = max(t.TimeNudge, 0)
	side.Smoother.Limits = smoothing.Limits{
		FadeTime: cmp.Or(max(t.SmoothTime, 0), 100*time.Millisecond), SnapUnits: cmp.Or(t.SnapUnits, 64), SnapDegrees: cmp.Or(t.SnapDegrees, 45),
	}
	side.Predicted.Preferences.OptOut = t.OptOut
	side.Predicted.Preferences.GiveUp = t.GiveUp
}

// Advance runs a frame: it takes in snapshots, sends commands, predicts, and works out what to draw. now is a time
// on any clock that does not run backwards, and input is what the player holds.
func (c *Client[I]) Advance(now time.Duration, input I) {
	if c.broken {
		return
	}
	defer c.survive()
	c.side.Timeline.BeginFrame(now)
	c.capture(&input, c.side.Controls.Held())
	c.runner.Run(c)
	c.side.EndFrame()
}

func (c *Client[I]) capture(input *I, words []int32) {
	c.entities().CheckRange(c.entities().Def.Input.Capture(unsafe.Pointer(input), words))
}

// survive ends the connection, rather than the program, when a game's system trips on the state that a server has
// sent: a system may assume a component that a dishonest server leaves out.
func (c *Client[I]) survive() {
	cause := recover()
	if failure, ok := cause.(runtime.Error); ok {
		c.broken = true
		c.entities().Fault("panic", fmt.Errorf("a client system failed: %w\n%s", failure, debug.Stack()))
		c.side.Session.Close(transport.ReasonProtocol, "the game failed on the server's state: "+failure.Error())
	} else if cause != nil {
		panic(cause)
	}
}

// Present records that the frame of the last Advance is now on screen, drawn with the `aim` fields of input. The
// next commands, and any click made while it shows, are aimed into that picture.
func (c *Client[I]) Present(input I) {
	if side := c.side; side.Session.Playing() {
		c.capture(&input, c.presented)
		side.Controls.Present(side.Screen.View().Stamp, side.Screen.Camera(), c.presented)
	}
}

// Phase returns how far the connection has got.
func (c *Client[I]) Phase() Phase { return Phase(c.side.Session.Phase()) }

// Err is nil until the connection ends, and then a *transport.Closed that says why in plain words.
func (c *Client[I]) Err() error { return c.side.Session.Conn().Err() }

// Close leaves the match.
func (c *Client[I]) Close() { c.side.Session.Close(transport.ReasonLeft, "") }

// RejoinKey is a secret that gets the same player back after a failed link, or "" before the server has answered.
func (c *Client[I]) RejoinKey() string { return c.side.Session.Welcome().Rejoin }

// Player returns this client's player. Its Entity is zero until the first snapshot.
func (c *Client[I]) Player() Player {
	return Player{c.side.Predicted.PlayerID(), c.side.Predicted.Player.Entity}
}

// Self returns the first entity that the player controls, or zero.
func (c *Client[I]) Self() Entity { return c.side.Predicted.First() }

// Eye returns where to put a camera that looks from an entity.
func (c *Client[I]) Eye(e Entity) physics.Vec3 { return c.side.Screen.Eye(e) }

// Aim rounds angles as a command's first `aim` angle is rounded. Turn the camera by the result, so that the crosshair
// is on the very ray that a shot takes.
func (c *Client[I]) Aim(angles physics.Angles) physics.Angles {
	for _, word := range c.entities().Def.Input.Words {
		if word.Aim && word.AngleBits != 0 {
			return physics.Angles{Pitch: word.Round(angles.Pitch), Yaw: word.Round(angles.Yaw), Roll: word.Round(angles.Roll)}
		}
	}
	return angles
}

// ViewTime returns the server time at which other entities are drawn.
func (c *Client[I]) ViewTime() netsync.Time { return c.side.Screen.View().View }

// SeenImpact is the end of one of the player's own Rewound missiles, on its screen.
type SeenImpact struct {
	Hit
	// Missile may have gone already.
	Missile Entity
	// Predicted is set if the client found it for itself, ahead of the server. If the server then disagrees, it is visited
	// once more, with Withdrawn set and the same Key. The server's own impact, if there is one, follows with another Key,
	// and has no Zone.
	Predicted, Withdrawn bool
	Key                  uint64
}

// Impacts visits the impacts of the player's own Rewound missiles in the last Advance, for dust and hit markers. Damage
// is the server's to deal, from [Server.Impacts].
func (c *Client[I]) Impacts() iter.Seq[SeenImpact] {
	return func(yield func(SeenImpact) bool) {
		for _, impact := range c.side.Bullets.Impacts() {
			if !yield(SeenImpact{Hit(impact.Hit), impact.Missile, impact.Predicted, impact.Withdrawn, impact.Key}) {
				return
			}
		}
	}
}

// Bullet is a Lightweight missile in one frame. Another player's bullet is an estimate: it stops at solids, but passes through
// players and other targets. To show who was hit, send an event of your own.
type Bullet struct {
	// Shooter may have gone since.
	Shooter Entity
	// It started at Muzzle. In this frame it has flown from From to To.
	Muzzle, From, To physics.Vec3
	// Fired is set in its first frame and Ended in its last, which may be the same. HitWall is set with Ended if it has
	// met a solid, which faces along Normal.
	Fired, Ended, HitWall bool
	Normal                physics.Vec3
}

// Bullets visits the Lightweight missiles to draw: the player's own, and those of every shooter that it is sent. A frame has at
// most 4,096.
func (c *Client[I]) Bullets() iter.Seq[Bullet] {
	return func(yield func(Bullet) bool) {
		c.side.Bullets.Tracers(func(drawn bullets.Drawn) bool { return yield(Bullet(drawn)) })
	}
}
