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
	// Shots are rewinds that cast a ray or found an overlap. HitsSeen hit on this screen, and the server agreed with HitsConfirmed of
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
	state := c.side
	counted := &state.Stats
	shots := &state.Shots
	stats := Stats{
		Frames: counted.Frames, Snapshots: counted.Snapshots, BytesDown: counted.BytesDown, BytesUp: counted.BytesUp,
		Commands: counted.Commands, MovesRun: counted.MovesRun, MovesReused: counted.MovesReused,
		Mispredictions: counted.Mispredictions, MispredictionsByField: maps.Clone(counted.MispredictionsByField),
		Shots: shots.Fired, HitsSeen: shots.Seen, HitsConfirmed: shots.Confirmed, HitsUnseen: shots.Unseen, HitsLate: shots.Late,
		FrozenShare: float64(counted.FrozenSightings) / float64(max(counted.Sightings, 1)),
		Ping:        state.Ping(), Holding: state.Holding, Mode: state.Mode,
	}
	if state.Sync != nil {
		stats.ViewDelay = time.Duration(state.Sync.DelayTicks() / float64(state.TickRate) * float64(time.Second))
	}
	return stats
}
