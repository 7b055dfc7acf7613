// Package client puts a client's parts together. Each part is a package in this folder, and owns its state. A system
// is given the parts that it uses, never the whole.
package client

import (
	"log/slog"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/client/bullets"
	"github.com/hindsight/hindsight/internal/client/input"
	"github.com/hindsight/hindsight/internal/client/prediction"
	"github.com/hindsight/hindsight/internal/client/replica"
	"github.com/hindsight/hindsight/internal/client/screen"
	"github.com/hindsight/hindsight/internal/client/session"
	"github.com/hindsight/hindsight/internal/client/shots"
	"github.com/hindsight/hindsight/internal/client/smoothing"
	"github.com/hindsight/hindsight/internal/client/timeline"
	"github.com/hindsight/hindsight/internal/sim/core"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/proppredict"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
)

// trailCommands lets the oldest replayed command still find its eye.
const trailCommands = world.MaxPredicted + 32

// Client holds the parts of a client.
type Client struct {
	*core.Core
	Session   *session.Session
	Timeline  *timeline.Timeline
	Controls  *input.Controls
	Replica   *replica.Replica
	Predicted *predict.Set
	Predictor *prediction.Predictor
	Events    *predict.Events
	Smoother  *smoothing.Smoother
	Screen    *screen.Screen
	Shots     *shots.Log
	Bullets   *bullets.Tracker
	Tuning    *Tuning
}

// Tuning holds those of a player's options that no one part owns. They may change while playing.
type Tuning struct {
	// Off is switched off beside what the server has.
	Off netsync.Techniques
	// ProjectileNudge draws other players' missiles further ahead.
	ProjectileNudge time.Duration
}

// New returns a client that has yet to say its hello.
func New(def *world.Definition, conn transport.Conn, hello control.Hello, log *slog.Logger) *Client {
	untilTold := control.Rules{TickRate: 60, SnapshotRate: 60, MaxRewind: time.Second, MaxViewDelay: time.Second}
	w := world.New(def, untilTold, log)
	w.Replica = true

	c := &Client{Predicted: &predict.Set{}, Shots: &shots.Log{}, Tuning: &Tuning{}}
	c.Core = core.New(w, side{c}, trailCommands)
	c.Session = session.New(w, conn, hello)
	c.Timeline = timeline.New(w)
	c.Controls = input.New(w)
	c.Events = predict.NewEvents(w)
	c.Smoother = smoothing.New(w)
	c.Replica = replica.New(c.Space, c.Walkers, c.Smoother)
	c.Screen = screen.New(c.Space, c.Predicted, c.Replica, c.Timeline, c.Smoother)
	c.Bullets = bullets.New(c.Core, c.Predicted, c.Replica, c.Controls)
	c.Predictor = prediction.New(prediction.Parts{
		Space: c.Space, Set: c.Predicted, Members: c.Members, Commands: c.Commands, Events: c.Events,
		Props:   proppredict.NewSimulator(c.Space, c.Props, c.Commands, c.PropFader, c.Replica, c.Predicted),
		Replica: c.Replica, Controls: c.Controls, Timeline: c.Timeline,
	})

	c.FrameEnded.Listen(func(struct{}) { c.Events.EndFrame() })
	c.Session.Welcomes.Listen(c.start)
	c.Session.Offers.Listen(func(offer control.Level) { c.Timeline.Know(offer.Tick, c.Timeline.Now()) })
	c.Session.Events.Listen(c.Events.Arrive)
	return c
}

// start gives the parts what they need of the server's welcome.
func (c *Client) start(welcome session.Welcomed) {
	c.Predicted.Player.ID = components.ID(welcome.Player)
	c.Predicted.Seed = welcome.Seed
	c.Controls.Outbox().TickRate = welcome.TickRate
	c.Replica.Start(welcome.FirstSeq)
	c.Screen.Start()
	c.Timeline.Start(welcome.RoundTrip)
}

// Despawn is World.Despawn. What the player's own commands have made, they may remove without a Borrow.
func (c *Client) Despawn(e world.Entity) {
	w := c.World
	if w.Alive(e) && w.Spawned.Has(e) && w.Spawned.Get(e).Player == c.Predicted.PlayerID() {
		c.Commands.Borrow(e)
	}
	w.Despawn(e)
}
