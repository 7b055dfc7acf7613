// Package shots compares what a client saw of its shots with what the server said.
package shots

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// Kept is how many shots a log remembers.
const Kept = 64

// Shot is a shot as the client saw it, with the server's verdict once that has come.
type Shot struct {
	predict.Shot
	Verdict world.ShotVerdict
	Judged  bool
}

// Counts are since the start of the connection.
type Counts struct {
	// Seen counts the shots that hit on this screen. The server agreed with Confirmed of those, and found Late of them
	// on a target that was no longer one. Unseen hit only on the server.
	Fired, Seen, Confirmed, Late, Unseen int64
}

// Log is a client's shots.
type Log struct {
	// RecordedFrom is how many were fired before the newest demo began, which numbers its shots from zero.
	RecordedFrom int64

	recent [Kept]Shot
	counts Counts
}

// Counts returns the log's.
func (l *Log) Counts() Counts { return l.counts }

// At returns one of the last Kept shots, by its number from zero.
func (l *Log) At(number int64) *Shot { return &l.recent[number%Kept] }

// Add takes a shot that the client has fired.
func (l *Log) Add(shot *predict.Shot) {
	*l.At(l.counts.Fired) = Shot{Shot: *shot}
	l.counts.Fired++
	if shot.Hit != 0 {
		l.counts.Seen++
	}
}

// Judge takes the server's verdict on a shot of a command.
func (l *Log) Judge(command int64, verdict world.ShotVerdict) {
	var seen components.ID
	for i := range l.recent {
		if shot := &l.recent[i]; shot.Command == command && shot.Index == verdict.Index && !shot.Judged {
			shot.Verdict = verdict
			shot.Judged = true
			seen = shot.Hit
		}
	}
	switch {
	case verdict.Hit == 0:
	case verdict.Hit != seen:
		l.counts.Unseen++
	case verdict.Late:
		l.counts.Late++
	default:
		l.counts.Confirmed++
	}
}
