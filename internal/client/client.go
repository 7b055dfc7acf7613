// Package client holds a client's state, in parts by concern. Package frame runs the frame on it.
package client

import (
	"log/slog"
	"time"

	"github.com/hindsight/hindsight/internal/sim/core"
	"github.com/hindsight/hindsight/internal/sim/level"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/rewind"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/clock"
	"github.com/hindsight/hindsight/internal/wire/command"
	"github.com/hindsight/hindsight/internal/wire/control"
	"github.com/hindsight/hindsight/internal/wire/pace"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics/maps"
)

// trailCommands lets the oldest replayed command still find its eye.
const trailCommands = world.MaxPredicted + 32

// Client is the state of a client.
type Client struct {
	core.Core
	Session
	Clocks
	Controls
	Prediction
	Screen
	Tuning

	Receiver *snapshot.Receiver
	// Datagrams hears of every one that is applied.
	Datagrams world.Signal[Arrival]
	Events    predict.Events
	Shots     ShotLog
	Stats     Stats
}

// Arrival is a datagram and its size.
type Arrival struct {
	snapshot.Datagram
	Bytes int
}

// Phase is game.Phase.
type Phase uint8

// The phases of a connection.
const (
	Connecting Phase = iota
	Loading
	Playing
	Ended
)

// Session is the connection, and how far its handshake has got.
type Session struct {
	Conn transport.Conn
	// FindMap, if set, looks for a map on this machine before it is downloaded.
	FindMap func(name string) (maps.Source, bool)

	Phase                Phase
	Hello                control.Hello
	HelloAt, PreferredAt time.Duration
	Greeted              bool
	Welcome              control.Welcome
	Offer                control.Level
	// Download holds the bytes of Offer that have arrived.
	Download []byte
	// Downloads, if set, keeps what is downloaded.
	Downloads *level.Downloads
	// CanDraw, if set, keeps the client out of a level until its host is able to show it.
	CanDraw func(*maps.Map) bool
	// Loaded is set once the client has the level of Offer, and Entered once it has told the server so.
	Loaded, Entered bool
	// Replay holds the bytes of one that is arriving, and Replays hears of each that is whole.
	Replay  []byte
	Replays world.Signal[[]byte]
}

// Clocks relates the host's time to the server's.
type Clocks struct {
	// Now is the host's clock, and Elapsed the time since the frame before.
	Now, Elapsed time.Duration
	Sync         *clock.Sync
	// KnownTick was the server's at KnownAt.
	KnownTick int64
	KnownAt   time.Duration
	SeqTicks  rewind.SeqTicks
	// Playback, when not zero, is the time of a demo to draw. The client then makes no commands.
	Playback netsync.Time
}

// Controls turns the host's input into commands.
type Controls struct {
	// Input is the host's for this frame.
	Input      []int32
	Sampler    *command.Sampler
	Outbox     *command.Outbox
	SentAt     [command.Kept]time.Duration // by command
	LastSentAt time.Duration
	Pace       pace.Limit
	// Echoed is the newest command of a packet that the server has, which need not be repeated.
	Echoed int64
}

// Tuning is what a player may change while playing.
type Tuning struct {
	OwnOff          netsync.Techniques
	TimeNudge       time.Duration
	ProjectileNudge time.Duration
	SmoothTime      time.Duration
	SnapUnits       float64
	SnapDegrees     float64
}

// Stats count from the start of the connection.
type Stats struct {
	Frames, Snapshots, Datagrams, BytesDown, BytesUp int64
	Commands, MovesRun, MovesReused, Mispredictions  int64
	// Sightings counts each moving entity in each frame, and FrozenSightings those that were held.
	Sightings, FrozenSightings int64
	MispredictionsByField      map[string]int64
}

// New returns a client that has not yet spoken.
func New(def *world.Definition, conn transport.Conn, log *slog.Logger) *Client {
	c := &Client{}
	untilTold := control.Rules{TickRate: 60, SnapshotRate: 60, MaxRewind: time.Second, MaxViewDelay: time.Second}
	c.Core = core.New(def, untilTold, log, (*side)(c), trailCommands)
	c.Replica = true
	c.Conn = conn
	c.Stats.MispredictionsByField = map[string]int64{}
	c.SetCommandFormat(c.CommandFormat())
	c.init(c)
	c.Props.Pilot = &c.Pilot
	return c
}

// SetCommandFormat readies the controls, before the first frame.
func (c *Client) SetCommandFormat(format command.Format) {
	c.Input, c.Sampler, c.Outbox = make([]int32, len(format.Input.Words)), command.NewSampler(format.Input), command.NewOutbox(format)
}

// LocalTicks returns a time on the host's clock in ticks.
func (c *Client) LocalTicks(at time.Duration) float64 { return at.Seconds() * float64(c.TickRate) }

// Fail ends the connection.
func (c *Client) Fail(reason transport.Reason, err error) {
	c.Conn.Close(reason, err.Error())
	c.Phase = Ended
}

// Stamp returns the recipe of a picture drawn now.
func (c *Client) Stamp() command.Stamp {
	stamp := command.Stamp{
		View: netsync.Time(c.Sync.View.Now * float64(netsync.OneTick)),
		Eye:  netsync.Time(c.Sync.Command.Now*float64(netsync.OneTick)) - netsync.OneTick,
		Held: c.Receiver.Held(),
	}
	if c.Playback != 0 {
		stamp.View = c.Playback
		stamp.Eye = c.Playback
	} else if c.Off.Has(netsync.Interpolation) {
		stamp.View = netsync.AtTick(c.Receiver.NewestTick())
	}
	return stamp
}

// Ping returns the round trip that the server has measured.
func (c *Client) Ping() time.Duration {
	if e, alive := c.Entity(c.Pilot.ID); alive && c.Connection.Has(e) {
		return time.Duration(c.Connection.Get(e).PingMillis) * time.Millisecond
	}
	return 0
}
