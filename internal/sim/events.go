package sim

import (
	"slices"
	"unsafe"

	"github.com/hindsight/hindsight/components"
	"github.com/hindsight/hindsight/internal/netsync/snapshot"
	"github.com/hindsight/hindsight/netsync"
	"github.com/hindsight/hindsight/physics"
)

// AudienceKind says how an Audience is read.
type AudienceKind uint8

// The kinds of audience.
const (
	ToEveryone AudienceKind = iota
	ToPlayer                // ID
	ToGroup                 // Group
	ToWatchers              // those who are sent the entity ID
	ToNearby                // those who could see Point
)

// Audience is who is sent an event.
type Audience struct {
	Kind    AudienceKind
	Group   uint16
	ID      components.ID
	Point   physics.Vec3
	Cluster int // of Point, once SendSnapshots has looked
}

// Posted is an event that the server has yet to send. Its value is PostedWords[Start:End].
type Posted struct {
	Type       int
	Start, End int
	To         Audience
	// Player and Command name the command that caused it, if the player's client expects a copy.
	Player  components.ID
	Command int64
	Coded   *snapshot.CodedEvent
}

// Post queues the event at p.
func (s *Server) Post(eventType int, p unsafe.Pointer, to Audience) *Posted {
	t, start := s.Def.Events[eventType], len(s.PostedWords)
	s.PostedWords = slices.Grow(s.PostedWords, len(t.Words))[:start+len(t.Words)]
	s.CheckRange(t.Capture(p, s.PostedWords[start:]))
	s.Posted = append(s.Posted, Posted{Type: eventType, Start: start, End: len(s.PostedWords), To: to})
	posted := &s.Posted[len(s.Posted)-1]
	if eventType == VerdictEvent {
		posted.Player, posted.Command = s.Run.Pilot.ID, s.World.Tick
	}
	return posted
}

// Emit raises an event of the running command: at once for its player, and from the server for those who see
// the command's entity.
func (w *World) Emit(eventType int, p unsafe.Pointer) {
	if w.Def.Timings[eventType] == Reliably {
		panic("the event " + w.Def.Events[eventType].Name + " is reliable and cannot be predicted: use game.Send on the server")
	}
	if w.Client != nil {
		words := make([]int32, len(w.Def.Events[eventType].Words))
		w.CheckRange(w.Def.Events[eventType].Capture(p, words))
		if !w.Off.Has(netsync.PredictedEvents) {
			w.Client.Events.predict(w, eventType, words)
		}
		return
	}
	to := Audience{Kind: ToWatchers, ID: w.Run.Pilot.ID}
	if w.Run.Seat != nil {
		to.ID = w.Run.Seat.ID
	}
	posted := w.Server.Post(eventType, p, to)
	posted.Player, posted.Command = w.Run.Pilot.ID, w.Tick
}
