package session

import (
	"time"

	"github.com/hindsight/hindsight/netsync/transport"
)

const (
	// stuckTimeout is how long datagrams may keep arriving without play going on.
	stuckTimeout = 10 * time.Second
	// maxStuckStep is the most of that which one frame counts for, so that a slow client or a silent link is not stuck.
	maxStuckStep = 100 * time.Millisecond
)

// watchdog notices a connection that is alive but of no use, which no transport's timeout would end.
type watchdog struct{ stuckFor, heardAt time.Duration }

// NoteDatagrams follows each frame in which some arrived, and is told whether they let play go on. It ends a connection
// that stays stuck as a timeout, after which a host rejoins.
func (s *Session) NoteDatagrams(now time.Duration, progressed bool) {
	w := &s.watchdog
	w.stuckFor += min(now-w.heardAt, maxStuckStep)
	w.heardAt = now
	if progressed || s.phase != Playing {
		w.stuckFor = 0
	}
	if w.stuckFor > stuckTimeout {
		s.Close(transport.ReasonTimeout, "packets arrive, but play does not go on")
	}
}
