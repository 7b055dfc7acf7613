package frame

import (
	"errors"
	"math"
	"time"
	"unsafe"

	"github.com/hindsight/hindsight/internal/client"
	"github.com/hindsight/hindsight/internal/client/bullets"
	"github.com/hindsight/hindsight/internal/client/input"
	"github.com/hindsight/hindsight/internal/client/prediction"
	"github.com/hindsight/hindsight/internal/client/replica"
	"github.com/hindsight/hindsight/internal/client/session"
	"github.com/hindsight/hindsight/internal/client/shots"
	"github.com/hindsight/hindsight/internal/client/timeline"
	"github.com/hindsight/hindsight/internal/sim/predict"
	"github.com/hindsight/hindsight/internal/sim/world"
	"github.com/hindsight/hindsight/internal/wire/snapshot"
	"github.com/hindsight/hindsight/netsync/transport"
)

const maxDatagramsPerFrame = 1024

// Receiving is the parts that ReceiveSnapshots hands a datagram to.
type Receiving struct {
	World     *world.World
	Session   *session.Session
	Timeline  *timeline.Timeline
	Controls  *input.Controls
	Replica   *replica.Replica
	Predicted *predict.Set
	Predictor *prediction.Predictor
	Events    *predict.Events
	Shots     *shots.Log
	Bullets   *bullets.Tracker
	Tuning    *client.Tuning
}

// ReceiveSnapshots brings the world to the newest server state.
func ReceiveSnapshots(r Receiving) func() {
	return func() {
		r.Events.BeginFrame()
		r.Bullets.BeginFrame()
		if r.Session.Phase() != session.Ended {
			r.Session.Converse(r.Timeline.Now(), r.Predicted.Preferences)
		}
		if offered := r.Timeline.KnownTick() != 0; offered && r.Session.Phase() != session.Ended {
			r.receiveDatagrams()
		}

		switch r.Session.Phase() {
		case session.Ended:
			r.Events.ReleaseReliable(math.MaxInt64)
		case session.Playing:
			r.Events.ReleaseReliable(r.Replica.Receiver().NewestTick())
		}
	}
}

func (r *Receiving) receiveDatagrams() {
	r.World.Off = r.Session.Welcome().Off | r.Tuning.Off
	r.Timeline.Tune()
	before := r.Replica.Counts()
	heard, progressed := false, false
	for range maxDatagramsPerFrame {
		data, waited, ok := r.Session.ReceiveDatagram()
		if !ok {
			break
		}
		heard = true
		datagram, err := r.Replica.Receiver().Receive(data, r.Timeline.GuessTick())
		if errors.Is(err, snapshot.ErrStale) {
			continue
		}
		if err != nil {
			r.Session.Close(transport.ReasonProtocol, err.Error())
			break
		}
		// On a very slow link prediction holds for good, and the echo of a command shows that play goes on.
		progressed = progressed || datagram.Newest && (!r.Predictor.Holding() || datagram.Receipt.Echoed > 0)
		r.take(&datagram, r.Timeline.Now()-waited)
		r.Replica.Arrivals.Raise(replica.Arrival{Datagram: datagram, Bytes: len(data)})
	}
	if heard && !r.Timeline.PlayingBack() {
		r.Session.NoteDatagrams(r.Timeline.Now(), progressed)
	}
	r.Timeline.Advance()
	if r.Replica.Counts() != before {
		r.Predictor.PlaceCarried()
	}
}

// take applies a datagram that arrived at a time.
func (r *Receiving) take(d *snapshot.Datagram, arrival time.Duration) {
	r.Timeline.Datagram(d, arrival)
	r.Controls.TakeEcho(r.Timeline, d, arrival)
	if r.Replica.Take(d) {
		r.Session.SnapshotArrived(d.Tick)
		r.Controls.Outbox().RequestsRun(d.Receipt.Requests)
		r.Predictor.NoteReceipt()
	}
	for i := range d.Updates {
		r.Predictor.Update(&d.Updates[i])
	}
	for _, event := range d.Events {
		r.takeEvent(event)
	}
}

func (r *Receiving) takeEvent(event snapshot.Event) {
	switch t := r.World.Def.Events[event.Type]; event.Type {
	case world.ShotVerdictEvent:
		var verdict world.ShotVerdict
		t.Apply(unsafe.Pointer(&verdict), event.Words)
		r.Shots.Judge(event.Command, verdict)
	case world.MissileStopEvent:
		var stop world.MissileStop
		t.Apply(unsafe.Pointer(&stop), event.Words)
		r.Bullets.TakeStop(event.Tick, &stop)
	default:
		r.Events.Arrive(event)
	}
}
