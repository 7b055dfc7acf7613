package host

import (
	"fmt"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/plumbing/letters"
)

// Report is what a run measured, over all its connections. Scripts rely on its JSON.
type Report struct {
	Snapshots      int64 `json:"snapshots"`
	Commands       int64 `json:"commands"`
	Frames         int64 `json:"frames"`
	PingMillis     int64 `json:"ping_ms"`
	Shots          int64 `json:"shots"`
	HitsSeen       int64 `json:"hits_seen"`
	HitsConfirmed  int64 `json:"hits_confirmed"`
	HitsLate       int64 `json:"hits_late"`
	HitsUnseen     int64 `json:"hits_unseen"`
	Mispredictions int64 `json:"mispredictions"`
	BytesDown      int64 `json:"bytes_down"`
	BytesUp        int64 `json:"bytes_up"`
}

func (r *Report) add(s game.Stats) {
	r.Snapshots += s.Snapshots
	r.Commands += s.Commands
	r.Frames += s.Frames
	r.Shots += s.Shots
	r.HitsSeen += s.HitsSeen
	r.HitsConfirmed += s.HitsConfirmed
	r.HitsLate += s.HitsLate
	r.HitsUnseen += s.HitsUnseen
	r.Mispredictions += s.Mispredictions
	r.BytesDown += s.BytesDown
	r.BytesUp += s.BytesUp
	if s.Frames > 0 {
		r.PingMillis = s.Ping.Milliseconds()
	}
}

// String is the report for people.
func (r Report) String() string {
	return fmt.Sprintf(`%s, %s and %s at a ping of %d ms
%s: %d hit on screen and the server confirmed %d of those, and %d came too late; %d hit only on the server
%s; %d bytes down and %d up`,
		letters.Count(r.Frames, "frame"), letters.Count(r.Commands, "command"), letters.Count(r.Snapshots, "snapshot"), r.PingMillis,
		letters.Count(r.Shots, "shot"), r.HitsSeen, r.HitsConfirmed, r.HitsLate, r.HitsUnseen,
		letters.Count(r.Mispredictions, "misprediction"), r.BytesDown, r.BytesUp)
}
