package game

import (
	"maps"
	"time"

	"github.com/hindsight/hindsight/netsync"
)

// Stats is what a client has counted since it connected, and measures now.
type Stats struct {
	Frames, Snapshots int64
	// The bytes are the game's own, without the transport's.
	BytesDown, BytesUp int64
	// MovesRun counts each run of a command in prediction; MovesReused, each that a snapshot spared from a replay.
	Commands, MovesRun, MovesReused int64
	Mispredictions                  int64
	// MispredictionsByField counts the first field that differed in each misprediction, as "Component.Field".
	MispredictionsByField map[string]int64
	// Shots are rewinds that cast a ray or found an overlap, and Rewound missiles that have ended. HitsSeen hit on this screen, and the server agreed with HitsConfirmed of
	// those. HitsUnseen hit only on the server.
	Shots, HitsSeen, HitsConfirmed, HitsUnseen int64
	// HitsLate hit on this screen and in the rewind, but on a target that was no longer one. They are not confirmed.
	HitsLate int64
	// FrozenShare is how often a moving entity was held for want of a newer sample.
	FrozenShare float64
	// Ping leaves out waits for a tick or a frame. ViewDelay is how far drawing stays behind arriving snapshots.
	Ping, ViewDelay time.Duration
	// Holding is set while so many commands are unacknowledged that prediction has stopped.
	Holding bool
	// Mode is the server's.
	Mode netsync.Mode
}

// Stats returns the client's counts.
func (c *Client[I]) Stats() Stats {
	side := c.side
	drawn := side.Screen.Counts
	traffic := side.Session.Traffic()
	predicted := side.Predictor.Counts()
	shots := side.Shots.Counts()
	return Stats{
		Frames: drawn.Frames, Snapshots: side.Replica.Counts().Snapshots, BytesDown: traffic.BytesDown, BytesUp: traffic.BytesUp,
		Commands: side.Controls.Made(), MovesRun: predicted.MovesRun, MovesReused: predicted.MovesReused,
		Mispredictions: predicted.Mispredictions.Total, MispredictionsByField: maps.Clone(predicted.Mispredictions.ByField),
		Shots: shots.Fired, HitsSeen: shots.Seen, HitsConfirmed: shots.Confirmed, HitsUnseen: shots.Unseen, HitsLate: shots.Late,
		FrozenShare: float64(drawn.FrozenSightings) / float64(max(drawn.Sightings, 1)),
		Ping:        side.World.Ping(side.Predicted.PlayerID()), ViewDelay: side.Timeline.ViewDelay(),
		Holding: side.Predictor.Holding(), Mode: side.World.Mode,
	}
}

// Speed returns how fast the match runs beside real time: 1, or less while the server is overloaded and runs in slow
// motion. The client follows by itself; a game need only tell the player.
func (c *Client[I]) Speed() float64 { return c.side.Timeline.Speed() }
