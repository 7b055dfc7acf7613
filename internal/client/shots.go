package client

import (
	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/world"
)

// ShotLog compares what a client saw of its shots with what the server said.
type ShotLog struct {
	// Recent is a ring of the last shots; Fired counts all of them.
	Recent                               [64]JudgedShot
	Fired, Seen, Confirmed, Late, Unseen int64
	// RecordedFrom is how many were fired before the newest demo began, which numbers its shots from zero.
	RecordedFrom int64
}

// JudgedShot is a shot as the client saw it, with the server's verdict once that has come.
type JudgedShot struct {
	predict.Shot
	Verdict world.Verdict
	Judged  bool
}

func (l *ShotLog) fired(shot *predict.Shot) {
	l.Recent[l.Fired%int64(len(l.Recent))] = JudgedShot{Shot: *shot}
	l.Fired++
	if shot.Hit != 0 {
		l.Seen++
	}
}

// Judge takes the server's verdict on a shot of a command.
func (l *ShotLog) Judge(command int64, verdict world.Verdict) {
	var seen components.ID
	for i := range l.Recent {
		if shot := &l.Recent[i]; shot.Command == command && shot.Index == verdict.Index && !shot.Judged {
			shot.Verdict = verdict
			shot.Judged = true
			seen = shot.Hit
		}
	}
	switch {
	case verdict.Hit == 0:
	case verdict.Hit != seen:
		l.Unseen++
	case verdict.Late:
		l.Late++
	default:
		l.Confirmed++
	}
}
