package sim

import (
	"log/slog"
	"slices"
	"time"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/netsync/clock"
	"github.com/hindsight/hindsight/internal/netsync/command"
	"github.com/hindsight/hindsight/internal/netsync/control"
	"github.com/hindsight/hindsight/internal/netsync/snapshot"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/netsync/transport"
	"github.com/hindsight/hindsight/physics"
	"github.com/hindsight/hindsight/physics/maps"
)

// Phase is game.Phase.
type Phase uint8

// The phases of a connection.
const (
	Connecting Phase = iota
	Loading
	Playing
	Ended
)

// Client is the state of a client.
type Client struct {
	World
	Pilot Pilot
	Conn  transport.Conn
	Tuning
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
	// Entered is set once the client has the level of Offer.
	Entered bool

	// Now is the host's clock, and Elapsed the time since the frame before.
	Now, Elapsed time.Duration
	// Input is the host's input for this frame.
	Input []int32

	Receiver *snapshot.Receiver
	Outbox   *command.Outbox
	Sampler  *command.Sampler
	Sync     *clock.Sync
	// KnownTick was the server's at KnownAt.
	KnownTick  int64
	KnownAt    time.Duration
	SeqTicks   SeqTicks
	SentAt     [command.Kept]time.Duration // by command
	LastSentAt time.Duration

	Prediction
	// Playback, when not zero, is the time of a demo to draw. The client then makes no commands.
	Playback netsync.Time
	// Frame is the picture that was drawn last.
	Frame  View
	Events Events
	Shots  ShotLog
	Stats  ClientStats
	// OnDatagram, if set, hears of every datagram that is applied.
	OnDatagram func(d snapshot.Datagram, bytes int)

	replicas []Replica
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

// ClientStats count from the start of the connection.
type ClientStats struct {
	Frames, Snapshots, Datagrams, BytesDown, BytesUp int64
	Commands, MovesRun, MovesReused, Mispredictions  int64
	// Sightings counts each moving entity in each frame, and FrozenSightings those that were held.
	Sightings, FrozenSightings int64
	MispredictionsByField      map[string]int64
}

// Prediction is how far a client has predicted, and what the server has said since.
type Prediction struct {
	// Acked is the command that the newest own state follows; Predicted is the one that the world follows.
	Acked, Predicted int64
	// FirstRun is the newest command that has run at least once.
	FirstRun   int64
	ReceiptSeq int64
	// Own is the newest own state, while Fresh says that PredictReplay has yet to look at it.
	Own   []components.ID
	Fresh bool
	// Holding is set while too many commands are unacknowledged to predict more.
	Holding  bool
	Spawns   []PredictedSpawn
	Borrowed []Borrowed
	// Scratch for the command being predicted.
	Neutral       command.Command
	RequestCursor int
}

// PredictedSpawn is an entity that a command made and the server has not yet confirmed.
type PredictedSpawn struct {
	Key     components.Spawned
	Command int64
	Entity  Entity
	Orphan  bool // a replay has undone its command and not yet made it again
}

// Borrowed is someone else's entity that a command has changed in prediction.
type Borrowed struct {
	ID      components.ID
	Command int64
	// AckTick is the server's tick once the command is known to have run.
	AckTick int64
}

// Replica is what a client remembers of one slot's entity.
type Replica struct {
	// Departed is set once the server has removed it. It stays until the view reaches that.
	Departed bool
	// Merging is set while a predicted entity is drawn in place of the server's.
	Merging bool
}

// Correction is the part of a drawn pose that is still fading out after a misprediction.
type Correction struct {
	Offset physics.Vec3
	Yaw    float64
	// Left is the share of Offset and Yaw that is still shown.
	Left float64
}

// NewClient returns a client that has not yet spoken.
func NewClient(def *Definition, conn transport.Conn, log *slog.Logger) *Client {
	c := &Client{Conn: conn, Input: make([]int32, len(def.Input.Words))}
	c.init(def, log)
	c.Client, c.Stats.MispredictionsByField = c, map[string]int64{}
	c.Rules = control.Rules{TickRate: 60, SnapshotRate: 60, MaxRewind: time.Second, MaxViewDelay: time.Second} // until the server says
	c.Outbox, c.Sampler = command.NewOutbox(c.CommandFormat()), command.NewSampler(def.Input)
	c.Neutral.Input = make([]int32, len(def.Input.Words))
	c.Frame = View{World: &c.World, Viewer: &c.Pilot}
	return c
}

// Replica returns what is remembered of an id's slot.
func (c *Client) Replica(id components.ID) *Replica {
	for snapshot.Slot(uint32(id)) >= len(c.replicas) {
		c.replicas = append(c.replicas, Replica{})
	}
	return &c.replicas[snapshot.Slot(uint32(id))]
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
		stamp.View, stamp.Eye = c.Playback, c.Playback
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

// predictSpawn reuses the entity that the same command made before a replay, so that exactly one is ever drawn.
func (c *Client) predictSpawn(key components.Spawned) Entity {
	for i := range c.Spawns {
		if spawn := &c.Spawns[i]; spawn.Key == key && c.Alive(spawn.Entity) {
			spawn.Orphan = false
			c.Reshape(spawn.Entity, 0)
			return spawn.Entity
		}
	}
	e := c.Arche.NewEntity(c.Drawn.ID)
	c.Spawns = append(c.Spawns, PredictedSpawn{Key: key, Command: c.Tick, Entity: e})
	return e
}

// Borrow keeps the server's states off an entity until they can include what the running command does to it.
func (c *Client) Borrow(e Entity) {
	id := c.ID(e)
	if id == 0 || id == c.Pilot.ID || c.Pilot.SeatOf(id) != nil {
		return
	}
	c.Borrowed = append(slices.DeleteFunc(c.Borrowed, func(b Borrowed) bool { return b.ID == id }), Borrowed{ID: id, Command: c.Tick})
}

// Borrows reports whether prediction has changed an entity that the player does not control.
func (c *Client) Borrows(id components.ID) bool {
	return slices.ContainsFunc(c.Borrowed, func(b Borrowed) bool { return b.ID == id })
}

// DrawnEye returns where an entity is drawn looking from.
func (c *Client) DrawnEye(e Entity) physics.Vec3 {
	seat := c.Pilot.SeatOf(c.ID(e))
	if seat == nil {
		pose, _ := c.Pose(e)
		if c.Alive(e) && pose.Shape.Kind == physics.ShapeBox { // someone else's walker, for a spectator
			return pose.Origin.Add(physics.Vec3{Z: c.Def.Move.EyeHeight(pose.Shape.B.Z < c.Def.Move.Standing.Max.Z)})
		}
		return pose.Origin
	}
	eye := c.Frame.EyeOf(seat)
	if correction := c.Correction.Get(e); correction != nil {
		eye = eye.AddScaled(correction.Offset, correction.Left)
	}
	return eye
}
